import { z } from 'zod';
import { Failure } from '../../shared/problem.ts';
import type { RoutineRun } from '../../shared/routines/routines.ts';
import { Standing } from '../../shared/rows.ts';
import type { Store } from '../store/store.ts';
import { hasFinished } from './progress.ts';

/** Holds which rows of tables the routine has done. */
export const rowsCollection = (id: string): string => `routine-rows/${id}`;

/** What is stored of a row, from just before its session starts. Its id is `TABLE:EXACT:OCCURRENCE`. */
export const RowRecord = z.object({
  loose: z.string(),
  line: z.string().optional(),
  /** The table's path, and the hash of all its rows, when this was written. */
  path: z.string(),
  contents: z.string(),
  at: z.number(),
  standing: Standing,
});
export type RowRecord = z.infer<typeof RowRecord>;

/**
 * The record of the row that a session has yet to finish, if there is one. It throws if the row has been given to
 * another session, since going on would then do it twice.
 */
export async function requireOwnRow(
  store: Store,
  run: Pick<RoutineRun, 'id' | 'row'> | undefined,
  session: string,
): Promise<[id: string, record: RowRecord] | undefined> {
  if (run?.row === undefined) return undefined;
  if (hasFinished(await store.events(session, { types: ['session_ended'] }))) return undefined;
  const documents = await store.listDocuments(rowsCollection(run.id));
  for (const [id, value] of documents) {
    const record = RowRecord.safeParse(value).data;
    if (record?.standing.session === session) return [id, record];
  }
  if (documents.length === 0) return undefined;
  throw new Failure(
    'This row has been run again since, or is to be, so going on here could do it twice.',
    'Run its table to see where the row stands.',
  );
}

/** Call before a session goes on by itself. From then on its row is in doubt should that session be deleted. */
export async function reopenRow(
  store: Store,
  run: Pick<RoutineRun, 'id' | 'row'>,
  session: string,
): Promise<void> {
  const [id, record] = (await requireOwnRow(store, run, session)) ?? [];
  if (!id || !record || record.standing.status === 'done') return;
  await store.putDocuments(rowsCollection(run.id), [
    [id, { ...record, standing: { status: 'running', session } }],
  ]);
}
