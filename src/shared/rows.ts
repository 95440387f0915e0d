import { z } from 'zod';
import type { Problem } from './problem.ts';
import { Replay } from './schedules.ts';
import { counted } from './text.ts';

export const MAX_ROWS = 10_000;

/** A replay for each row. Its `values` hold for all the rows. */
export const RowsRequest = Replay.extend({
  /** The whole path of a table, or of a folder whose files are the rows. */
  table: z.string(),
  sheet: z.string().optional(),
  /** A column's heading by a value's name, where the two differ. An empty one gives the value no column. */
  columns: z.record(z.string(), z.string()).optional(),
  waitSeconds: z.number().optional(),
});
export type RowsRequest = z.infer<typeof RowsRequest>;

/** A `failed` row has changed nothing, and the next run tries it again. An `unknown` one waits for the person. */
export const RowStatus = z.enum(['todo', 'running', 'done', 'failed', 'unknown', 'invalid']);
export type RowStatus = z.infer<typeof RowStatus>;

/** What has become of a row. */
export const Standing = z.object({
  status: RowStatus,
  note: z.string().optional(),
  outputs: z.record(z.string(), z.string()).optional(),
  session: z.string().optional(),
  /** The work folder, if the row left files in it. */
  folder: z.string().optional(),
});
export type Standing = z.infer<typeof Standing>;

export interface ShownRow extends Standing {
  /** As the spreadsheet numbers it. */
  row: number;
  /** What its cells give the routine. */
  values: Record<string, string>;
}

/** A table as it was checked, and how far it has come. */
export interface ShownTable {
  sheets: string[];
  sheet?: string;
  headings: string[];
  /** The heading of each value that has a column. */
  columns: Record<string, string>;
  outputs: string[];
  rows: ShownRow[];
  /** Sentences about what was left out, or read in another way than it is written. */
  notes: string[];
  /** Why no row can run. */
  problem?: Problem;
}

export type RowCounts = Record<RowStatus, number>;

/** A run of a table in the panel. */
export interface RowsProgress {
  plan: string;
  routine: string;
  name: string;
  table: string;
  running: boolean;
  /** How many rows this run is to do, and has done or tried. */
  total: number;
  ended: number;
  /** Of the whole table. */
  counts: RowCounts;
  /** That of the row which is running. */
  session?: string;
  waitingFor?: string;
  /** Why it ended early. */
  problem?: Problem;
}

export const ROW_LABELS: Record<RowStatus, string> = {
  todo: 'To do',
  running: 'Running',
  done: 'Done',
  failed: 'Failed',
  unknown: 'Outcome unknown',
  invalid: 'Cannot run',
};

export const isDue = ({ status }: Standing): boolean => status === 'todo' || status === 'failed';

export function countRows(rows: readonly Standing[]): RowCounts {
  const counts = { done: 0, running: 0, failed: 0, unknown: 0, invalid: 0, todo: 0 };
  for (const { status } of rows) counts[status]++;
  return counts;
}

/** Such as “100 rows: 97 done, 1 failed, 2 to do”. */
export function tallyWords(counts: RowCounts): string {
  const parts = Object.entries(counts).flatMap(([status, count]) =>
    count > 0 ? `${count.toLocaleString('en')} ${ROW_LABELS[status as RowStatus].toLowerCase()}` : [],
  );
  const all = Object.values(counts).reduce((sum, count) => sum + count);
  if (all === counts.todo) return `${counted(all, 'row')} to do`;
  return `${counted(all, 'row')}: ${parts.join(', ')}`;
}

/** Such as `2-5,9`, which is also how the command line takes them. */
export function rowList(numbers: readonly number[]): string {
  const runs: [first: number, last: number][] = [];
  for (const number of numbers) {
    const run = runs.at(-1);
    if (run?.[1] === number - 1) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(',');
}
