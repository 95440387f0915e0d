import { randomUUID } from 'node:crypto';
import { Notification } from 'electron';
import type { CheckedTable } from '../../shared/ipc/rows.ts';
import { Failure, problemOf } from '../../shared/problem.ts';
import type { RoutineCard } from '../../shared/routines/approvals.ts';
import { isDue, type RowsProgress, type RowsRequest, tallyWords } from '../../shared/rows.ts';
import { AT_THE_PANEL } from '../queue/queue.ts';
import { busyText } from '../queue/start-order.ts';
import { startWhenFree } from '../queue/start-when-free.ts';
import { noteChoices } from '../routines/last-choices.ts';
import { beforeRepeating, cardFor } from '../rows/approval.ts';
import { countsOf, type Plan, planRows, type Row, shownRow, shownTable } from '../rows/plan.ts';
import { writeResults } from '../rows/results.ts';
import { type Halt, RowRun } from '../rows/run.ts';
import { settleRows } from '../rows/settling.ts';
import type { PanelContext } from './context.ts';
import { inert } from './notifications/messages.ts';
import { assetPath, showRoute } from './window.ts';

/** The form checks a table anew at each change, and only its last few checks can still be on show. */
const MOST_UNUSED = 3;

const dueIn = ({ rows }: Plan): Row[] => rows.filter(({ standing }) => isDue(standing));

/** The tables that the window has checked, and those that it runs. */
export class RowRuns {
  readonly #context: PanelContext;
  readonly #plans = new Map<string, Plan>();
  /** By routine. */
  readonly #runs = new Map<string, { progress: RowsProgress; stop: AbortController }>();

  constructor(context: PanelContext) {
    this.#context = context;
    const stopAll = (): void => {
      for (const { stop } of this.#runs.values()) stop.abort();
    };
    const stopListening = context.core.store.listen('halt', stopAll);
    context.quitting.addEventListener('abort', () => {
      stopListening();
      stopAll();
    });
  }

  list(): RowsProgress[] {
    return [...this.#runs.values()].map(({ progress }) => progress);
  }

  async check(request: RowsRequest): Promise<CheckedTable> {
    const id = randomUUID();
    this.#plans.set(id, await planRows(this.#context.core, request));
    const unused = [...this.#plans.keys()].filter((each) => !this.list().some(({ plan }) => plan === each));
    for (const old of unused.slice(0, -MOST_UNUSED)) this.#plans.delete(old);
    return this.table(id);
  }

  table(id: string): CheckedTable {
    return { ...shownTable(this.#plan(id)), plan: id };
  }

  pathOf(id: string): string {
    return this.#plan(id).request.table;
  }

  saveResults(id: string, path: string): Promise<void> {
    return writeResults(this.#plan(id), path);
  }

  async settle(id: string, numbers: readonly number[], as: 'done' | 'todo'): Promise<void> {
    const plan = this.#plan(id);
    const named = new Set(numbers);
    const rows = plan.rows.filter(({ number }) => named.has(number));
    if (as === 'todo') await beforeRepeating(this.#context.core.routines, plan, rows);
    await settleRows(plan, rows, as);
    this.#report(id, {});
  }

  card(id: string): Promise<RoutineCard | undefined> {
    const plan = this.#runnable(id);
    return cardFor(this.#context.core.routines, plan, dueIn(plan));
  }

  start(id: string): void {
    const plan = this.#runnable(id);
    const { routine, request } = plan;
    const stop = new AbortController();
    const about = { plan: id, routine: routine.id, name: routine.name, table: request.table };
    const rows = dueIn(plan);
    const counts = countsOf(plan);
    this.#runs.set(routine.id, {
      stop,
      progress: { ...about, counts, running: true, total: rows.length, ended: 0 },
    });
    this.#report(id, {});
    void this.#see(id, rows, stop.signal);
  }

  stop(id: string): void {
    this.#runs.get(this.#plan(id).routine.id)?.stop.abort();
  }

  async #see(id: string, rows: Row[], signal: AbortSignal): Promise<void> {
    const { core, queue, publish, quitting } = this.#context;
    const plan = this.#plan(id);
    let ended = 0;
    const changed = (row: Row, progress: Partial<RowsProgress>): void => {
      if (!quitting.aborted) publish('row', { plan: id, row: shownRow(plan, row) });
      this.#report(id, { waitingFor: undefined, ...progress });
    };
    const run = new RowRun(core, plan, {
      signal,
      attendance: AT_THE_PANEL,
      onLive: (update) => publish('live', update),
      start: (task, options) =>
        startWhenFree(core.runner, task, options, () =>
          this.#report(id, { waitingFor: busyText(task.options.desktop) }),
        ),
      onBegin: (row) => changed(row, { session: row.standing.session }),
      async onEnd(row) {
        changed(row, { ended: ++ended, session: undefined });
        // A task in the queue may have waited for this row's desktop.
        await queue.refresh();
      },
    });
    const halt = await noteChoices(core.store, plan.request)
      .then(() => run.run(rows))
      .catch((error: unknown): Halt => ({ status: 'failed', problem: problemOf(error) }));
    const problem = halt?.status === 'stopped' ? undefined : halt?.problem;
    this.#report(id, { running: false, session: undefined, waitingFor: undefined, problem });
    if (halt?.status !== 'stopped') this.#notify(plan);
  }

  #report(id: string, change: Partial<RowsProgress>): void {
    const plan = this.#plan(id);
    const run = this.#runs.get(plan.routine.id);
    if (run?.progress.plan !== id || this.#context.quitting.aborted) return;
    run.progress = { ...run.progress, ...change, counts: countsOf(plan) };
    this.#context.publish('rowRuns', this.list());
  }

  #notify(plan: Plan): void {
    const { routine } = plan;
    const { window, quitting } = this.#context;
    if (quitting.aborted || window.isFocused()) return;
    const body = tallyWords(countsOf(plan));
    new Notification({ title: inert(routine.name, 60), body, icon: assetPath('icon.png') })
      .on('click', () => showRoute(window, { view: 'rows', routine: routine.id }))
      .show();
  }

  #plan(id: string): Plan {
    const plan = this.#plans.get(id);
    if (!plan) throw new Failure('That table has to be checked again.', 'Choose it once more.');
    return plan;
  }

  #runnable(id: string): Plan {
    const plan = this.#plan(id);
    if (plan.problem) throw Failure.of(plan.problem);
    if (this.#runs.get(plan.routine.id)?.progress.running)
      throw new Failure('This routine is going through a table already.', 'Wait for that, or stop it.');
    if (dueIn(plan).length === 0)
      throw new Failure('No row is left to run.', 'Choose “Do again” for those that should.');
    return plan;
  }
}
