import fc from 'fast-check';
import { expect, test } from 'vitest';
import { NO_SEARCH, queryOf } from '../../src/renderer/history/history-query.ts';
import { matchRuns } from '../../src/shared/sessions/history.ts';
import { decisionOf, isRisky, passesFilter } from '../../src/shared/wording/steps.ts';

test.each([
  ['Das Café in der Hauptstraße', 'STRASSE cafe', 'Das [Café] in der Haupt[straße]'],
  ['請把三月的發票寄給會計', '發票', '請把三月的[發票]寄給會計'],
  ['أرسل الفَاتُورَة', 'فاتوره', 'أرسل ال[فَاتُورَة]'],
  ['ﾒｰﾙを送る', 'メール', '[ﾒｰﾙ]を送る'],
  ['totals: ls -l', 'ls', 'totals: [ls] -l'],
  ['fly to Zanzibar, then home', '“zanzibar then” home?', 'fly to [Zanzibar, then] [home]'],
  ['a.*b', '.*', 'a[.*]b'],
])('in “%s”, “%s” is marked as search finds it', (text, query, marked) => {
  expect(
    matchRuns(text, query)
      .map((run) => (run.matched ? `[${run.text}]` : run.text))
      .join(''),
  ).toBe(marked);
});

test('marking loses and adds no text', () => {
  const any = fc.string({ unit: 'binary' });
  fc.assert(
    fc.property(
      any,
      any,
      (text, query) =>
        matchRuns(text + query, query)
          .map((run) => run.text)
          .join('') ===
        text + query,
    ),
    { seed: 3 },
  );
});

test('dates mean whole local days, in either order, and may be left open', () => {
  const between = (first: string, last: string) => queryOf({ ...NO_SEARCH, period: 'between', first, last });
  const march = { from: +new Date(2026, 2, 1), to: +new Date(2026, 3, 1) };
  expect(between('2026-03-01', '2026-03-31')).toEqual(march);
  expect(between('2026-03-31', '2026-03-01')).toEqual(march);
  expect(between('', '2026-03-31')).toEqual({ to: march.to });
  expect(queryOf({ ...NO_SEARCH, period: 'week' }, new Date(2026, 2, 7, 15))).toEqual({ from: march.from });
});

const asked = { request: { findings: [{ risk: 'sends' }] } };
const inside = { by: 'judge', reason: 'Stays inside the sandbox' };
const never = { by: 'mode', reason: 'Set to never ask' };
test.each([
  [{ allowed: { ...never, risks: ['pays'] } }, 'done', 'Ran unasked · Set to never ask'],
  [
    { ...asked, allowed: { by: 'person', reason: 'You approved it' } },
    'unknown',
    'You approved it · Interrupted, outcome unknown',
  ],
  [{ ...asked, answer: {} }, 'stale', 'You approved it · Not run: the target changed'],
  [{ ...asked, allowed: inside, answer: { decision: 'approve' } }, 'done', 'You approved what it sends'],
  [{ ...asked, allowed: inside, answer: { decision: 'deny' } }, 'failed', 'You denied what it would send'],
  [asked, 'skipped', 'Not answered · Not run'],
  [{ answer: { note: 'No' } }, 'denied', 'Denied · “No”'],
])('a risky step says who decided and what came of it (%#)', (parts, outcome, text) => {
  const step: any = { type: 'step', ...parts, finished: { outcome } };
  expect([isRisky(step), passesFilter(step, 'approvals'), decisionOf(step).text]).toEqual([true, true, text]);
});

test('a harmless step is not risky, even when every action was asked about', () => {
  const step: any = { type: 'step', request: { findings: [] }, finished: { outcome: 'done' } };
  expect([isRisky(step), passesFilter(step, 'approvals'), passesFilter(step, 'errors')]).toEqual([
    false,
    true,
    false,
  ]);
});
