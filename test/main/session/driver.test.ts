import { expect, test } from 'vitest';
import { anthropicRoute } from '../../../src/main/model/route.ts';
import { newTaskId } from '../../../src/main/queue/runner.ts';
import type { Driver } from '../../../src/main/session/driver.ts';
import { Run } from '../../../src/main/session/run.ts';
import { SessionLog } from '../../../src/main/session/session-log.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();

/** Runs a driver of the test's own, and gives each card the next of these answers. */
async function drive(decisions: ('approve' | 'deny')[], driver: Driver) {
  const { store, secrets, desktops, rules } = h.core;
  const [session, options, workFolder] = [newTaskId(), h.options({ mode: 'risky' }), tempFolder()];
  const events: any[] = [];
  const log = new SessionLog(session, store, await secrets.load(), {
    onEvent(event) {
      events.push(event);
      if (event.type === 'approval_requested')
        run.controls.answer({ id: event.id, decision: decisions.shift()! });
    },
  });
  const run = new Run(log, options, { resumes: true, answersQuestions: true, takesOver: true });
  const desktop = await desktops.acquire(
    { session, options, workFolder, toolPlaces: {} },
    run.controls.signal,
  );
  await log.append({ type: 'session_started', display: h.display.display, task: 'Try', options, workFolder });
  const outcome = await run.work({ desktop, rules, driver, route: anthropicRoute() });
  await Promise.all([desktop.release(), run.conclude(outcome)]);
  return { outcome, events };
}

test('a running action and the end of a turn ask with the same card, one at a time', async () => {
  const card = (summary: string) => ({ summary, reason: 'It sends something.', findings: [] });
  const sent: string[] = [];
  const description: any = { kind: 'click', title: 'Send', summary: 'Send', effect: { type: 'none' } };
  const action = {
    title: 'Send',
    describe: async () => description,
    async run({ ask }: any) {
      await Promise.all(['first', 'second'].map((name) => ask(card(name)).then(() => sent.push(name))));
      return { content: ['Sent'] };
    },
  };
  const { outcome, events } = await drive(['approve', 'deny', 'approve'], async ({ path, consent }) => {
    const call = { id: 'call', name: 'send', input: {} };
    const { finished } = await path.perform(call, { described: { action, description } });
    await consent.ask({ ...card('last'), title: 'The turn' });
    return { status: 'done', answer: finished.outcome };
  });
  expect([outcome, sent]).toEqual([{ status: 'done', answer: 'denied' }, ['first']]);
  const cards = events.filter(({ type }) => type.startsWith('approval_'));
  expect(cards.map(({ summary, step, decision }) => decision ?? `${summary} ${step}`)).toEqual([
    'first 1',
    'approve',
    'second 1',
    'deny',
    'last undefined',
    'approve',
  ]);
});
