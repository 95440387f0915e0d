import { Failure, problemOf, problemText } from '../../shared/problem.ts';
import type { SavedRoutine } from '../../shared/routines/routines.ts';
import {
  isLanding,
  type Landing,
  Schedule,
  type ScheduleState,
  type ShownSchedule,
  type When,
  type Work,
} from '../../shared/schedules.ts';
import { isLive, titleOf } from '../../shared/sessions/summary.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import type { Queue } from '../queue/queue.ts';
import { newTaskId } from '../queue/runner.ts';
import type { Routines } from '../routines/routines.ts';
import { namesSecret } from '../routines/values.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Documents, Store } from '../store/store.ts';
import { inTurn } from '../util/waiting.ts';
import { dateOf, dueBy, firstDate, instantOf } from './calendar.ts';
import type { Clock } from './clock.ts';
import type { FolderWatch, Landed } from './folder-watch.ts';

export interface SchedulerParts {
  store: Store;
  secrets: Secrets;
  routines: Pick<Routines, 'get' | 'taskFor'>;
  queue: Pick<Queue, 'add'>;
  clock: Clock;
  onChange(state: ScheduleState): void;
  onFault(error: unknown): void;
}

/** Nothing announces a change of clock or zone, so no wait is longer than this. */
const LONGEST_WAIT_MS = 60_000;
/** A clock that goes back further than this was wrong, and so is whatever was planned by it. */
const WRONG_CLOCK_MS = 2 * 24 * 3_600_000;
/** How often a watched folder is glanced at. */
const GLANCE_MS = 2000;
const KEPT_ENTRIES = 10;

const CLOSED = 'Deskhand was closed.';
const OVERTAKEN = 'The computer was asleep, or its clock moved on.';

export async function taskOf(
  routines: Pick<Routines, 'taskFor'>,
  work: Work & { byTask?: boolean },
): Promise<Pick<Task, 'text' | 'options'>> {
  return 'routine' in work ? routines.taskFor(work.routine, work.values, work) : work;
}

/** These are loaded on first use, to keep the window's start quick. */
const watching = () => import('./folder-watch.ts');
const faults = () => import('./faults.ts');

function workFor({ when, work }: Schedule, landed?: Landed): Work & { byTask?: boolean } {
  if (!landed || !isLanding(when) || 'text' in work) return work;
  return { ...work, values: { ...work.values, [when.value]: landed.path }, byTask: landed.byTask };
}

function withSkips(schedule: Schedule, instants: number[], reason: string): Schedule {
  const at = instants.at(-1);
  if (at === undefined) return schedule;
  const { skips, runs } = schedule;
  const last = skips.at(-1);
  const continues = last?.reason === reason && last.at > (runs.at(-1)?.at ?? 0);
  const skip = { at, reason, count: instants.length + (continues ? last.count : 0) };
  return { ...schedule, skips: [...(continues ? skips.slice(0, -1) : skips), skip].slice(-KEPT_ENTRIES) };
}

/** Queues each schedule's work when it is due. It lives in the one process that owns the queue. */
export class Scheduler {
  readonly #parts: SchedulerParts;
  readonly #saved: Documents<Schedule>;
  readonly #inTurn = inTurn();
  /** What was due before this is never started unasked. Unset once that has been recorded. */
  #openedAt: number | undefined;
  /** For each schedule that watches a folder, and is not paused. */
  readonly #watches = new Map<string, FolderWatch>();
  #published = '';
  #cancelWait = (): void => {};
  #closed = false;

  constructor(parts: SchedulerParts) {
    this.#parts = parts;
    this.#saved = parts.store.documents('schedules', Schedule);
    this.#openedAt = parts.clock.now();
  }

  /** Does whatever is due, and waits for the next. Call it at the start and after sleep. It never rejects. */
  check(): Promise<void> {
    return this.#change(async () => {}).catch(this.#parts.onFault);
  }

  /** It comes after whatever is due, or it would reach the window later than the news of that, and undo it. */
  async state(): Promise<ScheduleState> {
    await this.#change(async () => {});
    return this.#inTurn(() => this.#show());
  }

  add(when: When, given: Work): Promise<string> {
    return this.#change(async () => {
      const { secrets } = this.#parts;
      await this.#refuseUnfit(when, given);
      const work = 'text' in given ? { ...given, text: (await secrets.load()).redact(given.text) } : given;
      const plan = this.#planAhead(when);
      const id = newTaskId();
      await this.#beginWatching(id, when);
      await this.#put({ id, when, work, paused: false, ...plan, runs: [], skips: [] });
      return id;
    });
  }

  /** The next run is the new time's first that is still to come. Its record, and any pause, stay. */
  setWhen(id: string, when: When): Promise<void> {
    return this.#change(async () => {
      const schedule = await this.#get(id);
      const plan = this.#planAhead(when);
      const before = isLanding(schedule.when) ? schedule.when.folder : undefined;
      if (isLanding(when)) await this.#refuseUnfit(when, schedule.work);
      this.#watches.delete(id);
      if (isLanding(when) && when.folder !== before) await this.#beginWatching(id, when);
      await this.#put({ ...schedule, when, ...plan });
    });
  }

  /** `values` are for a routine. */
  setValues(id: string, values: Record<string, string>, files: string[]): Promise<void> {
    return this.#change(async () => {
      const schedule = await this.#get(id);
      const { work: old } = schedule;
      const work = { ...old, ...('routine' in old && { values }), options: { ...old.options, files } };
      await this.#refuseUnfit(schedule.when, work);
      await this.#put({ ...schedule, work });
    });
  }

  /** Runs the files that landed while nothing was watching, or leaves them out for good. */
  settleHeld(id: string, run: boolean): Promise<void> {
    return this.#change(async () => this.#watches.get(id)?.settleHeld(run));
  }

  setFiles(id: string, files: string[]): Promise<void> {
    return this.#change(async () => {
      const { work, ...schedule } = await this.#get(id);
      await this.#put({ ...schedule, work: { ...work, options: { ...work.options, files } } });
    });
  }

  /** What would have been due during a pause is not made up for. */
  setPaused(id: string, paused: boolean): Promise<void> {
    return this.#change(async () => {
      const schedule = await this.#get(id);
      if (paused) this.#watches.delete(id);
      await this.#put({ ...(paused ? schedule : this.#passOver(schedule, 'It was paused.')), paused });
    });
  }

  /** A run that is already queued or under way stays. */
  remove(matches: (schedule: Schedule) => boolean): Promise<void> {
    return this.#change(async () => {
      for (const { id } of (await this.#saved.list()).filter(matches)) {
        await this.#saved.delete(id);
        this.#watches.delete(id);
        await this.#parts.store.deleteCollection((await watching()).filesCollection(id));
      }
    });
  }

  /** Gives the task's id. The next run stays as it was planned. */
  runNow(id: string): Promise<string> {
    return this.#change(async () => {
      const schedule = await this.#get(id);
      if (isLanding(schedule.when))
        throw new Failure('This schedule runs when a file lands.', `Put one in ${schedule.when.folder}.`);
      const obstacle = await this.#obstacle(schedule);
      if (obstacle)
        throw new Failure('A run of this schedule has not ended yet.', 'Finish or stop it first.');
      return this.#queue(schedule, this.#parts.clock.now());
    });
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#cancelWait();
    return this.#inTurn(async () => {});
  }

  #change<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      if (this.#closed) return work();
      // Set first, so that a fault below cannot end the checking.
      this.#wait(LONGEST_WAIT_MS);
      if (this.#openedAt !== undefined) await this.#recover(this.#openedAt);
      this.#openedAt = undefined;
      const result = await work();
      for (const schedule of await this.#saved.list()) await this.#advance(schedule);
      await this.#settle();
      return result;
    });
  }

  #wait(ms: number | undefined): void {
    this.#cancelWait();
    if (ms === undefined || this.#closed) return;
    const glances = this.#watches.size > 0 && ms > GLANCE_MS;
    const cancel = this.#parts.clock.after(glances ? GLANCE_MS : ms, async () => {
      const stirs = await Promise.all(this.#watches.values().map((watch) => watch.stirs()));
      if (!glances || stirs.includes(true)) await this.check();
      else if (this.#cancelWait === cancel) this.#wait(ms - GLANCE_MS);
    });
    this.#cancelWait = cancel;
  }

  /** Tells of any change, and waits for the soonest run, if there is one. */
  async #settle(): Promise<void> {
    const state = await this.#show();
    const next = state.schedules[0]?.next ?? (this.#watches.size > 0 ? Infinity : undefined);
    this.#wait(next && Math.max(0, Math.min(next - this.#parts.clock.now(), LONGEST_WAIT_MS)));
    const text = JSON.stringify(state);
    if (text !== this.#published) this.#parts.onChange(state);
    this.#published = text;
  }

  /** Accounts for the time that Deskhand was closed, and for a run that a crash cut short. */
  async #recover(openedAt: number): Promise<void> {
    for (const found of await this.#saved.list()) {
      let schedule = found;
      const run = found.runs.at(-1);
      if (run?.pending) {
        const queued = (await this.#parts.store.queuedTasks()).some(({ id }) => id === run.task);
        const earlier = { ...found, runs: found.runs.slice(0, -1) };
        schedule =
          queued || (await this.#session(run.task))
            ? { ...found, runs: [...earlier.runs, { ...run, pending: undefined }] }
            : withSkips(earlier, [run.at], run.file ? `${run.file}: ${CLOSED}` : CLOSED);
      }
      if (!schedule.paused) schedule = this.#passOver(schedule, CLOSED, openedAt);
      if (schedule !== found) await this.#put(schedule);
    }
  }

  /** Skips all that has come due by `now`. */
  #passOver(schedule: Schedule, reason: string, now = this.#parts.clock.now()): Schedule {
    if (isLanding(schedule.when)) return schedule;
    const { instants, next } = dueBy(schedule.when, schedule.due, now, this.#parts.clock.zone());
    if (instants.length === 0) return schedule;
    return { ...withSkips(schedule, instants, reason), due: next, plannedAt: now };
  }

  async #advance(found: Schedule): Promise<void> {
    const { clock } = this.#parts;
    if (found.paused || this.#closed) return;
    if (isLanding(found.when)) return this.#advanceWatch(found, found.when);
    if (found.due === null) return;
    const now = clock.now();
    if (now < found.plannedAt - WRONG_CLOCK_MS) return this.#put({ ...found, ...this.#plan(found.when) });
    const { instants, next } = dueBy(found.when, found.due, now, clock.zone());
    const at = instants.pop();
    if (at === undefined) return;
    const schedule = { ...withSkips(found, instants, OVERTAKEN), due: next, plannedAt: now };
    const obstacle = await this.#obstacle(schedule);
    if (obstacle) return this.#put(withSkips(schedule, [at], obstacle));
    await this.#queue(schedule, at).catch((error: unknown) =>
      this.#put(withSkips(schedule, [at], problemText(problemOf(error)))),
    );
  }

  /** One file at a time. While a run could not begin, files wait and none is lost. */
  async #advanceWatch(schedule: Schedule, when: Landing): Promise<void> {
    const { store, clock } = this.#parts;
    const watch =
      this.#watches.get(schedule.id) ?? new (await watching()).FolderWatch(store, schedule.id, when);
    this.#watches.set(schedule.id, watch);
    const now = clock.now();
    await watch.look(now);
    if ((await this.#obstacle(schedule)) || (await this.#describe(schedule)).fault) return;
    const landed = await watch.take(now);
    if (!landed) return;
    const skip = (why: string): Promise<void> =>
      this.#put(withSkips(schedule, [now], `${landed.name}: ${why}`));
    if (landed.twin) return skip(`It has the same contents as ${landed.twin}, which has been run.`);
    await this.#queue(schedule, now, landed).catch((error: unknown) => skip(problemText(problemOf(error))));
  }

  async #beginWatching(id: string, when: When): Promise<void> {
    if (!isLanding(when)) return;
    const watch = new (await watching()).FolderWatch(this.#parts.store, id, when);
    await watch.begin();
    this.#watches.set(id, watch);
  }

  /** Refuses now what could not run later. */
  async #refuseUnfit(when: When, work: Work): Promise<void> {
    const { routines, secrets } = this.#parts;
    if (!isLanding(when)) await taskOf(routines, work);
    const routine = 'routine' in work ? await routines.get(work.routine) : undefined;
    const { redact } = await secrets.load();
    for (const [name, text] of Object.entries('routine' in work ? work.values : {}))
      if (redact(text) !== text) throw namesSecret(name);
    await this.#check(when, work, routine);
  }

  async #check(when: When, work: Work, routine: SavedRoutine | undefined): Promise<void> {
    const stored = async () => (await this.#parts.secrets.load()).infos;
    await (await faults()).checkSchedule(when, work, routine, stored);
  }

  /** The run is recorded before it is queued, so a crash in between can lose it but never repeat it. */
  async #queue(schedule: Schedule, at: number, landed?: Landed): Promise<string> {
    const { text, options } = await taskOf(this.#parts.routines, workFor(schedule, landed));
    const task = newTaskId();
    const run = { at, task, file: landed?.name };
    const runs = schedule.runs.slice(1 - KEPT_ENTRIES);
    await this.#put({ ...schedule, runs: [...runs, { ...run, pending: true }] });
    await this.#parts.queue.add(text, options, task);
    // Left pending, the record still stands for this run.
    await this.#put({ ...schedule, runs: [...runs, run] }).catch(this.#parts.onFault);
    return task;
  }

  /** Why another run cannot be queued. An old run counts too, since the person may have continued it. */
  async #obstacle({ runs }: Schedule): Promise<string | undefined> {
    const { store } = this.#parts;
    const ours = ({ id }: { id: string }): boolean => runs.some(({ task }) => task === id);
    // In this order, because a task leaves the queue in the transaction that begins its session.
    if ((await store.queuedTasks()).some(ours)) return 'The run before was still in the queue.';
    const live = (await store.recentSessions()).find((session) => ours(session) && isLive(session.status));
    if (!live) return undefined;
    return `The run before was still ${live.status === 'running' ? 'under way' : 'waiting for you'}.`;
  }

  async #show(): Promise<ScheduleState> {
    const { clock } = this.#parts;
    const zone = clock.zone();
    const shown = async ({ id, when, work, paused, due, runs, skips }: Schedule): Promise<ShownSchedule> => ({
      ...{ id, when, work, paused, skips },
      ...(await this.#describe({ when, work })),
      active: !paused && (due !== null || isLanding(when)),
      held: this.#watches.get(id)?.held ?? [],
      next: paused || due === null || isLanding(when) ? null : instantOf(when, due, zone),
      runs: await Promise.all(runs.map(async (run) => ({ ...run, session: await this.#session(run.task) }))),
    });
    const schedules = await Promise.all((await this.#saved.list()).map(shown));
    const order = ({ next }: ShownSchedule): number => next ?? Number.MAX_SAFE_INTEGER;
    return {
      zone,
      today: dateOf(clock.now(), zone),
      schedules: schedules.sort((a, b) => order(a) - order(b)),
    };
  }

  /** A routine or a file can be changed or removed after it was scheduled, which should not wait for a run to be seen. */
  async #describe({
    when,
    work,
  }: Pick<Schedule, 'when' | 'work'>): Promise<Pick<ShownSchedule, 'title' | 'fault'>> {
    const routine =
      'text' in work ? undefined : await this.#parts.routines.get(work.routine).catch(() => undefined);
    const title = 'text' in work ? titleOf(work.text) : routine?.name;
    if (title === undefined)
      return { title: 'A routine that is gone', fault: 'Its routine has been removed.' };
    return this.#check(when, work, routine).then(
      () => ({ title }),
      (error: unknown) => ({ title, fault: problemText(problemOf(error)) }),
    );
  }

  #session(id: string): Promise<ShownSchedule['runs'][number]['session']> {
    return this.#parts.store.summary(id).then(
      ({ status, problem }) => ({ status, problem }),
      () => undefined,
    );
  }

  #plan(when: When): Pick<Schedule, 'due' | 'plannedAt'> {
    const now = this.#parts.clock.now();
    return { due: isLanding(when) ? null : firstDate(when, now, this.#parts.clock.zone()), plannedAt: now };
  }

  #planAhead(when: When): Pick<Schedule, 'due' | 'plannedAt'> {
    const plan = this.#plan(when);
    if (!plan.due && !isLanding(when)) throw new Failure('That time has passed.', 'Choose a later one.');
    return plan;
  }

  async #get(id: string): Promise<Schedule> {
    const schedule = (await this.#saved.list()).find((each) => each.id === id);
    if (!schedule) throw new Failure('That schedule has been removed.');
    return schedule;
  }

  #put(schedule: Schedule): Promise<void> {
    return this.#saved.put(schedule.id, schedule);
  }
}
