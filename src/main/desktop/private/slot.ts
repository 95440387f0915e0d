import type { PrivateDesktopSpec } from '../../../shared/tasks/desktops.ts';
import { checkWorkFolder } from '../../files/work/places.ts';
import { holdWorkFolder } from '../../files/work/tidy.ts';
import { realPath } from '../../util/folders.ts';
import type { Lock } from '../../util/lock.ts';
import { inTurn, unlessAborted } from '../../util/waiting.ts';
import { busy, type Home, type Homes, noteRemoval, removeHome, stillOpen } from './homes.ts';
import { checkSpec, type RunningDesktop, startDesktop, type Want } from './start-desktop.ts';

const WATCH_MS = 250;

/** Nothing of a desktop keeps the process alive, so this does until it is cleared. */
const stayAlive = (): NodeJS.Timeout => setInterval(() => {}, 2 ** 30);

interface SlotOptions {
  name: string | undefined;
  dataFolder: string;
  homes: Homes;
  idleMs: number;
  onChange(): void;
}

/** One named desktop, or one session's throwaway, whether open or closed. Its changes happen one at a time. */
export class Slot {
  readonly name: string | undefined;
  running: RunningDesktop | undefined;
  /** Set from the moment a task asks for the desktop until it lets go. */
  usedBy: string | undefined;
  /** How many live views show it. */
  viewers = 0;
  /** How many of those the person is typing or clicking in. */
  inputs = 0;
  lastActive = Date.now();
  /** The windows that kept it open when it was last to close. */
  unsaved: string[] | undefined;

  readonly #options: SlotOptions;
  readonly #inTurn = inTurn();
  #jobs = 0;
  #home: Home | undefined;
  #spec: PrivateDesktopSpec | undefined;
  #forPerson = false;
  #letGoOfFolder: (() => void) | undefined;
  #watch: NodeJS.Timeout | undefined;
  #starting = new AbortController();

  constructor(options: SlotOptions) {
    this.name = options.name;
    this.#options = options;
  }

  get isIdle(): boolean {
    return this.usedBy === undefined && this.#jobs === 0;
  }

  /** Opens the desktop, or arranges it as it is wanted. It is the caller's until `release`. */
  async take(
    want: Want & { workFolder: string },
    signal: AbortSignal,
  ): Promise<{ running: RunningDesktop; release(): void }> {
    signal.throwIfAborted();
    if (this.usedBy !== undefined) throw busy(this.name, 'another task');
    if (this.inputs > 0) throw busy(this.name, 'you');
    checkSpec(want.spec);
    let lock: Lock | undefined;
    let held = true;
    const alive = stayAlive();
    const release = (): void => {
      if (!held) return;
      held = false;
      clearInterval(alive);
      lock?.release();
      if (want.session !== undefined) this.usedBy = undefined;
      this.lastActive = Date.now();
      this.#options.onChange();
    };
    this.usedBy = want.session;
    try {
      const either = AbortSignal.any([signal, this.#starting.signal]);
      const opening = this.#run(() => {
        either.throwIfAborted();
        if (this.name !== undefined) lock = this.#options.homes.use(this.name);
        return this.#open(want, either);
      });
      const running = await unlessAborted(opening, signal);
      this.#forPerson = want.session === undefined;
      this.#options.onChange();
      return { running, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  /** Closes it unless it has unsaved work. Gives the titles of the windows that keep it open. */
  closeUnlessUnsaved(): Promise<string[]> {
    return this.#run(async () => {
      const unsaved = await this.#askToQuit();
      if (unsaved.length === 0) await this.#shut();
      return unsaved;
    });
  }

  /** Also cuts short a start that is under way. */
  close(reason: Error): Promise<void> {
    this.#starting.abort(reason);
    this.#starting = new AbortController();
    return this.#run(() => this.#shut());
  }

  /** Closes a named desktop and deletes its home. */
  remove(name: string): Promise<void> {
    if (this.usedBy !== undefined) return Promise.reject(busy(name, 'a task'));
    return this.#run(async () => {
      const lock = this.#options.homes.use(name);
      try {
        await this.#stop();
        this.#home ??= await this.#options.homes.named(name, this.#starting.signal);
        noteRemoval(this.#options.dataFolder, name);
        await removeHome(this.#home.path);
      } finally {
        await this.#shut();
        lock.release();
      }
    });
  }

  #run<T>(job: () => Promise<T>): Promise<T> {
    this.#jobs++;
    const alive = stayAlive();
    return this.#inTurn(job).finally(() => {
      this.#jobs--;
      clearInterval(alive);
    });
  }

  async #open(given: Want & { workFolder: string }, signal: AbortSignal): Promise<RunningDesktop> {
    const { spec, session } = given;
    const { homes, dataFolder } = this.#options;
    const letGo = session === undefined ? undefined : holdWorkFolder(dataFolder, session);
    const letGoOfLast = this.#letGoOfFolder;
    this.#letGoOfFolder = letGo;
    try {
      const want = { ...given, workFolder: checkWorkFolder(given.workFolder, dataFolder) };
      const last = this.running;
      this.#spec = spec;
      this.unsaved = undefined;
      await last?.host.endCommands?.().catch(() => {});
      if (last?.canServe(want)) return await last.serve(want, signal).then(() => last);
      const unsaved = await this.#askToQuit();
      if (unsaved.length > 0) throw stillOpen(this.name, unsaved);
      await this.#stop();
      this.#home ??= this.name === undefined ? homes.throwaway() : await homes.named(this.name, signal);
      const plan = { ...want, home: realPath(this.#home.path), dataFolder: realPath(dataFolder) };
      const running = await startDesktop(plan, signal);
      this.running = running;
      if (running.host.sandbox) running.host.sandbox.gate.isPersons = () => this.inputs > 0;
      this.#watch = setInterval(() => this.#closeIfUnneeded(), WATCH_MS).unref();
      running.host.gone.addEventListener('abort', () => {
        void this.#run(async () => (this.running === running ? this.#shut() : undefined));
      });
      return running;
    } catch (error) {
      if (!this.running) await this.#shut();
      throw error;
    } finally {
      letGoOfLast?.();
    }
  }

  #closeIfUnneeded(): void {
    if (!this.isIdle) return;
    if (this.viewers > 0) this.lastActive = Date.now();
    const { running } = this;
    const spec = this.#spec;
    // Only a person who opened it and is still looking, perhaps logging in, keeps it from another process.
    if (!(this.#forPerson && this.viewers > 0) && this.#home?.isWanted())
      void this.closeUnlessUnsaved().then((unsaved) => unsaved.length > 0 && this.#home?.refuse(unsaved));
    else if (Date.now() - this.lastActive >= this.#options.idleMs) void this.closeUnlessUnsaved();
    else if (spec && running?.needsServing())
      void this.#run(() =>
        this.name === undefined ? this.#shut() : running.serve({ spec }, this.#starting.signal),
      ).catch(() => {});
  }

  async #askToQuit(): Promise<string[]> {
    const unsaved = (this.name !== undefined && (await this.running?.askToQuit())) || [];
    if (unsaved.length === 0) return unsaved;
    this.unsaved = unsaved;
    this.lastActive = Date.now();
    this.#options.onChange();
    return unsaved;
  }

  async #stop(): Promise<void> {
    const { running } = this;
    if (!running) return;
    clearInterval(this.#watch);
    this.running = undefined;
    this.unsaved = undefined;
    this.#options.onChange();
    await running.close();
  }

  async #shut(): Promise<void> {
    await this.#stop();
    await this.#home?.release();
    this.#home = undefined;
    this.#letGoOfFolder?.();
    this.#letGoOfFolder = undefined;
    this.#options.onChange();
  }
}
