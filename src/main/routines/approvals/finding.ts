import type { Routine } from '../../../shared/routines/routines.ts';
import type { TaskOptions } from '../../../shared/tasks/tasks.ts';
import { comesFromTask } from '../../programs/lineage.ts';
import { type Binder, type Given, routineHash, samePlace } from './binding.ts';
import { ApprovalBook } from './book.ts';
import type { Place, RoutineApproval } from './stored.ts';

export interface Runs {
  id: string;
  routine: Routine;
  rows: readonly Given[];
  options: Place & Pick<TaskOptions, 'client' | 'routine'>;
  batch?: string;
}

/** `whyNot` is set when the routine has an approval that does not hold here. It completes "… because". */
export interface Found {
  approval?: RoutineApproval;
  whyNot?: string;
}

/** Who set the runs off, if not the person. */
export function outsider({ client, routine }: Runs['options']): string | undefined {
  if (client !== undefined) return 'an outside client';
  return routine?.byTask || comesFromTask() ? 'a task' : undefined;
}

/** The approval that holds for every one of these runs. */
export async function findApproval(book: ApprovalBook, binder: Binder, runs: Runs): Promise<Found> {
  const { id, routine, rows, options, batch } = runs;
  const own = (await book.list()).filter((each) => each.routine === id);
  if (own.length === 0) return {};
  const hash = routineHash(routine);
  const all = own.filter((each) => each.hash === hash).sort((a, b) => b.createdAt - a.createdAt);
  const other = outsider(options);
  let whyNot: string | undefined;

  const given =
    batch === undefined ? undefined : all.find((each) => each.id === ApprovalBook.idOfBatch(batch));
  if (given && samePlace(given.place, options) && (!other || book.own.has(given.id))) {
    const approved = await book.rows(given.id);
    for (const row of rows)
      if (!approved.has(await binder.row(row)))
        whyNot = 'this row, or a file of it, is not as it was approved';
    if (!whyNot) return { approval: given };
  }
  for (const approval of all) {
    if (approval.type !== 'always') continue;
    let departure = other && `${other} set this run off`;
    for (const row of rows) departure ??= await binder.departure(approval, row, options);
    if (!departure) return { approval };
    whyNot ??= departure;
  }
  return { whyNot };
}
