import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { CompactionPolicy } from '../../../src/main/agent/compaction-policy.ts';
import { costOf, NO_TOKENS, tokensOf } from '../../../src/main/model/cost.ts';
import { classifyFault } from '../../../src/main/model/faults.ts';
import { effortFor, modelChoices, modelInfo } from '../../../src/main/model/models.ts';
import { buildRequest } from '../../../src/main/model/request.ts';
import { retryDelay } from '../../../src/main/model/retry.ts';
import { Effort } from '../../../src/shared/tasks/tasks.ts';
import { say, startApi } from '../../support/api/index.ts';
import { clientAt } from '../../support/client.ts';

test('every listed model is accepted at every effort, and costs what the API charges', async () => {
  const api = await startApi();
  api.always(say('Yes'));
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const client = await clientAt(api.url, api.key);
  for (const { id } of modelChoices()) {
    const model = modelInfo(id);
    const older = { name: 'computer', display_width_px: 1280, display_height_px: 800 };
    const tools: any = [
      { type: model.computerTool, ...(model.computerTool.includes('toolset') ? {} : older) },
    ];
    for (const effort of Effort.options) {
      const messages: any = [{ role: 'user', content: [{ type: 'text', text: 'Hello' }] }];
      const request = buildRequest({
        model,
        effort,
        system: 'Help.',
        tools,
        messages,
        ttl: '1h',
        unbound: false,
        maxTokens: 1e6,
      });
      const { usage } = await client.stream(request, { signal: new AbortController().signal });
      expect(costOf(tokensOf(usage, '1h'), model)).toBeCloseTo(api.requests.at(-1)!.cost, 10);
    }
  }
  await api.stop();
  expect(api.rejections).toEqual([]);
  expect(warn.mock.calls).toEqual([[expect.stringContaining('claude-opus-4-5')]]);
});

function requestFor(id: string, unbound: boolean) {
  const parts = { effort: 'medium', system: 'Help.', tools: [], messages: [], ttl: null } as const;
  return buildRequest({ ...parts, model: modelInfo(id), unbound });
}

test('a website, or an address that ends in /v1, is not taken for the API', async () => {
  const api = await startApi();
  onTestFinished(api.stop);
  const site = createServer((_, response) => response.setHeader('content-type', 'text/html').end('<p>Hello'));
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void site.close());
  for (const [baseUrl, fix] of [
    [`http://127.0.0.1:${(site.address() as AddressInfo).port}`, 'Check the base URL'],
    [`${api.url}/v1`, 'Leave “/v1” off'],
  ] as const) {
    const client = await clientAt(baseUrl, api.key);
    await expect(client.test()).rejects.toThrow(fix);
    const request = requestFor('claude-sonnet-5-6', false);
    const error = await client.stream(request, { signal: new AbortController().signal }).catch((e) => e);
    expect(classifyFault(error, { baseUrl, model: request.model })).toMatchObject({
      kind: 'lasting',
      problem: { fix: expect.stringContaining(fix) },
    });
  }
});

test('a key is tested through a gateway that passes on only messages, and nothing is spent', async () => {
  const api = await startApi();
  onTestFinished(api.stop);
  const gateway = createServer((incoming, response) => {
    if (!incoming.url!.startsWith('/v1/messages')) return void response.writeHead(404).end();
    const { method, headers } = incoming;
    incoming.pipe(
      forward(api.url + incoming.url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
  await once(gateway.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void gateway.close());
  const baseUrl = `http://127.0.0.1:${(gateway.address() as AddressInfo).port}`;
  await (await clientAt(baseUrl, api.key)).test();
  await expect((await clientAt(baseUrl, 'wrong')).test()).rejects.toThrow('did not accept the API key');
  expect(api.cost).toBe(0);
});

test('only the models with a thinking budget get the beta for thinking between calls', () => {
  const asking = modelChoices().filter(({ id }) =>
    requestFor(id, false).betas?.includes('interleaved-thinking-2025-05-14'),
  );
  expect(asking.map(({ id }) => id)).toEqual(['claude-opus-4-5', 'claude-haiku-4-5']);
});

test('every model can be asked to drop thinking that no longer fits', () => {
  for (const { id } of modelChoices()) {
    const { thinking, betas } = requestFor(id, true);
    expect(thinking).toMatchObject({ block_binding: { prefix_mismatch_behavior: 'drop_block' } });
    expect(betas).toContain('thinking-binding-controls-2026-08-01');
  }
});

test('an effort that a model lacks becomes the next lower', () => {
  const ids = ['claude-sonnet-5-6', 'claude-sonnet-4-6', 'claude-haiku-4-5'];
  expect(ids.map((id) => effortFor(modelInfo(id), 'xhigh'))).toEqual(['xhigh', 'high', undefined]);
});

test('Haiku 5.5 costs five times as much past 100,000 tokens, and is compacted before that', () => {
  const haiku = modelInfo('claude-haiku-5-5');
  expect(costOf({ ...NO_TOKENS, input: 100_000 }, haiku)).toBeCloseTo(0.01);
  expect(costOf({ ...NO_TOKENS, input: 200_000 }, haiku)).toBeCloseTo(0.1);
  expect(
    [70_000, 80_000].map((tokens) => new CompactionPolicy(haiku).isDue({ bytes: 0, pictures: 0, tokens })),
  ).toEqual([false, true]);
});

test('a task that is itself longer than the surcharge’s threshold is not compacted at every turn', () => {
  const policy = new CompactionPolicy(modelInfo('claude-haiku-5-5'));
  const size = { bytes: 0, pictures: 0, tokens: 90_000 };
  policy.sawReply(size, { ...NO_TOKENS, input: 90_000 });
  expect(policy.isDue(size)).toBe(false);
});

test('after a 413, conversations are compacted before they reach that size again', () => {
  const policy = new CompactionPolicy(modelInfo('claude-sonnet-5-6'));
  const sized = (bytes: number) => ({ bytes, pictures: 0, tokens: 0 });
  expect(policy.isDue(sized(3e6))).toBe(false);
  policy.sawTooLarge(sized(4e6));
  expect([2e6, 3e6].map((bytes) => policy.isDue(sized(bytes)))).toEqual([false, true]);
});

test('an address that has never answered is given up on sooner', () => {
  const fault = { kind: 'unreachable', problem: { cause: '', fix: '' } } as const;
  const tries = (everAnswered: boolean) =>
    Array.from({ length: 12 }, (_, index) => retryDelay(fault, index + 1, everAnswered)).filter(Boolean);
  expect([tries(false).length, tries(true).length]).toEqual([3, 8]);
  expect(Math.max(...(tries(true) as number[]))).toBeLessThanOrEqual(30_000);
});
