import { expect, test } from 'vitest';
import {
  block,
  calls,
  computer,
  fail,
  held,
  refuse,
  say,
  stopWith,
  think,
  tool,
} from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';

const h = withHarness();
const click = (x = 200, y = 200) => computer('left_click', { coordinate: [x, y] });

test('a plain end of turn finishes the task with one request', async () => {
  h.api.script(say(think('Nothing to do.'), 'The answer is **4**.'));
  const { end, ofType, live } = await h.finish({ text: 'What is 2 + 2?' });
  expect(end).toMatchObject({ status: 'done', answer: 'The answer is **4**.' });
  expect(ofType('commentary').map(({ text }) => text)).toEqual(['Nothing to do.']);
  expect(live.map(({ text }) => text ?? '').join('')).toBe('Nothing to do.\n\nThe answer is **4**.');

  expect(h.api.requests).toHaveLength(1);
  const [{ body, system, picture }] = h.api.requests as any;
  expect(body.model).toBe('claude-sonnet-5-6');
  expect(body.tools[0]).toEqual({ type: 'computer_toolset_20260801' });
  expect(body.messages[0].content[0]).toEqual({ type: 'text', text: 'What is 2 + 2?' });
  expect(body.messages[0].content.at(-1).type).toBe('image');
  expect(picture).toMatchObject({ width: 1280, height: 800 });
  expect(system).toContain('1280x800');
  expect(system).toContain(h.display.display);
});

test('calls run in order, are all answered, and the cost is what the API charged', async () => {
  h.api.script(calls(click(), computer('type', { text: 'héllo' }), computer('screenshot')), say('Done'));
  const { id, outcomes } = await h.finish();
  expect(await h.recorder.clicks()).toEqual([{ x: 200, y: 200, button: 1 }]);
  expect(await h.recorder.text()).toBe('héllo');
  expect(outcomes()).toEqual(['done', 'done', 'done']);
  const second = h.api.requests[1]!;
  expect(second.results.map(({ name, pictures }) => [name, pictures.length])).toEqual([
    ['left_click', 0],
    ['type', 0],
    ['screenshot', 0],
  ]);
  expect(second.usage!.cache_read_input_tokens).toBeGreaterThan(4000);
  expect((await h.core.store.summary(id)).cost).toBeCloseTo(h.api.cost, 8);
});

test('the first failure ends a batch, and bad input is an error that the model can read', async () => {
  h.api.script(
    calls(click(5000, 10), computer('type', { text: 'x' }), tool('bash', { command: 'true' })),
    calls(tool('no_such_tool')),
    calls(computer('key', { text: 42 })),
    say('Done'),
  );
  await h.finish();
  const texts = h.api.requests.flatMap(({ results }) => results.map(({ text, isError }) => isError && text));
  expect(texts).toEqual([
    expect.stringContaining('5000'),
    'Not executed: an earlier computer action in this turn failed.',
    'Not executed: an earlier action in this turn failed.',
    expect.stringContaining('no tool named “no_such_tool”'),
    expect.stringContaining('text'),
  ]);
  expect(await h.recorder.events('KeyPress', 'ButtonPress')).toEqual([]);
});

test('the model can report that it could not do it, and a later action withdraws that', async () => {
  const report = calls(tool('report_failure', { reason: 'There is no such file.' }));
  h.api.script(report, say('I could not find it.'));
  expect((await h.finish()).end).toMatchObject({ status: 'failed', answer: 'I could not find it.' });
  h.api.script(report, calls(tool('bash', { command: 'true' })), say('Found it after all.'));
  expect((await h.finish()).end.status).toBe('done');
});

test('a report outlasts a blocked action and an interruption, but not a follow-up', async () => {
  const report = calls(tool('report_failure', { reason: 'No access.' }));
  h.api.script(report, calls(tool('bash', { command: 'true' })), fail(401), say('Sorry'), say('Gladly'));
  const { id } = await h.finish({ kinds: { shell: 'block' } });
  expect((await (await h.resume(id)).ended).status).toBe('failed');
  expect((await (await h.resume(id, 'Thanks anyway')).ended).status).toBe('done');
});

test('a follow-up continues the same conversation, from the cache, after a restart too', async () => {
  h.api.script(calls(computer('screenshot')), say('First'), say('Second'));
  const { id } = await h.finish();
  await h.restart();
  expect(await (await h.resume(id, 'And now?')).ended).toMatchObject({ status: 'done', answer: 'Second' });
  const [, before, after] = h.api.requests as any;
  const unmarked = (messages: unknown) =>
    JSON.stringify(messages, (key, value) => (key === 'cache_control' ? undefined : value));
  expect(unmarked(after.body.messages.slice(0, 3))).toBe(unmarked(before.body.messages));
  expect(after.userText).toContain('And now?');
  expect(after.newPictures).toHaveLength(1);
  expect(after.usage.cache_read_input_tokens).toBeGreaterThan(before.usage.cache_read_input_tokens);
});

test('a message sent mid-reply holds back that reply’s actions, and is never lost', async () => {
  const [acting, ending] = [held(calls(click())), held(say('Done'))];
  h.api.script(acting, ending, say('Really done'));
  const task = await h.start();
  await acting.reached;
  task.controls.tell('Do not click');
  acting.release();
  await ending.reached;
  task.controls.tell('One more thing');
  ending.release();
  expect((await task.ended).answer).toBe('Really done');
  expect(await h.recorder.clicks()).toEqual([]);
  expect(h.api.requests.slice(1).map(({ userText }) => userText)).toEqual(['Do not click', 'One more thing']);
  expect(task.controls.tell('Too late')).toBe(false);
});

test.each([
  ['claude-opus-5-6', 'computer_toolset_20260801'],
  ['claude-sonnet-5', 'computer_toolset_20260801'],
  ['claude-opus-4-7', 'computer_20251124'],
  ['claude-sonnet-4-6', 'computer_20251124'],
  ['claude-opus-4-5-20251101', 'computer_20251124'],
  ['claude-haiku-4-5', 'computer_20250124'],
])('%s works with %s, at an effort it may not have', async (model, type) => {
  h.api.script(calls(think('Moving.'), computer('cursor_position')), say('Done'));
  const { end, id, outcomes } = await h.finish({ model, effort: 'xhigh' });
  expect([end.status, ...outcomes()]).toEqual(['done', 'done']);
  expect(h.api.requests[0]!.body.tools[0].type).toBe(type);
  expect((await h.core.store.summary(id)).cost).toBeCloseTo(h.api.cost, 8);
});

test('an unlisted model gets the newest settings, and the cost limit holds at the dearest prices', async () => {
  h.api.always(calls(computer('cursor_position')));
  const attendance = { resumes: false, answersQuestions: false, takesOver: false };
  const { id, end, ofType } = await h.finish({ model: 'claude-sonnet-9', maxCost: 0.01, attendance });
  expect(h.api.requests[0]!.body.tools[0].type).toBe('computer_toolset_20260801');
  expect([end.status, h.api.requests.length]).toEqual(['limit', 1]);
  const { input, output, cacheWrite5m } = ofType('usage')[0].tokens;
  expect(await h.core.store.summary(id)).toMatchObject({
    cost: expect.closeTo(((input + cacheWrite5m * 1.25) * 10 + output * 50) / 1e6, 8),
    estimated: true,
  });
  expect(
    ofType('notice')
      .map(({ text }) => text)
      .join(),
  ).toContain('price of claude-sonnet-9');
});

test('a session continues on a model that needs another computer tool', async () => {
  h.api.script(calls(computer('screenshot')), say('First'), calls(computer('screenshot')), say('Second'));
  const { id } = await h.finish({ text: 'Count the ducks' });
  const again = await h.resume(id, 'Again', { model: 'claude-haiku-4-5' });
  expect((await again.ended).answer).toBe('Second');
  expect(h.api.requests.at(-1)!.task).toMatch(/Count the ducks[\s\S]*Again/);
});

test('a reply that was cut off runs nothing, and is asked for again with more room', async () => {
  h.api.script(stopWith('max_tokens', click()), stopWith('schema_enforcement_failed', click()), say('Done'));
  expect((await h.finish()).end.status).toBe('done');
  expect(h.api.requests.map(({ body }) => [body.max_tokens, body.messages.length])).toEqual([
    [32_000, 1],
    [64_000, 1],
    [64_000, 1],
  ]);
  expect(await h.recorder.clicks()).toEqual([]);
});

test('a refusal runs nothing, names its cause, and the task can be continued', async () => {
  h.api.script(refuse('general_harms', 'Not this.', click()), say('Fine now'));
  const { id, end } = await h.finish();
  expect(end).toMatchObject({
    status: 'failed',
    problem: { cause: expect.stringContaining('general harms: Not this') },
  });
  expect((await (await h.resume(id, 'Reworded')).ended).status).toBe('done');
  expect(await h.recorder.clicks()).toEqual([]);
});

test('empty replies are nudged a few times, and never stored', async () => {
  h.api.script(say(), say('  \n'), say('Done'));
  expect((await h.finish()).end.answer).toBe('Done');
  expect(h.api.requests[2]!.body.messages.every(({ role }: any) => role === 'user')).toBe(true);
  h.api.always(say());
  expect((await h.finish()).end.problem?.cause).toContain('replying with nothing');
});

test('thinking with nothing after it is shown, but is no answer and is not sent back', async () => {
  h.api.script(say(think('I could click.')), say('Done'));
  const { end, ofType } = await h.finish();
  expect(end).toMatchObject({ status: 'done', answer: 'Done' });
  expect(ofType('commentary').map(({ text }) => text)).toEqual(['I could click.']);
  expect(h.api.requests[1]!.userText).toContain('Your reply was empty');
});

test('a paused turn is sent again, and a stop sequence finishes', async () => {
  h.api.script(stopWith('pause_turn', 'Working.'), stopWith('stop_sequence', 'Done'));
  expect((await h.finish()).end).toMatchObject({ status: 'done', answer: 'Done' });
  expect(h.api.requests[1]!.body.messages.at(-1).role).toBe('assistant');
});

test.each(['server_timeout', 'compaction', 'brand_new'])(
  'the stop reason %s runs nothing',
  async (reason) => {
    h.api.script(stopWith(reason, click()));
    expect((await h.finish()).end.problem?.cause).toContain(reason);
    expect(await h.recorder.clicks()).toEqual([]);
  },
);

test('calls in a reply that did not stop for them are not run, and are answered later', async () => {
  h.api.script(say('Done', click()), say('Still done'));
  const { id } = await h.finish();
  await (await h.resume(id, 'Thanks')).ended;
  expect(h.api.requests[1]!.results).toMatchObject([{ isError: true }]);
  expect(await h.recorder.clicks()).toEqual([]);
});

test('blocks of an unknown type go back as they came', async () => {
  const odd = { type: 'redacted_thinking', data: 'b3BhcXVl' };
  h.api.script(calls(block(odd), computer('cursor_position')), say('Done'));
  await h.finish();
  expect(h.api.requests[1]!.body.messages[1].content).toContainEqual(odd);
});
