import { expect, onTestFinished, test } from 'vitest';
import { checkAim } from '../../../src/main/checks/aim.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { DEFAULT_SETTINGS } from '../../../src/shared/tasks/settings.ts';
import { calls, computer, say, tool, verdict } from '../../support/api/index.ts';
import { AWS, PLATFORM_KEY, startPlatform } from '../../support/api/platforms.ts';
import { withHarness } from '../../support/harness.ts';

const harness = withHarness();
const SONNET = 'claude-sonnet-5-6';

async function platform(name: Parameters<typeof startPlatform>[0]) {
  const host = await startPlatform(name, harness.api);
  onTestFinished(host.stop);
  return host;
}

async function useLocal(profile = {}) {
  const host = await platform('local');
  const local = { ...DEFAULT_SETTINGS.local, baseUrl: host.url, model: 'qwen3-vl', ...profile };
  await changeSettings(harness.core.store, { provider: 'local', local });
  return host;
}

const presses = async () => (await harness.recorder.events('ButtonPress')).map(({ x, y }: any) => [x, y]);

const CLOUDS = {
  'Bedrock, signed': (url: string) => [
    'bedrock',
    { ANTHROPIC_BEDROCK_BASE_URL: url, AWS_REGION: 'eu-west-1', ...AWS },
  ],
  'Bedrock, by key': (url: string) => [
    'bedrock',
    { ANTHROPIC_BEDROCK_BASE_URL: url, AWS_REGION: 'eu-west-1', AWS_BEARER_TOKEN_BEDROCK: PLATFORM_KEY },
  ],
  Vertex: (url: string) => [
    'vertex',
    {
      ANTHROPIC_VERTEX_BASE_URL: `${url}/v1`,
      ANTHROPIC_VERTEX_PROJECT_ID: 'ledger',
      CLOUDSDK_AUTH_ACCESS_TOKEN: PLATFORM_KEY,
    },
  ],
  Foundry: (url: string) => [
    'foundry',
    { ANTHROPIC_FOUNDRY_BASE_URL: `${url}/anthropic`, ANTHROPIC_FOUNDRY_API_KEY: PLATFORM_KEY },
  ],
} as Record<string, (url: string) => [any, Record<string, string>]>;

test.for(Object.keys(CLOUDS))(
  '%s runs a task with its reviewer and its cache, and never gets Anthropic’s key',
  async (name) => {
    const host = await platform(CLOUDS[name]!('')[0]);
    const [provider, env] = CLOUDS[name]!(host.url);
    await harness.restart({ DESKHAND_PROVIDER: provider, ...env });
    await changeSettings(harness.core.store, {
      foundry: { resource: '', deployments: { [SONNET]: 'team-sonnet' } },
    });
    await (await harness.core.openClient()).test(SONNET);
    await expect((await harness.core.openClient('another-key-0123456789')).test(SONNET)).rejects.toThrow(
      /API key/,
    );
    host.calls.length = 0;
    host.refusals.length = 0;

    harness.api.reviewWith(verdict('harmless'));
    harness.api.script(
      calls(computer('left_click', { coordinate: [300, 200] })),
      say(`The key is ${PLATFORM_KEY} ${AWS.AWS_SECRET_ACCESS_KEY}`),
    );
    const task = await harness.finish({ mode: 'risky' });
    expect([task.end.status, host.refusals, await presses()]).toEqual(['done', [], [[300, 200]]]);
    expect([host.calls.length, harness.api.reviews.length]).toEqual([3, 1]);
    expect(harness.api.requests[1]!.usage!.cache_read_input_tokens).toBeGreaterThan(2000);
    expect(task.ofType('usage').reduce((sum, { cost }) => sum + cost, 0)).toBeCloseTo(harness.api.cost, 8);
    expect(JSON.stringify(host.calls.map(({ incoming }) => incoming.headers))).not.toContain(harness.api.key);
    expect(task.end.answer).not.toContain(name.includes('signed') ? AWS.AWS_SECRET_ACCESS_KEY : PLATFORM_KEY);
  },
);

test('Bedrock names the fix for a model that is too old for it', async () => {
  const host = await platform('bedrock');
  await harness.restart({ DESKHAND_PROVIDER: 'bedrock', ...CLOUDS['Bedrock, by key']!(host.url)[1] });
  const { end } = await harness.finish({ model: 'claude-sonnet-4-6' });
  expect(end.problem.fix).toContain('4.7 or later');
});

test('a gateway works with a token alone, its own header and its own spelling of models', async () => {
  const host = await platform('gateway');
  await harness.restart({
    ANTHROPIC_API_KEY: '',
    ANTHROPIC_AUTH_TOKEN: PLATFORM_KEY,
    ANTHROPIC_BASE_URL: host.url,
  });
  await (await harness.core.openClient()).test(SONNET);
  harness.api.reviewWith(verdict('harmless'));
  harness.api.script(calls(computer('left_click', { coordinate: [300, 200] })), say('Done.'));
  const task = await harness.finish({ mode: 'risky', model: 'anthropic/claude-sonnet-4.6' });
  expect([task.end.status, host.refusals, await presses()]).toEqual(['done', [], [[300, 200]]]);
  expect(task.ofType('usage').map(({ model, estimated }) => [model, estimated])).toContainEqual([
    'anthropic/claude-haiku-5.5',
    undefined,
  ]);
});

test('a local model gets plain tools, clicks in thousandths, and reviews only when it is picked to', async () => {
  const host = await useLocal({ positions: 'thousandths' });
  harness.api.script(
    calls(computer('left_click', { coordinate: [250, 1000] }), tool('bash', { command: 'echo 42' })),
    say('Done.'),
  );
  const task = await harness.start({ mode: 'risky' });
  task.controls.answer({ id: (await task.event('approval_requested')).id, decision: 'approve' });
  expect([(await task.ended).status, host.refusals, await presses()]).toEqual(['done', [], [[320, 799]]]);
  expect(harness.api.requests[1]!.results[1]!.text).toContain('42');
  expect(task.ofType('usage').map(({ model, cost }) => [model, cost])).toEqual([
    ['qwen3-vl', 0],
    ['qwen3-vl', 0],
  ]);
  expect(JSON.stringify(host.calls.map(({ incoming }) => incoming.headers))).not.toContain(harness.api.key);

  const reviewing = await useLocal({ reviewer: 'qwen3-small' });
  harness.api.script(calls(computer('left_click', { coordinate: [30, 40] })), say('Done.'));
  // With no format in it, the stand-in takes the reviewer's request for a summary's.
  harness.api.scriptSummary(verdict('harmless'));
  expect((await harness.finish({ mode: 'risky' })).outcomes()).toEqual(['done']);
  expect(reviewing.calls.map(({ body }) => body.model)).toEqual(['qwen3-vl', 'qwen3-small', 'qwen3-vl']);
});

test('a session goes on from a summary with another provider, and back', async () => {
  harness.api.script(
    calls(tool('bash', { command: 'echo code-$((6*7))' })),
    say('Found.'),
    calls(computer('screenshot')),
    say('Local.'),
    say('Back.'),
  );
  const { id } = await harness.finish();
  const host = await useLocal({ positions: 'pixels-28' });
  expect((await (await harness.resume(id, 'Go on')).ended).answer).toBe('Local.');
  expect([host.refusals, host.calls[0]!.bytes.includes('code-42')]).toEqual([[], true]);
  expect(harness.api.requests.at(-1)!.picture).toMatchObject({ width: 1260, height: 784 });
  await changeSettings(harness.core.store, { provider: 'anthropic' });
  const back = await harness.resume(id, 'And now');
  expect((await back.ended).answer).toBe('Back.');
  expect(back.ofType('notice').map(({ text }) => text)).toContain(
    'The provider has changed. Claude goes on from a summary.',
  );
});

test('the check tells whether a model can drive a screen, and how it gives positions', async () => {
  await useLocal();
  const check = async () => checkAim(await harness.core.openClient(), SONNET);
  const clicking = (scale: (x: number, y: number) => number[]) =>
    harness.api.always((request) =>
      calls(computer('left_click', { coordinate: scale(...request.find('#e02020')) })),
    );
  clicking((x, y) => [x, y]);
  expect(await check()).toContain('can drive a screen');
  clicking((x, y) => [x / 1.28, y / 0.8]);
  await expect(check()).rejects.toThrow('Set Positions to “Thousandths”');
  clicking(() => [930, 210]);
  await expect(check()).rejects.toThrow('missed a target');
  harness.api.always(say('I see no picture.'));
  await expect(check()).rejects.toThrow('called no tool');
});

test('what the API lists of a model’s limits and retirement is used', async () => {
  harness.api.always(say('Done.'));
  harness.api.listing = { max_tokens: 9000, lifecycle: 'deprecated', retires_at: '2027-01-22T00:00:00Z' };
  const task = await harness.finish();
  expect(harness.api.requests[0]!.body.max_tokens).toBe(9000);
  expect(task.ofType('notice').map(({ text }) => text)).toContainEqual(
    expect.stringContaining('retires on 2027-01-22'),
  );
  harness.api.listing = { lifecycle: 'retired' };
  expect((await harness.finish()).end.problem.cause).toBe('Sonnet 5.6 has been retired.');
});
