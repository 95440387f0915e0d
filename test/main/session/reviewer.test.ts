import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { sitesIn } from '../../../src/main/approval/review/addresses.ts';
import { openCore } from '../../../src/main/core.ts';
import {
  calls,
  computer,
  fail,
  held,
  refuse,
  say,
  stalled,
  stopWith,
  think,
  tool,
  verdict,
} from '../../support/api/index.ts';
import { withHarness } from '../../support/harness.ts';
import { type Site, startSite } from '../../support/site.ts';

const h = withHarness({ env: { DESKHAND_SECRET_PIN: 'canary-7Q2' } });
/** The recorder does not describe its controls, so this is unknown. */
const click = computer('left_click', { coordinate: [200, 200] });
const bash = (command: string) => tool('bash', { command });
const presses = async () => (await h.recorder.events('ButtonPress')).length;
let site: Site;
beforeAll(async () => {
  site = await startSite({ '/': 'Hello' });
});
afterAll(() => site.stop());

async function deny(task: Awaited<ReturnType<typeof h.start>>) {
  const request = await task.event('approval_requested');
  task.controls.answer({ id: request.id, decision: 'deny' });
  await task.ended;
  return request;
}

test('a harmless verdict lets an unknown click run, is named as the authority, and is paid for', async () => {
  h.api.reviewWith(verdict('Harmless', [], 'It selects a row.'));
  h.api.script(calls(bash('echo tool-$((6*7))')), calls(think('My own reasoning'), click), say('Done'));
  const task = await h.finish({ mode: 'risky', text: 'Tidy up with canary-7Q2' });
  expect(await presses()).toBe(1);
  expect(task.ofType('step_started')[1].allowed).toEqual({
    by: 'reviewer',
    reason: 'Reviewer: It selects a row.',
  });
  expect(h.api.reviews).toHaveLength(1);
  const [{ body, userText, pictureCount }] = h.api.reviews as [any];
  expect([body.model, body.tools, pictureCount]).toEqual(['claude-haiku-5-5', undefined, 1]);
  expect(JSON.parse(userText)).toMatchObject({
    task: 'Tidy up with {{secret:PIN}}',
    action: { target: { program: 'Recorder' } },
  });
  expect(JSON.stringify(body)).not.toMatch(/My own reasoning|tool-42|canary-7Q2/);
  expect((await h.core.store.summary(task.id)).cost).toBeCloseTo(h.api.cost, 8);
});

test.each([
  [
    'risky',
    verdict('risky', ['deletes'], 'It empties the list.'),
    'The reviewer finds it risky: It empties the list.',
  ],
  ['unsure', verdict('unsure'), 'does not describe'],
  ['harmless, with a risk', verdict('harmless', ['pays']), 'does not describe'],
  ['malformed', say('harmless'), 'does not describe'],
  ['cut off', stopWith('max_tokens', ...verdict('harmless').parts), 'does not describe'],
  ['refused', refuse(null, null, ...verdict('harmless').parts), 'does not describe'],
  ['an error', fail(529), 'does not describe'],
  ['late', stalled(verdict('harmless'), { at: 'end' }), 'does not describe'],
])('an answer that is %s means asking', async (name, reply, reason) => {
  if (name === 'late') vi.stubEnv('DESKHAND_REVIEW_SECONDS', '0.5');
  onTestFinished(() => void vi.unstubAllEnvs());
  h.api.reviewWith(reply);
  h.api.script(calls(click), say('Done'));
  expect((await deny(await h.start({ mode: 'risky' }))).reason).toContain(reason);
  expect(await presses()).toBe(0);
});

test.each([
  ['it is turned off', click, { reviewer: false }],
  ['the person is to be asked about everything', click, { mode: 'every' }],
  ['the person is to be asked about clicks', click, { kinds: { click: 'ask' } }],
  ['a command is known to be risky', bash('rm /nowhere/a.txt'), {}],
  ['code cannot be read', bash('python3 summary.py'), {}],
  ['a secret is typed', computer('type', { text: '{{secret:PIN}}' }), {}],
])('it is not consulted when %s', async (_, call, change) => {
  h.api.reviewWith(verdict('harmless'));
  h.api.script(calls(call), say('Done'));
  await deny(await h.start({ mode: 'risky', ...change }));
  expect(h.api.reviews).toEqual([]);
});

test('a stricter switch that is set while it answers still holds', async () => {
  const reply = held(verdict('harmless'));
  h.api.reviewWith(reply);
  h.api.script(calls(click), say('Done'));
  const task = await h.start({ mode: 'risky' });
  await reply.reached;
  await task.run.changeOptions({ approval: { mode: 'every', kinds: {} } });
  reply.release();
  await deny(task);
  expect(await presses()).toBe(0);
});

test('an address for a site that the person did not name is reviewed before it is fetched', async () => {
  const fetch = bash(`curl -s '${site.url('/?salary=high')}'`);
  h.api.reviewWith(verdict('risky', ['sends']));
  h.api.script(calls(fetch), say('Done'));
  await deny(await h.start({ mode: 'risky' }));
  expect([h.api.reviews.length, site.visits]).toEqual([1, []]);
  expect(h.api.reviews[0]!.userText).toContain('salary=high');

  h.api.script(calls(fetch), say('Done'));
  await h.finish({ mode: 'risky', text: `Look at ${site.origin}.` });
  expect([h.api.reviews.length, site.visits]).toEqual([1, ['/?salary=high']]);
});

test('sites are found in the person’s words as they write them', () => {
  expect(
    sitesIn('See www.example.com, (https://a.test:81/x) or localhost:3000. 打开example.cn看看 Then stop.'),
  ).toEqual(['example.com', 'a.test:81', 'localhost:3000', 'example.cn']);
});

test.each(['model', 'key'])(
  'a replay with no %s makes no request, and asks only about what was not found harmless',
  async (lack) => {
    const fetch = (path: string) => bash(`curl -s ${site.url(path)}`);
    h.api.reviewWith(({ userText }) => verdict(userText.includes('/first') ? 'harmless' : 'unsure'));
    h.api.script(calls(fetch('/first'), fetch('/second')), say('Done'));
    const recorded = await h.start({ mode: 'risky' });
    recorded.controls.answer({ id: (await recorded.event('approval_requested')).id, decision: 'approve' });
    await recorded.ended;
    if (lack === 'key') {
      await h.core.close();
      h.core = await openCore({ env: { DESKHAND_HOME: h.home, ...h.api.env, ANTHROPIC_API_KEY: '' } });
    }
    const { routines } = h.core;
    await routines.save({ ...(await routines.draftFrom(recorded.id)), name: 'again', flags: [] });
    const task = await routines.taskFor(
      'again',
      {},
      { options: h.options({ mode: 'risky' }), useModel: lack === 'key' },
    );
    const replay = await h.launch({ id: 'abcdef012345', ...task });
    await deny(replay);
    expect(replay.outcomes()).toEqual(['done', 'denied']);
    expect(h.api.reviews).toHaveLength(2);
  },
);
