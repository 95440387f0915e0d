import type { Standing } from '../../shared/rows.ts';
import type { Plan, Row } from './plan.ts';

/** The person's word on rows, whatever became of them: they are done, or are to be done again. */
export async function settleRows(plan: Plan, rows: readonly Row[], as: 'done' | 'todo'): Promise<void> {
  const settled = rows.filter(({ standing: { status } }) => status !== 'running' && status !== as);
  const standingOf = ({ standing }: Pick<Row, 'standing'>): Standing =>
    as === 'todo' ? { status: as } : { ...standing, status: as, note: 'You marked it as done.' };
  await plan.ledger.write(settled, standingOf);
  for (const row of settled) row.standing = standingOf(row);
}
