import { expect, it } from 'vitest';
import { reopenRow } from '../../../src/main/routines/row-records.ts';
import { lastEffect } from '../../../src/main/rows/outcome.ts';
import type { Plan } from '../../../src/main/rows/plan.ts';
import { settleRows } from '../../../src/main/rows/settling.ts';
import { draftOf } from '../../../src/shared/routines/edits.ts';
import { withTables } from './support.ts';

const tables = withTables();
const statuses = ({ rows }: Plan) => rows.map(({ standing }) => standing.status).join(' ');
const table = (...rows: string[]) => ['who,sum', ...rows].join('\n');

async function withDone(...rows: string[]) {
  const check = await tables.routine([{ name: 'who' }, { name: 'sum' }]);
  const plan = await check(table(...rows));
  await settleRows(plan, plan.rows, 'done');
  return check;
}

it('knows a finished row in a table that is sorted, added to or moved', async () => {
  const check = await withDone('Al,1.50', 'Bo,2', 'Bo,2');
  expect(statuses(await check(table('Bo,2', 'Cy,3', 'Al,1.50', 'Bo,2', 'Bo,2')))).toBe(
    'done todo done done todo',
  );
  expect(statuses(await check(table('Bo,2', 'Bo,2', 'Al,1.50'), { name: 'moved.csv' }))).toBe(
    'done done done',
  );
});

it('leaves to the person a row that is only like a finished one', async () => {
  const check = await withDone('Al,1.50', 'Bo,007', 'Cy,2026-01-05', 'Di,4');
  const respelled = table('Al,1.5', 'Bo,7', 'Cy,1/5/26', 'Di,4', 'Al,15');
  expect(statuses(await check(respelled))).toBe('unknown unknown unknown done todo');
  const nextWeek = await check(table('Di,4', 'Ed,5'));
  expect(statuses(nextWeek)).toBe('unknown todo');
  expect(nextWeek.rows[0]?.standing.note).toMatch(/^A row like it was done from rows.csv on/);
  await settleRows(nextWeek, nextWeek.rows, 'todo');
  expect(statuses(await check(undefined))).toBe('todo todo');
});

it('repeats no finished row when the routine gains a value, or one for all rows changes', async () => {
  const check = await tables.routine([{ name: 'who' }, { name: 'pin' }]);
  const plan = await check(table('Al,1', 'Bo,2'), { values: { pin: 'old' } });
  await settleRows(plan, plan.rows.slice(0, 1), 'done');
  expect(statuses(await check('who\nAl\nBo', { values: { pin: 'new' } }))).toBe('unknown todo');
  const values = [...plan.routine.values, { name: 'sum' }];
  await tables.core.routines.save({ ...draftOf(plan.routine), values });
  expect(statuses(await check(table('Al,1', 'Bo,2'), { values: { pin: 'old' } }))).toBe('unknown todo');
});

it('doubts a failed row once its session is resumed, and lets only its latest session go on', async () => {
  const check = await tables.routine([{ name: 'who' }, { name: 'sum' }]);
  const { ledger, rows, routine } = await check(table('Al,1'));
  await ledger.write(rows, () => ({ status: 'failed', session: 'second' }));
  const run = { id: routine.id, row: 2 };
  await expect(reopenRow(tables.core.store, run, 'first')).rejects.toThrow('could do it twice');
  expect(statuses(await check(undefined))).toBe('failed');
  await reopenRow(tables.core.store, run, 'second');
  expect(statuses(await check(undefined))).toBe('unknown');
});

it('tells a session that never began from one that was deleted', async () => {
  const check = await tables.routine([{ name: 'who' }, { name: 'sum' }]);
  const { ledger, rows } = await check(table('Al,1', 'Bo,2'));
  await ledger.write(rows, (row) => ({ status: row === rows[0] ? 'todo' : 'running', session: 'gone' }));
  expect(statuses(await check(undefined))).toBe('todo unknown');
});

it('gives a row to one of two runs that both found it waiting', async () => {
  const check = await tables.routine([{ name: 'who' }, { name: 'sum' }]);
  const [one, other] = [await check(table('Al,1')), await check(undefined)];
  const claim = await one.ledger.claim(one.rows[0]!);
  expect([await other.ledger.claim(other.rows[0]!), statuses(other)]).toEqual([undefined, 'running']);
  await settleRows(one, one.rows, 'done');
  claim!.release();
  expect([await other.ledger.claim(other.rows[0]!), statuses(other)]).toEqual([undefined, 'done']);
});

const url = 'https://wiki.example/page';
const click = (target: object) => ({
  type: 'pointer',
  gesture: 'click',
  button: 'left',
  target: { url, ...target },
});
const typing = (text: string, target: object) => ({ type: 'text', text, target: { url, ...target } });

it.each<[string, object, boolean, object?]>([
  ['opening a page', { type: 'navigate', url }, false],
  ['opening an address that acts', { type: 'navigate', url: `${url}/7/approve` }, true],
  ['following a link', click({ role: 'link', link: `${url}/2` }), false],
  ['a link that runs a script', click({ role: 'link', link: `${url}#` }), true],
  ['a button', click({ role: 'push button' }), true],
  ['a button of an optional step', click({ role: 'push button' }), false, { optional: 'signing in' }],
  ['typing in a form', typing('a', { form: {} }), false],
  ['typing Enter in a form', typing('a\n', { form: {} }), true],
  ['typing in a document', typing('a', { multiline: true }), true],
  ['a command', { type: 'command', command: 'ls' }, true],
])('knows whether %s may have had an effect', (title, effect, expected, more) => {
  const events = (steps: object[], ...rest: object[]): any[] => [
    { type: 'routine_started', routine: { steps } },
    { type: 'step_proposed', step: 1, routineStep: 0, description: { kind: 'browser', title, effect } },
    ...rest,
  ];
  const [step, started] = [
    { type: 'open', ...more },
    { type: 'step_started', step: 1 },
  ];
  expect(lastEffect(events([step, { type: 'page_click' }], started))).toBe(expected ? title : undefined);
  expect(lastEffect(events([step]))).toBeUndefined();
  expect(lastEffect(events([step], started))).toBe(more ? undefined : title);
});
