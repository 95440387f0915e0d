import { join } from 'node:path';
import { Failure, problemOf, problemText } from '../../shared/problem.ts';
import type { LiveUpdate } from '../../shared/sessions/events.ts';
import { type QueueState, requireKnownTask, type Task, type TaskOptions } from '../../shared/tasks/tasks.ts';
import { forgetWorkFolder } from '../files/work/work-folder.ts';
import { requireOwnRow } from '../routines/row-records.ts';
import type { ApiKey } from '../secrets/api-key.ts';
import type { Secrets } from '../secrets/secrets.ts';
import { readSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';
import { type Lock, tryLock } from '../util/lock.ts';
import type { Paths } from '../util/paths.ts';
import { inTurn } from '../util/waiting.ts';
import { newTaskId, type Runner } from './runner.ts';
import { busyText, schedule } from './start-order.ts';

export interface QueueParts {
  paths: Paths;
  store: Store;
  runner: Runner;
  apiKey: ApiKey;
  secrets: Secrets;
}

export interface QueueListeners {
  onChange(state: QueueState): void;
  onLive(update: LiveUpdate): void;
}

/** How soon a task is tried again when another process has its desktop, or it could not be recorded. */
const RETRY_MS = 1000;
const COLLECTION = 'queue';
export const AT_THE_PANEL = { resumes: true, answersQuestions: true, takesOver: true };

/** The tasks that wait, and which of them starts when. The stored queue is the truth; one process owns it. */
export class Queue {
  readonly #parts: QueueParts;
  readonly #listeners: QueueListeners;
  readonly #lock: Lock;
  readonly #inTurn = inTurn();
  readonly #starting = new Map<string, { task: Task; cancel: AbortController; settled: Promise<void> }>();
  /** Why a task could not start just now. */
  readonly #setbacks = new Map<string, { reason: string; over: boolean }>();
  /** Follow-ups asked for since this process began. They go ahead while the queue is paused. */
  readonly #wanted = new Set<string>();
  /** What this process has cancelled, so that the person can take that back. */
  readonly #cancelled = new Map<string, { task: Task; index: number }>();
  readonly #stopListening: () => void;
  #editing: ReadonlySet<string> = new Set();
  #state: QueueState = { paused: false, tasks: [] };
  #paused = false;
  #closed = false;

  private constructor(parts: QueueParts, listeners: QueueListeners, lock: Lock) {
    this.#parts = parts;
    this.#listeners = listeners;
    this.#lock = lock;
    // Stopping everything frees the desktops, and the next task must not take that as its turn.
    this.#stopListening = parts.store.listen('halt', () => this.#pauseIfAnyWait());
  }

  /** A queue that was paused, or has tasks left from an earlier run, waits until the person resumes it. */
  static async open(parts: QueueParts, listeners: QueueListeners): Promise<Queue> {
    const lock = tryLock(join(parts.store.folder, 'queue.lock'));
    if (!lock) throw new Failure('Deskhand is already open on this data.', 'Use the window that is open.');
    const queue = new Queue(parts, listeners, lock);
    const [tasks, kept] = await Promise.all([
      parts.store.queuedTasks(),
      parts.store.listDocuments(COLLECTION),
    ]);
    const paused = tasks.length > 0 || Object.fromEntries(kept).paused === true;
    await (paused ? queue.setPaused(true) : queue.refresh());
    return queue;
  }

  get state(): QueueState {
    return this.#state;
  }

  async add(text: string, options: TaskOptions, id = newTaskId()): Promise<string> {
    await this.#change(() => this.#put({ id, text, options, followUp: false, createdAt: Date.now() }));
    return id;
  }

  /** Queues a session to go on, with a message or with none. */
  async followUp(session: string, said: string): Promise<void> {
    const { store } = this.#parts;

    await this.#change(async () => {
      // A follow-up that is starting cannot take more words, but the session that it becomes can.
      await this.#starting.get(session)?.settled;
      const running = this.#parts.runner.get(session);
      if (running && (said ? running.run.controls.tell(said) : !running.run.controls.signal.aborted)) return;
      await running?.ended;
      const { options } = await store.summary(session);
      requireKnownTask(options);
      await requireOwnRow(store, options.routine, session);
      const earlier = (await store.queuedTasks()).find(({ id }) => id === session);
      const text = [earlier?.text, said].filter(Boolean).join('\n\n');
      this.#wanted.add(session);
      await this.#put({ id: session, text, options, followUp: true, createdAt: Date.now() });
    });
  }

  async edit(id: string, change: Partial<Pick<Task, 'text' | 'options'>>): Promise<void> {
    await this.#change(async () => {
      const task = await this.#withdraw(id);
      await this.#put({ ...task, ...change });
    });
  }

  /** Holds back these tasks, and releases any others. Once it settles, each has either begun or will not. */
  holdForEditing(ids: readonly string[]): Promise<void> {
    return this.#change(async () => {
      this.#editing = new Set(ids);
      await Promise.all(ids.map((id) => this.#abortStart(id)));
    });
  }

  move(id: string, index: number): Promise<void> {
    return this.#change(() => this.#parts.store.moveTask(id, index));
  }

  cancel(id: string): Promise<void> {
    return this.#change(async () => {
      const { store } = this.#parts;
      const task = await this.#withdraw(id);
      const index = (await store.queuedTasks()).findIndex((queued) => queued.id === id);
      await store.removeTask(id);
      this.#cancelled.set(id, { task, index });
    });
  }

  /** Puts a cancelled task back in its place. */
  async restore(id: string): Promise<void> {
    const cancelled = this.#cancelled.get(id);
    if (!cancelled) throw new Failure('That task cannot be put back.', 'It may be in the queue already.');
    this.#cancelled.delete(id);
    const { task, index } = cancelled;
    try {
      // The session may have gone on, or been given other options, since.
      if (task.followUp) return await this.followUp(id, task.text);
      await this.#change(async () => {
        await this.#put(task);
        await this.#parts.store.moveTask(id, index);
      });
    } catch (error) {
      this.#cancelled.set(id, cancelled);
      throw error;
    }
  }

  setPaused(paused: boolean): Promise<void> {
    return this.#change(async () => {
      this.#paused = paused;
      if (paused) {
        this.#wanted.clear();
        for (const { cancel } of this.#starting.values()) cancel.abort();
      }
      // A full disk must not keep the person from pausing.
      await this.#parts.store.putDocuments(COLLECTION, [['paused', paused]]).catch(() => {});
    });
  }

  /** Looks again at what can start, as after a change of settings or of the key. */
  refresh(): Promise<void> {
    return this.#change(async () => {});
  }

  /** Starts nothing more. What has not begun stays queued. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#stopListening();
    await this.#change(async () => {
      await Promise.all([...this.#starting.keys()].map((id) => this.#abortStart(id)));
    });
    this.#lock.release();
  }

  /** The queue is stored too, so it holds no secret's value either. */
  async #put(task: Task): Promise<void> {
    const { redact, redactDeep } = await this.#parts.secrets.load();
    const { routine } = task.options;
    const options = {
      ...task.options,
      routine: routine && { ...routine, values: redactDeep(routine.values) },
    };
    await this.#parts.store.putTask({ ...task, text: redact(task.text), options });
  }

  async #abortStart(id: string): Promise<void> {
    const starting = this.#starting.get(id);
    starting?.cancel.abort();
    await starting?.settled;
  }

  /** Makes sure that a task is not starting, and forgets what was prepared for it. */
  async #withdraw(id: string): Promise<Task> {
    await this.#abortStart(id);
    const task = (await this.#parts.store.queuedTasks()).find((queued) => queued.id === id);
    if (!task)
      throw new Failure('That task is no longer in the queue.', 'If it has started, stop it instead.');
    if (!task.followUp) await forgetWorkFolder(this.#parts.paths, id);
    this.#setbacks.delete(id);
    return task;
  }

  #change(work: () => Promise<void>): Promise<void> {
    return this.#inTurn(async () => {
      await work();
      if (!this.#closed) await this.#advance();
    });
  }

  async #advance(): Promise<void> {
    const { store, runner, apiKey } = this.#parts;
    const [{ parallel }, hasKey] = await Promise.all([
      readSettings(store),
      apiKey.status().then(({ source }) => source !== null),
    ]);
    // Noted before the tasks are read: one that begins in between must not look free to start again.
    const active = new Map<string, Pick<Task, 'id' | 'options'>>([
      ...[...this.#starting].map(([id, { task }]) => [id, task] as const),
      ...runner
        .all()
        .map(({ run }) => [run.log.session, { id: run.log.session, options: run.options }] as const),
    ]);
    const tasks = await store.queuedTasks();
    const waits = schedule(tasks, {
      active: [...active.values()],
      parallel,
      editing: this.#editing,
      heldBack: ({ id, options }) => {
        if (active.has(id)) return this.#setbacks.get(id)?.reason ?? 'Starting';
        if (this.#paused && !this.#wanted.has(id)) return 'The queue is paused';
        return hasKey || options.routine ? undefined : 'Waiting for an API key';
      },
    });
    const shown = tasks.map((task, index) => {
      const setback = this.#setbacks.get(task.id);
      if (waits[index] === undefined && (setback?.over ?? true)) this.#start(task);
      return { ...task, waitingFor: waits[index] ?? setback?.reason ?? 'Starting' };
    });
    this.#state = { paused: this.#paused, tasks: shown };
    this.#listeners.onChange(this.#state);
  }

  #pauseIfAnyWait(): void {
    if (this.#state.tasks.length > 0) this.setPaused(true).catch(() => {});
  }

  #start(task: Task): void {
    const cancel = new AbortController();
    const again = (): void => void (this.#closed || this.refresh().catch(() => {}));
    const settled = this.#parts.runner
      .start(task, { attendance: AT_THE_PANEL, signal: cancel.signal, onLive: this.#listeners.onLive })
      .then(
        ({ run: { controls }, ended }) => {
          this.#wanted.delete(task.id);
          this.#setbacks.delete(task.id);
          // Stopping a task does not hand its desktop back.
          controls.signal.addEventListener('abort', () => {
            if (controls.pauseReason === 'takeover') this.#pauseIfAnyWait();
          });
          void ended.then(again);
        },
        (error: unknown) => {
          if (cancel.signal.aborted) return;
          const reason =
            error instanceof DesktopBusy ? busyText(task.options.desktop) : problemText(problemOf(error));
          const setback = { reason, over: false };
          this.#setbacks.set(task.id, setback);
          setTimeout(() => {
            setback.over = true;
            again();
          }, RETRY_MS).unref();
        },
      )
      .finally(() => {
        this.#starting.delete(task.id);
        again();
      });
    this.#starting.set(task.id, { task, cancel, settled });
  }
}
