import { describe, expect, test } from 'vitest';
import { calls, computer, say, think } from './index.ts';
import { answers, assistant, connect, image, TOOLSET, text, user } from './test-client.ts';

const task = user(text('Do the task'));
const call = (id = 'toolu_1') => ({
  type: 'tool_use',
  id,
  name: 'screenshot',
  toolset_name: 'computer',
  input: {},
});
const result = (fields = {}) => ({
  type: 'tool_result',
  tool_use_id: 'toolu_1',
  toolset_name: 'computer',
  content: 'OK',
  ...fields,
});
const history = (...messages: any[]) => ({ messages: [task, ...messages] });
const answered = (...blocks: any[]) => history(assistant(call()), user(...blocks));
const asking = (...blocks: any[]) => ({ messages: [user(...blocks)] });
const marked = (ttl?: string) => text('Words', { cache_control: { type: 'ephemeral', ttl } });
const older = { type: 'computer_20251124', name: 'computer', display_width_px: 9, display_height_px: 9 };
const small = image(56, 56);
const withSource = (fields: object) => ({ ...small, source: { ...small.source, ...fields } });
const system = { role: 'system', content: 'A note' };

test.each<[string, object]>([
  ['max_tokens: Field required', { max_tokens: undefined }],
  ['max_tokens: 128001 is outside', { max_tokens: 128_001 }],
  ['temperature', { temperature: 1 }],
  ['colour: Extra inputs', { colour: 'red' }],
  ['compaction: Extra inputs', { compaction: { type: 'summarize' } }],
  ['messages.0.content.0.step: Extra inputs', asking(text('Words', { step: 1 }))],
  ['does not support tool types: computer_20251124', { tools: [older], betas: ['computer-use-2025-11-24'] }],
  ['does not support tool types: computer_toolset', { model: 'claude-opus-4-7' }],
  ['needs the computer-use-2025-11-24 beta', { model: 'claude-opus-4-7', tools: [older] }],
  ['tools.0.name: Extra inputs', { tools: [{ ...TOOLSET, name: 'computer' }] }],
  ['configs.fly: Extra inputs', { tools: [{ ...TOOLSET, configs: { fly: {} } }] }],
  ['declared twice', { tools: [TOOLSET, { name: 'computer', input_schema: { type: 'object' } }] }],
  ['fine-grained', { betas: ['fine-grained-tool-streaming-2025-05-14'] }],
  ['without `tool_result`', history(assistant(call(), call('toolu_2')), user(result()))],
  ['without `tool_result`', answered(text('First'), result())],
  ['unexpected `tool_use_id`', answered(result({ tool_use_id: 'toolu_9' }))],
  ['unexpected `tool_use_id`', answered(result(), result())],
  ['must be unique', history(assistant(call()), user(result()), assistant(call()), user(result()))],
  ['toolset_name: must match', answered(result({ toolset_name: undefined }))],
  ['only text and images', answered(result({ content: [{ type: 'document', source: {} }] }))],
  ['cannot be empty', answered(result({ is_error: true, content: '' }))],
  ['must be type `text`', answered(result({ is_error: true, content: [small] }))],
  ['cannot accompany', answered(result({ is_error: true, status: 'failed' }))],
  ['non-whitespace', answered(result({ content: [text(' \n')] }))],
  ['non-empty content', history(assistant(), task)],
  ['unpaired surrogate', asking(text('😀'.slice(0, 1)))],
  ['for the `anthropic-beta` header', { betas: ['compact-2026-09-05'] }],
  ['cannot be `thinking`', history(assistant({ type: 'thinking', thinking: '', signature: '' }), task)],
  ['must end with a user message', history(assistant(text('Well')))],
  ["tool_choice: type 'any'", { tool_choice: { type: 'any' } }],
  [
    'not a tool that can be forced',
    { model: 'claude-opus-5', tool_choice: { type: 'tool', name: 'computer' } },
  ],
  ["thinking.type: 'disabled'", { thinking: { type: 'disabled' } }],
  ['thinking.display', { thinking: { type: 'adaptive', display: 'updates' } }],
  ['block_binding: Extra inputs', { thinking: { type: 'adaptive', block_binding: {} } }],
  [
    'budget_tokens',
    { model: 'claude-haiku-4-5', tools: [], thinking: { type: 'enabled', budget_tokens: 4000 } },
  ],
  ['output_config.effort', { model: 'claude-haiku-4-5', tools: [], output_config: { effort: 'low' } }],
  [
    'Invalid `signature`',
    history(assistant({ type: 'thinking', thinking: '', signature: '' }, text('Hi')), task),
  ],
  [
    'maximum of 4',
    { ...asking(marked(), marked(), marked(), marked()), cache_control: { type: 'ephemeral' } },
  ],
  ['must not come after', asking(marked(), marked('1h'))],
  ['another ttl', { ...asking(marked('1h')), cache_control: { type: 'ephemeral' } }],
  ['Could not process image', asking(withSource({ data: small.source.data.slice(0, 80) }))],
  ['appears to be image/png', asking(withSource({ media_type: 'image/jpeg' }))],
  ['2600x50 exceed', answered(result({ content: [image(2600, 50)] }))],
  ['2100x50 exceed', asking(...Array(20).fill(small), image(2100, 50))],
  ['too many images', asking(...Array(601).fill(small))],
  ['system message', history(system, task)],
])('refuses with "%s" (%#)', async (message, fields) => {
  const { api, send } = await connect();
  api.always(say('Accepted.'));
  await expect(send(fields)).rejects.toMatchObject({ status: 400, type: 'invalid_request_error' });
  expect(api.rejections).toEqual([expect.stringContaining(message)]);
});

test.each<[string, object]>([
  ['text after the results', answered(result(), text('Also this'))],
  [
    'results split over two user messages',
    history(assistant(call(), call('b')), user(result()), user(result({ tool_use_id: 'b' }))),
  ],
  ['a large picture outside a toolset result', asking(image(2600, 50))],
  ['a system message after a user one', history(system)],
  ['an unlisted model', { model: 'claude-sonnet-9' }],
  ['text that only looks like an escape', asking(text('\\ud83d'))],
])('accepts %s', async (_what, fields) => {
  const { api, send } = await connect();
  api.script(say('Accepted.'));
  expect((await send(fields)).stop_reason).toBe('end_turn');
});

test.each([
  [{ bodyBytes: 100 }, 413],
  [{ imageEdge: 55 }, 400],
  [{ pictureCount: 1 }, 400],
  [{ contextTokens: 4000 }, 400],
])('applies the limit %j until it is lifted', async (limits, status) => {
  const { api, send } = await connect({ limits });
  api.script(say('Accepted.'));
  await expect(send(asking(small, small))).rejects.toMatchObject({ status });
  api.limits = {};
  expect((await send(asking(small, small))).stop_reason).toBe('end_turn');
});

describe('signed thinking', () => {
  async function threeTurns(model = 'claude-sonnet-5-6') {
    const { api, send } = await connect();
    api.always(calls(think('Hm.'), computer('screenshot')));
    const messages: any[] = [user(text('Do the task'))];
    for (let turn = 0; turn < 3; turn++) {
      const reply = await send({ model, messages });
      messages.push(assistant(...reply.content), answers(reply, [small]));
    }
    return { messages, send: (fields = {}) => send({ model, messages, ...fields }) };
  }
  const BOUND = 'bound to a different conversation';

  test('binds the system prompt, the tools and earlier messages', async () => {
    const { messages, send } = await threeTurns();
    await expect(send({ system: 'New' })).rejects.toThrow(BOUND);
    await expect(send({ tools: [TOOLSET, { type: 'bash_20250124', name: 'bash' }] })).rejects.toThrow(BOUND);
    messages[2].content[0].content = [image(57, 56)];
    await expect(send()).rejects.toThrow(/messages.3.content.0.*bound to a different/);
  });

  test('ignores markers, key order and settings, and lets the ends be left out but not the middle', async () => {
    const { messages, send } = await threeTurns();
    messages[0].content = [{ cache_control: { type: 'ephemeral' }, text: 'Do the task', type: 'text' }];
    await send({ model: 'claude-opus-5-6', output_config: { effort: 'low' } });
    messages[3].content.shift();
    await expect(send()).rejects.toThrow(BOUND);
    messages[1].content.shift();
    await send();
    messages[5].content[0].thinking = 'Altered';
    await expect(send()).rejects.toThrow('Invalid `signature`');
  });

  test('drop_block recovers, for as long as it is sent', async () => {
    const { messages, send } = await threeTurns();
    messages[2].content[0].content = 'Picture removed';
    const thinking = { type: 'adaptive', block_binding: { prefix_mismatch_behavior: 'drop_block' } };
    const recovering = { thinking, betas: ['thinking-binding-controls-2026-08-01'] };
    const reply = await send(recovering);
    messages.push(assistant(...reply.content), answers(reply));
    const dropped = (await send(recovering)).input_transformations.map(({ path }: any) => path);
    expect(dropped).toEqual(['messages.3.content.0', 'messages.5.content.0']);
    await expect(send()).rejects.toThrow(BOUND);
  });

  test('older models do not check the prefix', async () => {
    const { send } = await threeTurns('claude-opus-5');
    expect((await send({ system: 'New' })).stop_reason).toBe('tool_use');
  });
});

describe('compaction', () => {
  const betas = ['compact-2026-09-04'];
  const compacting = { betas, compaction: { type: 'summarize' } };

  test('answers itself, and the conversation goes on under its own script', async () => {
    const { api, send } = await connect();
    api.scriptFor('the task', say('Still mine.'));
    const { content, usage, stop_reason } = await send(compacting);
    expect([stop_reason, usage.input_tokens, usage.output_tokens]).toEqual(['compaction', 0, 0]);
    expect(usage.iterations[0].input_tokens).toBeGreaterThan(4520);
    const [block] = content;
    const next = user(text('Go on'));
    const codeFor = (...messages: any[]) => send({ betas, messages }).catch((error) => error.errorCode);
    expect(await codeFor(next, assistant(block), next)).toBe('compaction_block_misplaced');
    expect(await codeFor(assistant(block, block), next)).toBe('compaction_block_ambiguous');
    expect(await codeFor(assistant({ ...block, content: 'Other' }), next)).toBe(
      'compaction_content_mismatch',
    );
    expect(await codeFor(assistant({ ...block, signature: 'x' }), next)).toBe('compaction_signature_invalid');
    await expect(send({ messages: [assistant(block), next] })).rejects.toThrow('Extra inputs');
    expect((await send({ betas, messages: [assistant(block), next] })).content.at(-1).text).toBe(
      'Still mine.',
    );
  });

  test('needs every call answered, and can be made to fail', async () => {
    const { api, send } = await connect({ compaction: 'failing' });
    const unanswered = send({ ...compacting, ...history(assistant(call())) });
    await expect(unanswered).rejects.toMatchObject({ errorCode: 'compaction_incomplete_turn' });
    await expect(send(compacting)).rejects.toMatchObject({
      status: 529,
      errorCode: 'compaction_unavailable',
    });
    api.compaction = 'empty';
    expect(await send(compacting)).toMatchObject({ content: [], stop_reason: 'max_tokens' });
    api.compaction = 'unsupported';
    await expect(send(compacting)).rejects.toMatchObject({ status: 400 });
  });

  test('a request that can use no tool gets a summary, and uses up no turn', async () => {
    const { api, send } = await connect();
    api.script(say('A turn.'));
    api.scriptSummary(say('Scripted.'));
    expect((await send({ tool_choice: { type: 'none' } })).content.at(-1).text).toBe('Scripted.');
    expect((await send({ tools: undefined })).content.at(-1).text).toMatch(/^Summary.*Do the task/);
    expect(api.remaining()).toBe(1);
  });
});
