import { z } from 'zod';
import type { RoutineCard } from '../routines/approvals.ts';
import type { RowsProgress, ShownRow, ShownTable } from '../rows.ts';
import { RowsRequest } from '../rows.ts';
import { takes } from './call.ts';

/** Names a table as it was checked. What runs is what was shown, whatever the file holds by then. */
const checked = z.object({ plan: z.string() });

export type CheckedTable = ShownTable & z.infer<typeof checked>;

export const rowCalls = {
  /** Asks for a table or a folder. Null if none was chosen. */
  chooseRows: takes(z.object({ folder: z.boolean() })).gives<string | null>(),
  checkRows: takes(RowsRequest).gives<CheckedTable>(),
  settleRows: takes(checked.extend({ rows: z.array(z.int()), as: z.enum(['done', 'todo']) })).gives(),
  /** Null when there is nothing to approve. */
  getRowsCard: takes(checked).gives<RoutineCard | null>(),
  runRows: takes(checked).gives(),
  stopRows: takes(checked).gives(),
  /** Asks where, and gives the file's path. */
  saveRowResults: takes(checked).gives<string | null>(),
  /** Each routine's latest run in this window. */
  listRowRuns: takes(z.void()).gives<RowsProgress[]>(),
  getRowTable: takes(checked).gives<CheckedTable>(),
};

export interface RowTopics {
  rowRuns: RowsProgress[];
  row: { plan: string; row: ShownRow };
}
