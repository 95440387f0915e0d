import { Rule } from '../../shared/actions/rules.ts';
import { holdsTasks, OnHold, type RecordedLoss } from '../../shared/losses.ts';
import { Failure } from '../../shared/problem.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import { readSettings } from './settings.ts';
import type { Store } from './store.ts';

/** Reads the rules and settings first, since a bad row is found only by reading it. */
export async function readLosses(store: Store): Promise<RecordedLoss[]> {
  await Promise.all([store.documents('rules', Rule).list(), readSettings(store)]);
  return store.losses();
}

/** Throws unless the task would run under all of the person's rules and limits, and with all of its own past. */
export async function requireGuards(store: Store, { id, followUp }: Task): Promise<void> {
  await store.check('documents', 'tasks');
  if ((await readLosses(store)).some(holdsTasks)) throw new OnHold();
  if (followUp && !(await store.isWhole(id))) {
    throw new Failure(
      'Part of this session was lost when the database was damaged, so it cannot be continued.',
      'Start a new task.',
    );
  }
}
