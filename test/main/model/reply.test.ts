import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { classifyFault } from '../../../src/main/model/faults.ts';
import { retryDelay } from '../../../src/main/model/retry.ts';
import { sendEvent } from '../../support/api/wire.ts';
import { clientAt } from '../../support/client.ts';

const text = (text: string) => ({
  type: 'content_block_delta',
  index: 0,
  delta: { type: 'text_delta', text },
});

/** The limits follow from `max_tokens`, so a small one brings them within a test's reach. */
async function endless(max_tokens: number, more: (response: ServerResponse) => void) {
  const hungUp = Promise.withResolvers<void>();
  const server = createServer(async (_, response) => {
    sendEvent(response, { type: 'message_start', message: { content: [], usage: {} } });
    sendEvent(response, { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } });
    for (; !response.closed; await sleep(5)) more(response);
    hungUp.resolve();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const seen: string[] = [];
  const error = await (await clientAt(baseUrl, 'key'))
    .stream(
      { model: 'claude-sonnet-5-6', max_tokens, messages: [] },
      {
        signal: new AbortController().signal,
        onSilence: () => seen.push('silence'),
        onPartial: () => seen.push('partial'),
      },
    )
    .catch((error) => error);
  await hungUp.promise;
  return { ...classifyFault(error, { baseUrl }), seen };
}

test('a stream of nothing but pings is remarked on, given up, and tried only once more', async () => {
  const fault = await endless(30, (response) => sendEvent(response, { type: 'ping' }));
  expect(fault).toMatchObject({
    kind: 'runaway',
    problem: { cause: expect.stringContaining('stood still') },
  });
  expect(fault.seen).toContain('silence');
  expect([1, 2].map((attempt) => retryDelay(fault, attempt, true) !== undefined)).toEqual([true, false]);
});

test('text that trickles for ever meets a deadline', async () => {
  expect((await endless(30, (response) => sendEvent(response, text('a')))).kind).toBe('runaway');
});

test.each([
  ['text', (response: ServerResponse) => sendEvent(response, text('a'.repeat(200_000)))],
  ['line', (response: ServerResponse) => response.write('a'.repeat(200_000))],
])('an endless %s is given up at a size, and what came is still charged for', async (_, more) => {
  expect(await endless(4000, more)).toMatchObject({
    problem: { cause: expect.stringContaining('grew larger') },
    seen: ['partial'],
  });
});
