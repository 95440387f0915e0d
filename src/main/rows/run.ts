import { Failure, type Problem } from '../../shared/problem.ts';
import { isAct, type Routine } from '../../shared/routines/routines.ts';
import type { Standing } from '../../shared/rows.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import { formatCost } from '../../shared/text.ts';
import type { Desktops } from '../desktop/desktops.ts';
import { desktopKey } from '../desktop/private/private-desktops.ts';
import { newTaskId, type Runner, type Running, type StartOptions } from '../queue/runner.ts';
import { batchKey } from './approval.ts';
import { identify } from './identity.ts';
import { outcomeOf } from './outcome.ts';
import { type Plan, type PlanParts, type Row, valuesOf } from './plan.ts';

/** After this many rows in a row have gone wrong for the first time, the fault is hardly theirs. */
const MOST_FAULTS = 5;
/** A browser grows with each page, so the rows of a long table do not all share one. */
const ROWS_TO_A_DESKTOP = 200;

export interface RunParts extends PlanParts {
  runner: Runner;
  desktops: Desktops;
}

export interface RunOptions extends StartOptions {
  /** Starts a row's session once its desktop is free. */
  start(task: Task, options: StartOptions): Promise<Running>;
  /** Called once a row's session has started. */
  onBegin(row: Row): void;
  /** Also for a row that another process has taken. */
  onEnd(row: Row): Promise<void>;
}

/** Why a run ended before its last row. */
export type Halt = { status: 'stopped' } | { status: 'failed' | 'limit'; problem: Problem };

/** Such a routine begins by opening its page, and leaves no window behind. */
function keepsToOneTab({ steps }: Routine): boolean {
  return steps.filter(isAct).every((step) => {
    if (step.type === 'call') return step.tool.startsWith('browser_') && !step.tool.endsWith('_tab');
    return step.type === 'open' ? !step.newTab : /^(page_|wait)/.test(step.type);
  });
}

/** Does rows one after another, each in a session of its own. */
export class RowRun {
  /** In US dollars. */
  spent = 0;
  readonly #parts: RunParts;
  readonly #plan: Plan;
  readonly #options: RunOptions;
  /** Whether rows share a throwaway desktop, and so its browser and its login. */
  #shares: boolean;
  /** The throwaway that is open: its first session, and how many rows it has had. */
  #desktop: { session: string; rows: number } | undefined;
  #stopped = false;

  constructor(parts: RunParts, plan: Plan, options: RunOptions) {
    this.#parts = parts;
    this.#plan = plan;
    this.#options = options;
    this.#shares = keepsToOneTab(plan.routine);
  }

  async run(rows: readonly Row[]): Promise<Halt | undefined> {
    const { signal, onEnd } = this.#options;
    let faults = 0;
    try {
      for (const row of rows) {
        const halt = await this.#reasonToHalt(faults);
        if (halt) return halt;
        const isNew = row.standing.status === 'todo';
        const claim = await this.#plan.ledger.claim(row);
        if (claim) await this.#do(row).finally(claim.release);
        if (claim) faults = row.standing.status === 'done' ? 0 : faults + Number(isNew);
        await onEnd(row);
      }
      if (this.#plan.rows.every(({ standing }) => standing.status === 'done'))
        await this.#parts.routines.approvals.endBatch(batchKey(this.#plan));
      return this.#stopped ? { status: 'stopped' } : undefined;
    } catch (error) {
      if (signal.aborted) return { status: 'stopped' };
      throw error;
    } finally {
      await this.#closeDesktop();
    }
  }

  async #reasonToHalt(faults: number): Promise<Halt | undefined> {
    const { routine, request } = this.#plan;
    const halt = (status: 'failed' | 'limit', cause: string, fix: string) => ({
      status,
      problem: { cause, fix },
    });
    if (this.#stopped || this.#options.signal.aborted) return { status: 'stopped' };
    if (faults >= MOST_FAULTS)
      return halt(
        'failed',
        `${faults} rows in a row went wrong, so the rest wait.`,
        'See why, and run the table again.',
      );
    if (this.spent >= request.options.maxCost)
      return halt(
        'limit',
        `The rows have cost ${formatCost(this.spent)}, which is the limit.`,
        'Run the table again to go on.',
      );
    if ((await this.#parts.routines.get(routine.id)).savedAt !== routine.savedAt)
      return halt(
        'failed',
        'The routine has been edited since the table was checked.',
        'Run the table again to go on.',
      );
    return undefined;
  }

  async #do(row: Row): Promise<void> {
    const { routine, request } = this.#plan;
    if ((await identify(routine, row, request.values)).exact !== row.exact) {
      row.standing = {
        status: 'failed',
        note: 'A file of this row has changed since the table was checked.',
      };
      return;
    }
    const secondHand = this.#isThrowaway && this.#desktop !== undefined;
    await this.#attempt(row);
    if (!secondHand || row.standing.status !== 'failed' || this.#options.signal.aborted) return;
    // What the last row left may be the cause, as when signing in is not optional.
    if (row.standing.session && (await this.#parts.store.summary(row.standing.session)).denials > 0) return;
    if ((await this.#attempt(row)) === 'done') this.#shares = false;
    if (!this.#shares) await this.#closeDesktop();
  }

  async #attempt(row: Row): Promise<Standing['status']> {
    const { store } = this.#parts;
    const { ledger } = this.#plan;
    const { start, onBegin, attendance, signal, onLive } = this.#options;
    const session = newTaskId();
    const task = await this.#taskFor(row, session).catch((error: unknown) => {
      if (!(error instanceof Failure)) throw error;
      row.standing = { status: 'failed', note: error.message };
    });
    if (!task) return 'failed';

    let begun: Promise<void> | undefined;
    const onEvent = (event: ShownEvent): void => {
      // The store works in order, so this is on disk before any step. Without it, a missing session never began.
      if (event.type === 'session_started')
        begun = ledger.write([row], () => ({ status: 'running', session }));
      begun?.catch(() => {});
      if (event.type === 'usage') this.spent += event.cost ?? 0;
      if (event.type === 'routine_handover' && event.scope === 'rest') this.#shares = false;
      this.#options.onEvent?.(event);
    };
    await ledger.write([row], () => ({ status: 'todo', session }));
    const running = await start(task, { attendance, signal, onEvent, onLive });
    const stop = (): void => running.run.stop();
    signal.addEventListener('abort', stop);
    if (signal.aborted) stop();
    row.standing = { status: 'running', session };
    onBegin(row);
    const { status } = await running.ended;
    signal.removeEventListener('abort', stop);
    this.#stopped = status === 'stopped';
    await begun;

    row.standing = (await outcomeOf(store, session)) ?? { status: 'unknown', note: 'Its session is lost.' };
    // It is kept even for a row that is still to do, in case the person resumes it.
    await ledger.write([row], ({ standing }) => ({ ...standing, session }));
    this.#desktop = { session: this.#desktop?.session ?? session, rows: (this.#desktop?.rows ?? 0) + 1 };
    if (!this.#shares || row.standing.status !== 'done' || this.#desktop.rows >= ROWS_TO_A_DESKTOP)
      await this.#closeDesktop();
    return row.standing.status;
  }

  async #taskFor(row: Row, id: string): Promise<Task> {
    const { routine, request } = this.#plan;
    const made = await this.#parts.routines.taskFor(routine.id, valuesOf(this.#plan, row), {
      ...request,
      batch: batchKey(this.#plan),
    });
    const { desktop, routine: run, maxCost } = made.options;
    const options = {
      ...made.options,
      maxCost: Math.max(0.01, maxCost - this.spent),
      desktop: this.#isThrowaway ? { ...desktop, sharedWith: this.#desktop?.session } : desktop,
      routine: run && { ...run, row: row.number },
    };
    const text = made.text.replace('\n', `, row ${row.number}\n`);
    return { id, text, options, followUp: false, createdAt: Date.now() };
  }

  get #isThrowaway(): boolean {
    const { desktop } = this.#plan.request.options;
    return desktop.type === 'private' && desktop.name === undefined;
  }

  async #closeDesktop(): Promise<void> {
    const open = this.#desktop;
    this.#desktop = undefined;
    if (open && this.#isThrowaway) await this.#parts.desktops.private.close(desktopKey({}, open.session));
  }
}
