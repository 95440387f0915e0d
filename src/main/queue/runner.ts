import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BodyOf, EventBody } from '../../shared/sessions/events.ts';
import type { Task } from '../../shared/tasks/tasks.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { assertNotBlocked } from '../approval/ruled-places.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Desktops } from '../desktop/desktops.ts';
import { filesChanged, hasStagedFiles, stagedNames } from '../files/staging/listing.ts';
import { sweepSnapshots } from '../files/work/snapshot.ts';
import { beginTurn, prepareWorkFolder, tidyWorkFolder } from '../files/work/work-folder.ts';
import { blocksOf, listChanges } from '../history/file-changes.ts';
import type { ModelClient } from '../model/client.ts';
import { CLIENTS_MODEL } from '../model/models.ts';
import type { Route } from '../model/route.ts';
import type { Routines } from '../routines/routines.ts';
import type { SecretSet, Secrets } from '../secrets/secrets.ts';
import { blockedInViews } from '../session/blocked-views.ts';
import type { Attendance } from '../session/controls.ts';
import type { Driver } from '../session/driver.ts';
import { type Outcome, outcomeOf } from '../session/ending.ts';
import type { Run, RunMeans } from '../session/run.ts';
import { SessionLog, type SessionObserver } from '../session/session-log.ts';
import { requireGuards } from '../store/lost-limits.ts';
import { readSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';
import type { Paths } from '../util/paths.ts';
import type { Away } from './away.ts';

/** A stopped task waits no longer than this for its files to be applied. */
const APPLYING_MS = 3000;
const STILL_APPLYING = {
  type: 'notice',
  level: 'info',
  text: 'Its files are still being put in your folder, and will be listed then.',
} as const;

export interface RunnerParts {
  paths: Paths;
  store: Store;
  secrets: Secrets;
  rules: RuleBook;
  desktops: Desktops;
  routines: Routines;
  connectors: RunMeans['connectors'];
  readRoute(): Promise<Route>;
  openClient(route: Route): Promise<ModelClient>;
}

export interface StartOptions extends SessionObserver {
  attendance: Attendance;
  /** Gives up before the session has begun. */
  signal: AbortSignal;
  /** Supplies the calls, in place of Claude or a routine. */
  driver?: Driver;
}

export interface Running {
  run: Run;
  /** Unset when it could not be opened, in which case the session is about to fail. */
  desktop?: Desktop;
  /** Settles once the end is recorded and the desktop is free. It never rejects. */
  ended: Promise<BodyOf<'session_ended'>>;
}

type Readiness = { workFolder: string } & ({ means: RunMeans } | { failure: Outcome });

export function newTaskId(): string {
  return randomBytes(6).toString('hex');
}

/** Gives tasks their desktops, and keeps track of the sessions that this process owns. */
export class Runner {
  readonly #parts: RunnerParts;
  readonly #running = new Map<string, Running>();
  readonly #startListeners = new Set<(running: Running) => void>();
  /** The person's command for events may outlast the session that it is told of. */
  readonly #telling = new Set<Promise<void>>();
  readonly #stopListening: () => void;
  readonly #swept: Promise<void>;

  constructor(parts: RunnerParts) {
    this.#parts = parts;
    this.#stopListening = parts.store.listen('stop', () => void this.#obeyStops());
    this.#swept = sweepSnapshots(parts.paths).catch(() => {});
  }

  get(session: string): Running | undefined {
    return this.#running.get(session);
  }

  all(): Running[] {
    return [...this.#running.values()];
  }

  onStart(listener: (running: Running) => void): () => void {
    this.#startListeners.add(listener);
    return () => void this.#startListeners.delete(listener);
  }

  /**
   * Begins or continues a session. It throws DesktopBusy, with nothing recorded, when the task has to wait.
   * Other faults of the desktop, the work folder or the key end the session, which can then be continued.
   */
  async start(given: Task, { attendance, signal, driver, ...observer }: StartOptions): Promise<Running> {
    const { store, secrets, desktops } = this.#parts;
    const spec = given.options.desktop;
    const known = spec.type === 'private' ? desktops.private.resolve(spec) : spec;
    const task = { ...given, options: { ...given.options, desktop: known } };
    await requireGuards(store, task);
    const [{ Run }, { Away }, secretSet] = await Promise.all([
      import('../session/run.ts'),
      import('./away.ts'),
      secrets.load(),
    ]);
    if (task.followUp)
      await (await import('../history/erasing.ts')).clearFolderName(this.#parts, task.id, secretSet);
    const readiness = await this.#getReady(
      { ...task, text: secretSet.redact(task.text) },
      secretSet,
      signal,
      driver,
    );
    const desktop = 'means' in readiness ? readiness.means.desktop : undefined;
    desktop?.screen.cover(secretSet, desktop.targets.secrets);
    const log = new SessionLog(task.id, store, secretSet, {
      ...observer,
      onEvent(event) {
        observer.onEvent?.(event);
        away.hear(event);
      },
    });
    const run = new Run(log, task.options, attendance);
    const away: Away = new Away({ run, desktop });
    const begun = (async () => {
      signal.throwIfAborted();
      await log.append(...(await this.#opening(task, readiness.workFolder, desktop)));
    })();
    const { promise: ended, resolve } = Promise.withResolvers<BodyOf<'session_ended'>>();
    const running = { run, desktop, ended };
    // Listed before its first event is seen, so that an answer to that event finds it.
    this.#running.set(task.id, running);
    try {
      await begun;
    } catch (error) {
      this.#running.delete(task.id);
      await desktop?.release();
      await tidyWorkFolder(this.#parts.paths, task.id).catch(() => {});
      resolve({ type: 'session_ended', ...outcomeOf(error) });
      throw error;
    }
    for (const listener of this.#startListeners) listener(running);
    resolve(this.#see(task, run, readiness, away));
    return running;
  }

  /** Stops every session of this process, and waits until each is recorded as stopped. */
  async stopAll(): Promise<void> {
    for (const { run } of this.all()) run.stop();
    await Promise.all(this.all().map(({ ended }) => ended));
  }

  async close(): Promise<void> {
    this.#stopListening();
    await Promise.all([this.stopAll(), this.#swept]);
    await Promise.all(this.#telling);
  }

  async #getReady(
    { id: session, text, options }: Task,
    secrets: SecretSet,
    signal: AbortSignal,
    outside?: Driver,
  ): Promise<Readiness> {
    const { paths, store, rules, desktops, routines } = this.#parts;
    let workFolder = options.workFolder ?? '';
    try {
      const route = await this.#parts.readRoute();
      const openClient = (): Promise<ModelClient> => this.#parts.openClient(route);
      // Loaded on first use, like the session itself, to keep the window's start quick.
      const [{ driverFor }, opened, { toolPlaces }] = await Promise.all([
        import('./drivers.ts'),
        options.routine || outside ? undefined : openClient(),
        readSettings(store),
      ]);
      const driver = outside ?? driverFor(options, routines, async () => opened ?? openClient());
      const { workFolder: chosen, files } = options;
      await assertNotBlocked(await rules.list(), [chosen, ...(files ?? [])]);
      const staging = {
        paths,
        session,
        secrets,
        blocks: blocksOf(store, session),
        onChange: () => listChanges(this.#parts, session),
      };
      const isStaged = stagedNames(staging, 'waiting');
      workFolder = await prepareWorkFolder({ paths, session, task: text, chosen, files, secrets, isStaged });
      const findBlocked = blockedInViews(rules, session, paths.data);
      const request = { session, options, workFolder, staging, findBlocked, toolPlaces };
      const desktop = await desktops.acquire(request, signal);
      await beginTurn(paths, session, secrets, !!desktop.stage).catch(async (error: unknown) => {
        await desktop.release();
        throw error;
      });
      return {
        workFolder,
        means: {
          desktop,
          rules,
          connectors: this.#parts.connectors,
          driver,
          route,
          model: outside && CLIENTS_MODEL,
          openClient: async () => opened ?? openClient(),
        },
      };
    } catch (error) {
      if (error instanceof DesktopBusy || signal.aborted) throw error;
      return { workFolder, failure: outcomeOf(error) };
    }
  }

  async #opening(
    { id, text, options, followUp }: Task,
    workFolder: string,
    desktop?: Desktop,
  ): Promise<EventBody[]> {
    const asked =
      options.desktop.type === 'display' ? options.desktop.display : (options.desktop.name ?? 'private');
    const display = desktop?.address.display ?? asked;
    if (!followUp) {
      const { startNotices } = await import('./start-notices.ts');
      const notices = desktop ? await startNotices(this.#parts.paths, id, options, desktop) : [];
      return [{ type: 'session_started', display, task: text, options, workFolder }, ...notices];
    }
    const before = await this.#parts.store.summary(id);
    const changed = JSON.stringify(before.options) !== JSON.stringify(options);
    return [
      { type: 'session_resumed', display, workFolder },
      ...(changed ? [{ type: 'options_changed', options } as const] : []),
      ...(text ? [{ type: 'person_said', text } as const] : []),
    ];
  }

  /** Sees a session through to its end. */
  async #see({ id, followUp }: Task, run: Run, readiness: Readiness, away: Away): Running['ended'] {
    const { paths } = this.#parts;
    await away.listen(paths.data);
    const outcome = 'means' in readiness ? await run.work(readiness.means) : readiness.failure;
    if ('means' in readiness) await readiness.means.desktop.endCommands?.().catch(() => {});
    const staging = { paths, session: id, secrets: run.log.secrets, blocks: blocksOf(this.#parts.store, id) };
    const listing = filesChanged(staging, followUp);
    const hurries = outcome.status === 'stopped' && hasStagedFiles(staging);
    const limit = hurries ? [sleep(APPLYING_MS, undefined, { ref: false })] : [];
    const listed = await Promise.race([listing, ...limit]);
    if ('means' in readiness) await readiness.means.desktop.release().catch(() => {});
    if (listed) await tidyWorkFolder(paths, id).catch(() => {});
    await away.close();
    const ended = await run.conclude(outcome, ...(listed || [STILL_APPLYING]));
    const told: Promise<void> = away.told().then(() => void this.#telling.delete(told));
    this.#telling.add(told);
    this.#running.delete(id);
    if (!listed) listing.then(() => listChanges(this.#parts, id)).catch(() => {});
    return ended;
  }

  async #obeyStops(): Promise<void> {
    if (this.#running.size === 0) return;
    const sessions = await this.#parts.store.stopRequests().catch(() => []);
    for (const session of sessions) this.get(session)?.run.stop();
  }
}
