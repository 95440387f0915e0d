import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Anthropic from '@anthropic-ai/sdk';
import { expect, test } from 'vitest';
import { tempFolder } from '../temp.ts';
import { broken, calls, computer, fail, held, refuse, say, stalled, stopWith, think, tool } from './index.ts';
import { answers, assistant, connect, image, text, user } from './test-client.ts';

const types = (reply: any) => reply.content.map((block: any) => block.type);

test('streams calls with signed thinking, and records the results', async () => {
  const { api, send } = await connect();
  const command = 'echo "電腦 😀" && ls -la /somewhere/quite/long';
  api.script(calls(think('Looking.'), computer('screenshot'), tool('bash', { command })), say('Done.'));
  const thinking = { type: 'adaptive', display: 'summarized' };
  const first = await send({ thinking });
  expect(first.content).toMatchObject([
    { thinking: 'Looking.' },
    { name: 'screenshot', toolset_name: 'computer', input: {} },
    { thinking: '' },
    { name: 'bash', input: { command } },
  ]);
  const results = answers(first, [text('OK'), image(56, 56)]);
  const messages = [user(text('Do the task')), assistant(...first.content), results, user(text('Hurry'))];
  expect((await send({ thinking, messages })).content.at(-1).text).toBe('Done.');
  expect(api.requests[1]).toMatchObject({
    task: 'Do the task',
    userText: 'Hurry',
    pictureCount: 2,
    results: [
      { name: 'screenshot', text: 'OK', isError: false, pictures: [{ width: 56 }] },
      { name: 'bash' },
    ],
  });
  expect(api.rejections).toEqual([]);
});

test('hides commentary unless asked, and uses text and the older form on an older model', async () => {
  const { api, send } = await connect();
  api.always(calls(think('Looking.'), computer('left_click', { coordinate: [1, 2] })));
  expect((await send()).content[0].thinking).toBe('');
  const tools = [{ type: 'computer_20250124', name: 'computer', display_width_px: 9, display_height_px: 9 }];
  const older = await send({ model: 'claude-haiku-4-5-20251001', tools, betas: ['computer-use-2025-01-24'] });
  expect(older.content).toMatchObject([
    { text: 'Looking.' },
    { name: 'computer', input: { action: 'left_click', coordinate: [1, 2] } },
  ]);
});

test('takes turns by task, then in order, then from always, and refuses when there are none', async () => {
  const { api, client, body } = await connect();
  const ask = async (task: string) =>
    ((await client.messages.create(body({ messages: [user(text(task))] }))).content.at(-1) as any).text;
  api.script(say('general'));
  api.scriptFor('task 1', say('one'));
  api.scriptFor('task 10', async () => say('ten'));
  expect([await ask('task 10'), await ask('task 1'), await ask('task 1')]).toEqual(['ten', 'one', 'general']);
  await expect(ask('more')).rejects.toMatchObject({ status: 400 });
  expect(api.rejections).toEqual([expect.stringContaining('no reply scripted')]);
  api.always(({ task }) => say(task));
  expect(await ask('echo')).toBe('echo');
});

test.each([
  ['png', 1],
  ['png', 0.5],
  ['jpeg', 0.5],
])('finds a patch in a %s at scale %d', async (format, scale) => {
  const { api, send } = await connect();
  api.always(say('Seen.'));
  await send({
    messages: [user(text('Look'), image(56, 56), image(800, 600, { patch: [500, 300], format, scale }))],
  });
  const [x, y] = api.requests[0]!.find('#ff00aa');
  expect(Math.hypot(x - 520 * scale, y - 320 * scale)).toBeLessThan(2);
  expect(() => api.requests[0]!.find('#00ff00')).toThrow('no patch');
});

test('gives any stop reason, and accepts a paused turn back', async () => {
  const { api, send } = await connect();
  api.script(
    stopWith('end_turn'),
    refuse('cyber', 'No.'),
    stopWith('max_tokens', tool('bash', { command: 'rm a b' })),
  );
  expect(types(await send())).toEqual([]);
  expect(await send()).toMatchObject({ stop_reason: 'refusal', stop_details: { category: 'cyber' } });
  expect((await send()).content.at(-1).input).not.toEqual({ command: 'rm a b' });
  api.script(stopWith('pause_turn', 'So far'), say('Done.'));
  const messages = [user(text('Do the task')), assistant(...(await send()).content)];
  expect((await send({ messages })).stop_reason).toBe('end_turn');
});

test('scripted faults reach the SDK as the real ones do', async () => {
  const { api, send } = await connect();
  const fault = () => send().catch((error) => error);
  api.script(fail(429, { errorCode: 'ramp_limit_exceeded', headers: { 'retry-after': 2 } }));
  const limited = await fault();
  expect(limited).toBeInstanceOf(Anthropic.RateLimitError);
  expect([limited.errorCode, limited.headers.get('retry-after')]).toEqual(['ramp_limit_exceeded', '2']);
  api.script(broken('error'), broken('reset'), broken('end'));
  expect(await fault()).toMatchObject({ status: undefined, type: 'overloaded_error' });
  expect(await fault()).toBeInstanceOf(Anthropic.APIConnectionError);
  expect(await fault()).toBeInstanceOf(Anthropic.AnthropicError);
  expect(api.rejections).toEqual([]);
});

test('a held stream goes on when released, and a stalled one notices the client leave', async () => {
  const { api, stream } = await connect();
  const reply = held(say('First half, second half'), { at: 'middle' });
  const silence = stalled();
  api.script(reply, silence);
  let seen = '';
  const running = stream().on('text', (delta) => {
    seen += delta;
  });
  await expect.poll(() => seen).toBe('First half, ');
  reply.release();
  await running.finalMessage();
  expect(seen).toBe('First half, second half');

  const waiting = stream();
  await silence.reached;
  waiting.abort();
  await expect(waiting.finalMessage()).rejects.toBeInstanceOf(Anthropic.APIUserAbortError);
  await expect.poll(() => api.requests.map(({ abandoned }) => abandoned)).toEqual([false, true]);
});

test('lists and describes models, to the right key only', async () => {
  const { api, client } = await connect();
  const ids = (await Array.fromAsync(client.models.list({ limit: 5 }))).map(({ id }) => id);
  expect(new Set(ids).size).toBe(16);
  const compacts = async (id: string) =>
    (await client.beta.models.retrieve(id)).capabilities?.compaction?.supported;
  expect([await compacts('claude-sonnet-5-6'), await compacts('claude-haiku-4-5')]).toEqual([true, false]);
  await expect(compacts('claude-sonnet-4-5')).rejects.toBeInstanceOf(Anthropic.NotFoundError);
  api.key = 'another';
  await expect(client.models.list()).rejects.toBeInstanceOf(Anthropic.AuthenticationError);
});

test('can let go of bodies', async () => {
  const { api, send } = await connect({ retainBodies: false });
  api.script(({ picture }) => say(`${picture?.width}`));
  expect((await send({ messages: [user(text('Look'), image(56, 56))] })).content.at(-1).text).toBe('56');
  expect(api.requests[0]).toMatchObject({
    body: undefined,
    picture: undefined,
    pictureCount: 1,
    status: 200,
  });
});

test('relays a request through a folder, and lets a faulty reply be written again', async () => {
  const relay = tempFolder();
  const { send } = await connect({ relay });
  const reply = send({ system: 'Be careful.', messages: [user(text('Press it'), image(56, 56))] });
  await expect.poll(() => existsSync(join(relay, '001-request.md'))).toBe(true);
  expect(readFileSync(join(relay, '001-request.md'), 'utf8')).toMatch(
    /Be careful.*Press it.*001-picture-1.png/s,
  );
  expect(readFileSync(join(relay, '001-picture-1.png'), 'base64')).toBe(image(56, 56).source.data);
  writeFileSync(join(relay, '001-reply.json'), '{"calls": [{"name": "fly"}]}');
  await expect.poll(() => readFileSync(join(relay, '001-error.txt'), 'utf8')).toContain('fly');
  writeFileSync(join(relay, '001-reply.json'), '{"calls": [{"name": "key", "input": {"text": "a"}}]}');
  expect((await reply).content.at(-1)).toMatchObject({ name: 'key', toolset_name: 'computer' });
});
