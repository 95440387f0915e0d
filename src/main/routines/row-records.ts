import { z } from 'zod';
import { Failure } from '../../shared/problem.ts';
import { Standing } from '../../shared/rows.ts';
import type { Store } from '../store/store.ts';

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
 * Call before a row's session goes on by itself. From then on the row is in doubt should that session be deleted.
 * It throws if the row has been given to another session, since it would then be done twice.
 */
export async function reopenRow(store: Store, routine: string, session: string): Promise<void> {
  const collection = rowsCollection(routine);
  const documents = await store.listDocuments(collection);
  for (const [id, value] of documents) {
    const note = RowRecord.safeParse(value).data;
    if (note?.standing.session !== session) continue;
    if (note.standing.status !== 'done')
      await store.putDocuments(collection, [[id, { ...note, standing: { status: 'running', session } }]]);
    return;
  }
  if (documents.length > 0)
    throw new Failure(
      'This row has been run again since, or is to be, so going on here could do it twice.',
      'Run its table to see where the row stands.',
    );
}
