import { basename } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import type { RoutineCard } from '../../shared/routines/approvals.ts';
import type { Routines } from '../routines/routines.ts';
import { type Plan, type Row, valuesOf } from './plan.ts';

/** The same when a table goes on after a crash. Each share of a split table has its own. */
export const batchKey = ({ routine, ledger, share }: Plan): string =>
  [routine.id, ledger.table, share].filter(Boolean).join(':');

/** The one card for these rows. Undefined when there is nothing to ask. */
export async function cardFor(
  { approvals }: Routines,
  plan: Plan,
  rows: readonly Row[],
): Promise<RoutineCard | undefined> {
  if (rows.length === 0) return undefined;
  const { routine, table, options } = plan.request;
  const batch = { key: batchKey(plan), name: basename(table) };
  return approvals.cardFor({ routine, options, batch, rows: rows.map((row) => valuesOf(plan, row)) });
}

/** An approval does not cover doing a finished row again. It throws for a row that could not run. */
export async function beforeRepeating(
  { approvals }: Routines,
  plan: Plan,
  rows: readonly Row[],
): Promise<void> {
  const broken = rows.find(({ fault }) => fault);
  if (broken) throw new Failure(`Row ${broken.number} cannot run again.`, plan.redact(broken.fault ?? ''));
  if (rows.some(({ standing }) => standing.status === 'done')) await approvals.endBatch(batchKey(plan));
}
