import { z } from 'zod';

/** The rows that one run of a table is to do. It is fixed before the first starts, and is never stored. */
export interface Batch {
  /** New for each run. */
  id: string;
  /** The file or folder. */
  table: string;
  rows: BatchRow[];
}

export interface BatchRow {
  /** As the spreadsheet numbers it. */
  number: number;
  /** All of the routine's values. A file's is its path. */
  values: Record<string, string>;
  /** By path: the SHA-256 of each of its files, when the table was checked. */
  digests: Record<string, string>;
}

/** Which row a replay does. `position` counts from 1 up to `count`, the rows of its batch. */
export const PlaceInBatch = z.object({ id: z.string(), row: z.int(), position: z.int(), count: z.int() });
export type PlaceInBatch = z.infer<typeof PlaceInBatch>;
