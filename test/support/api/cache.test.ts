import { expect, test } from 'vitest';
import { calls, computer, say } from './index.ts';
import { answers, assistant, connect, image, text, user } from './test-client.ts';

const MINUTE = 60_000;
const marker = (ttl = '5m') => ({ cache_control: { type: 'ephemeral', ttl } });
const lines = (count: number) => [
  user(...Array.from({ length: count }, (_, index) => text(`Line ${index}`))),
];

async function start() {
  const { api, send } = await connect();
  api.always(say('Yes.'));
  const usage = async (fields = {}) => (await send({ ...marker(), ...fields })).usage;
  return { api, send, usage, read: async (fields = {}) => (await usage(fields)).cache_read_input_tokens };
}

test('a growing conversation reads all that came before, and is priced as documented', async () => {
  const { api, send, usage } = await start();
  api.script(calls(computer('screenshot')));
  const first = await send(marker());
  const messages = [
    user(text('Do the task')),
    assistant(...first.content),
    answers(first, [image(1280, 800)]),
  ];
  const second = await usage({ messages });
  const written = first.usage.cache_creation_input_tokens;
  expect(second).toMatchObject({ input_tokens: 0, cache_read_input_tokens: written });
  expect(second.cache_creation_input_tokens - 1334).toBeGreaterThan(0);
  expect(second.cache_creation_input_tokens - 1334).toBeLessThan(100);
  const output = first.usage.output_tokens + second.output_tokens;
  expect(api.cost * 1e6).toBeCloseTo(
    (written + second.cache_creation_input_tokens) * 2.5 + written * 0.1 + output * 10,
  );
});

test.each([
  ['5m', 4, 6],
  ['1h', 59, 61],
])('a hit renews a %s entry, which otherwise lapses', async (ttl, within, beyond) => {
  const { api, usage, read } = await start();
  const written = (await usage(marker(ttl))).cache_creation[`ephemeral_${ttl}_input_tokens`];
  const reads = [];
  for (const minutes of [within, within, beyond]) {
    api.advanceClock(minutes * MINUTE);
    reads.push(await read(marker(ttl)));
  }
  expect(written).toBeGreaterThan(4520);
  expect(reads).toEqual([written, written, 0]);
});

test('looks back 20 positions, counting a run of results as one', async () => {
  const { read } = await start();
  await read({ messages: lines(1) });
  expect(await read({ messages: lines(21) })).toBe(0);
  expect(await read({ messages: lines(20) })).toBeGreaterThan(0);
  const content = Array.from({ length: 30 }, (_, id) => ({
    type: 'tool_use',
    id: `t${id}`,
    name: 'bash',
    input: {},
  }));
  expect(
    await read({ messages: [...lines(1), assistant(...content), answers({ content })] }),
  ).toBeGreaterThan(0);
});

test('a change of effort loses the messages, but not a marked system prompt', async () => {
  const { read } = await start();
  const system = [text('Be careful.', marker())];
  await read({ system });
  const whole = await read({ system });
  const partly = await read({ system, output_config: { effort: 'low' } });
  expect(partly).toBeGreaterThan(4520);
  expect(partly).toBeLessThan(whole);
  expect(await read({ system, model: 'claude-opus-5-6' })).toBe(0);
});

test('writes nothing without a marker, or under the minimum', async () => {
  const { usage } = await start();
  expect((await usage({ cache_control: undefined })).cache_creation_input_tokens).toBe(0);
  expect(
    (await usage({ tools: [{ type: 'bash_20250124', name: 'bash' }] })).cache_creation_input_tokens,
  ).toBe(0);
});
