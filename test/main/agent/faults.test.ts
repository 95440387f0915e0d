import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { broken, calls, computer, fail, refuse, say, stalled, tool } from '../../support/api/index.ts';
import { startDisplay } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();
const click = computer('left_click', { coordinate: [200, 200] });
const soon = { headers: { 'retry-after-ms': '1' } };

test('passing faults show a countdown, and no action is repeated', async () => {
  h.api.script(
    calls(click),
    fail(429, { headers: { 'retry-after': '1' } }),
    fail(529, soon),
    fail(500, soon),
    say('Done'),
  );
  const { end, ofType } = await h.finish();
  expect(end.status).toBe('done');
  const retries = ofType('retry_scheduled');
  expect(retries.map(({ attempt, cause }) => [attempt, cause])).toEqual([
    [1, expect.stringContaining('how fast')],
    [2, expect.stringContaining('overloaded')],
    [3, expect.stringContaining('500')],
  ]);
  expect(retries[1].at).toBeGreaterThanOrEqual(retries[0].until - 5);
  expect(await h.recorder.clicks()).toHaveLength(1);
  expect(h.api.requests[4]!.body).toEqual(h.api.requests[1]!.body);
});

test.each(['error', 'reset', 'end'] as const)(
  'a stream broken by %s runs nothing and is sent again',
  async (how) => {
    h.api.script(broken(how, calls(click)), say('Done'));
    const { end, ofType } = await h.finish();
    expect(end.status).toBe('done');
    expect(ofType('retry_scheduled')).toHaveLength(1);
    expect(await h.recorder.clicks()).toEqual([]);
  },
);

test.each([
  [fail(401), /did not accept the API key/, /Settings/],
  [fail(402), /no credit/, /Add credit/],
  [fail(400, { message: 'Your credit balance is too low' }), /no credit/, /Add credit/],
  [fail(403), /not allowed/, /another model/],
  [fail(404), /claude-sonnet-5-6/, /base URL/],
  [fail(429, { errorCode: 'enforced_spend_limit_reached' }), /spending limit/, /raise/],
  [fail(429, { errorCode: 'contract_spend_limit_reached' }), /spending limit/, /raise/],
  [fail(400, { message: 'anthropic-workspace-id is required' }), /workspace/, /single workspace/],
  [fail(400, { errorCode: 'organization_on_hold', message: 'On hold' }), /On hold/, /account/],
  [fail(400, { message: 'This model needs data retention' }), /retention/, /another model/],
  [fail(500, { headers: { 'x-should-retry': 'false' } }), /fault of its own/, /continue/],
  [fail(429, { headers: { 'retry-after': '86400' } }), /how fast/, /continue/],
])(
  'lasting fault %# is not retried, names cause and fix, and can be continued',
  async (reply, cause, fix) => {
    h.api.script(reply, say('Done'));
    const { id, end } = await h.finish();
    expect(end).toMatchObject({
      status: 'failed',
      problem: { cause: expect.stringMatching(cause), fix: expect.stringMatching(fix) },
    });
    expect(h.api.requests).toHaveLength(1);
    expect((await (await h.resume(id)).ended).status).toBe('done');
  },
);

test('a fault that does not pass is given up on', async () => {
  h.api.always(fail(529, soon));
  expect((await h.finish()).end.problem?.cause).toContain('overloaded');
  expect(h.api.requests).toHaveLength(9);
});

test('Stop ends a stalled reply and a countdown, and is stored', async () => {
  const reply = stalled();
  h.api.script(reply, fail(429, { headers: { 'retry-after': '600' } }));
  const first = await h.start();
  await reply.reached;
  first.run.stop();
  expect((await first.ended).status).toBe('stopped');
  const second = await h.start();
  await second.event('retry_scheduled');
  second.run.stop();
  await second.ended;
  await h.restart();
  expect((await h.core.store.recentSessions()).map(({ status }) => status)).toEqual(['stopped', 'stopped']);
});

test('a display that vanishes fails its task with a clear cause', async () => {
  const display = await startDisplay({ wm: false });
  const reply = stalled();
  h.api.script(reply);
  const task = await h.start({ desktop: { type: 'display', ...display.address } });
  await reply.reached;
  await display.stop();
  expect(await task.ended).toMatchObject({
    status: 'failed',
    problem: { cause: expect.stringContaining(display.display) },
  });
});

test('each fault keeps the id of its request', async () => {
  h.api.script(fail(529, soon), broken('end'), fail(403), refuse(null, null));
  const { id, end, ofType } = await h.finish();
  const refused = await (await h.resume(id)).ended;
  const ids = [...ofType('retry_scheduled'), end.problem, refused.problem].map(({ requestId }) => requestId);
  expect(ids).toEqual(Array(4).fill(expect.stringMatching(/^req_/)));
  expect(new Set(ids).size).toBe(4);
  expect(end.answer).toContain(end.problem!.requestId);
});

test.each([
  ['its JSON stops short', (event: any) => (event.delta?.partial_json?.includes('}') ? [] : [event])],
  [
    'it is marked as incomplete',
    (event: any) => [event.type === 'content_block_stop' ? { ...event, incomplete: true } : event],
  ],
])('a call in a stream that ends normally does not run if %s', async (_, tamper) => {
  const workFolder = tempFolder();
  const path = join(workFolder, 'a.txt');
  writeFileSync(path, 'the old wording');
  const edit = { command: 'str_replace', path, old_str: 'old', new_str: 'the new wording, at some length' };
  h.api.script({ ...calls(tool('str_replace_based_edit_tool', edit)), tamper }, say('Done'));
  const { end, ofType } = await h.finish({ workFolder });
  expect([end.status, ofType('retry_scheduled').length, ofType('step_proposed')]).toEqual(['done', 1, []]);
  expect(readFileSync(path, 'utf8')).toBe('the old wording');
});

test.each([
  ['left out', undefined],
  ['zero', { input_tokens: 0, output_tokens: 0 }],
])('the cost limit holds by an estimate when the usage is %s', async (_, usage) => {
  const tamper = (event: any) => [
    {
      ...event,
      ...(event.usage && { usage }),
      ...(event.message && { message: { ...event.message, usage } }),
    },
  ];
  h.api.always({ ...calls(computer('cursor_position')), tamper });
  const attendance = { resumes: false, answersQuestions: false, takesOver: false };
  const { id, end, ofType } = await h.finish({ maxCost: 0.03, attendance });
  expect(end.status).toBe('limit');
  const { cost, estimated } = await h.core.store.summary(id);
  expect([cost! >= h.api.cost, estimated]).toEqual([true, true]);
  expect(ofType('notice').filter(({ text }) => text.includes('estimate'))).toHaveLength(1);
});
