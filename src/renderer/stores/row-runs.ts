import { create } from 'zustand';
import type { RowsProgress } from '../../shared/rows.ts';
import { api, listen } from '../bridge.ts';
import { attempt } from './messages.ts';

/** Each routine's latest run of a table in this window. */
export const useRowRuns = create<{ runs: RowsProgress[] }>(() => ({ runs: [] }));

export function followRowRuns(): void {
  listen('rowRuns', (runs) => useRowRuns.setState({ runs }));
  void attempt(api.listRowRuns().then((runs) => useRowRuns.setState({ runs })));
}
