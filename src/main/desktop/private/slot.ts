import { isDeepStrictEqual } from 'node:util';
import type { PrivateDesktopSpec } from '../../../shared/tasks/desktops.ts';
import type { Staging } from '../../files/staging/settle.ts';
import { checkWorkFolder } from '../../files/work/places.ts';
import { holdWorkFolder } from '../../files/work/tidy.ts';
import { statSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import type { Lock } from '../../util/lock.ts';
import { inTurn, unlessAborted } from '../../util/waiting.ts';
import { busy, type Home, type Homes, removeHome } from './homes.ts';
import { stageFolders } from './staged-folders.ts';
import { checkSpec, type RunningDesktop, startDesktop } from './start-desktop.ts';

const WATCH_MS = 250;

interface SlotOptions {
  name: string | undefined;
  dataFolder: string;
  homes: Homes;
  idleMs: number;
  onChange(): void;
}

/** Who a desktop is for: a session's task, or the person when there is no session. */
export interface Want {
  spec: PrivateDesktopSpec;
  workFolder: string;
  session?: string;
  staging?: Staging;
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

  readonly #options: SlotOptions;
  readonly #inTurn = inTurn();
  #jobs = 0;
  #home: Home | undefined;
  #startedWith: unknown;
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

  /** Opens the desktop, or restarts it if it differs from what is wanted. It is the caller's until `release`. */
  async take(want: Want, signal: AbortSignal): Promise<{ running: RunningDesktop; release(): void }> {
    signal.throwIfAborted();
    if (this.usedBy !== undefined) throw busy(this.name, 'another task');
    if (this.inputs > 0) throw busy(this.name, 'you');
    checkSpec(want.spec);
    let lock: Lock | undefined;
    let held = true;
    // Nothing of a desktop keeps the process alive, so this does while the desktop is in use.
    const alive = setInterval(() => {}, 2 ** 30);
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
        await removeHome(this.#home.path);
      } finally {
        await this.#shut();
        lock.release();
      }
    });
  }

  #run<T>(job: () => Promise<T>): Promise<T> {
    this.#jobs++;
    return this.#inTurn(job).finally(() => this.#jobs--);
  }

  async #open(
    { spec, session, staging, workFolder: given }: Want,
    signal: AbortSignal,
  ): Promise<RunningDesktop> {
    const { homes, dataFolder } = this.#options;
    const letGo = session === undefined ? undefined : holdWorkFolder(dataFolder, session);
    const letGoOfLast = this.#letGoOfFolder;
    this.#letGoOfFolder = letGo;
    try {
      const workFolder = checkWorkFolder(given, dataFolder);
      const staged = spec.sandbox && !!staging;
      // A folder that was deleted and made again is another folder, though its path is the same.
      const wanted = [spec.sandbox, spec.network, workFolder, statSync(workFolder).ino, staged && session];
      if (this.running && !this.running.host.gone.aborted && isDeepStrictEqual(wanted, this.#startedWith)) {
        const { running } = this;
        if (await (running.folders?.resume() ?? true)) return running;
      }
      await this.#stop();
      this.#home ??= this.name === undefined ? homes.throwaway() : await homes.named(this.name, signal);
      const plan = { spec, workFolder, home: realPath(this.#home.path), dataFolder: realPath(dataFolder) };
      const folders = staged ? await stageFolders(staging, this.name, signal) : undefined;
      const running = await startDesktop({ ...plan, folders }, signal).catch(async (error: unknown) => {
        await folders?.close();
        throw error;
      });
      this.running = running;
      if (running.host.sandbox) running.host.sandbox.gate.isPersons = () => this.inputs > 0;
      this.#startedWith = wanted;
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
    // Only a person who opened it and is still looking, perhaps logging in, keeps it from another process.
    const mustYield =
      !(this.#forPerson && this.viewers > 0) && (this.#home?.isWanted() || this.running?.folders?.isWanted());
    if (mustYield || Date.now() - this.lastActive >= this.#options.idleMs) void this.#run(() => this.#shut());
  }

  async #stop(): Promise<void> {
    const { running } = this;
    if (!running) return;
    clearInterval(this.#watch);
    this.running = undefined;
    this.#options.onChange();
    await running.close();
    await running.folders?.close();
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
