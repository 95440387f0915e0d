import type { RowsRequest } from '../../shared/rows.ts';
import type { Replay } from '../../shared/schedules.ts';
import { getDraft, setDraft } from '../stores/drafts.ts';
import { go } from '../stores/navigation.ts';

/** What the person has chosen for a routine's table. `values` are used where a value has no column. */
export type RowsChoice = Replay & Partial<Pick<RowsRequest, 'table' | 'sheet' | 'columns'>>;

export const choiceKey = (routine: string): string => `rows:${routine}`;

/** Goes from the run form to the table, which stays the one that was last chosen. */
export function openRows(replay: Replay): void {
  const key = choiceKey(replay.routine);
  const before = getDraft<RowsChoice>(key);
  setDraft(key, { ...before, ...replay, values: { ...before?.values, ...replay.values } });
  go({ view: 'rows', routine: replay.routine });
}
