import { useEffect, useState } from 'react';
import type { CheckedTable } from '../../shared/ipc/rows.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { RowsProgress, RowsRequest } from '../../shared/rows.ts';
import { api, listen } from '../bridge.ts';

/** A value for all rows may be in the middle of being typed. */
const SETTLE_MS = 200;

interface Checked {
  /** What it answers, so that an answer to an earlier question is known to be out of date. */
  question?: string;
  table?: CheckedTable;
  problem?: Problem;
}

/** The table that `running` goes through, or else the one that `request` names, as its file is now. */
export function useTable(request: RowsRequest | undefined, running: RowsProgress | undefined) {
  const [checked, setChecked] = useState<Checked>({});
  const [round, setRound] = useState(0);
  const question = JSON.stringify(running ? { plan: running.plan } : request);
  const again = (): void => setRound((count) => count + 1);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a new round asks the same question again
  useEffect(() => {
    if (!question) return;
    let wanted = true;
    const input = JSON.parse(question);
    const timer = setTimeout(async () => {
      const answer = await ('plan' in input ? api.getRowTable(input) : api.checkRows(input)).then(
        (table) => ({ table }),
        (error: unknown) => ({ problem: problemOf(error) }),
      );
      if (wanted) setChecked({ question, ...answer });
    }, SETTLE_MS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [question, round]);

  useEffect(() => {
    // The person may have corrected the table in another program.
    const onFocus = (): void => setRound((count) => count + 1);
    window.addEventListener('focus', onFocus);
    const stop = listen('row', ({ plan, row }) =>
      setChecked(({ table, ...rest }) => ({
        ...rest,
        table:
          table?.plan === plan
            ? { ...table, rows: table.rows.map((each) => (each.row === row.row ? row : each)) }
            : table,
      })),
    );
    return () => {
      window.removeEventListener('focus', onFocus);
      stop();
    };
  }, []);

  return { table: checked.table, problem: checked.problem, current: checked.question === question, again };
}
