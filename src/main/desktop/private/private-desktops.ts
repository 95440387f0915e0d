import { randomUUID } from 'node:crypto';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import { DesktopName, knownName, type PrivateDesktopSpec } from '../../../shared/tasks/desktops.ts';
import type { Staging } from '../../files/staging/settle.ts';
import type { DisplayAddress } from '../../screen/x11/address.ts';
import type { DesktopHost, FindBlocked } from '../desktop.ts';
import { Homes } from './homes.ts';
import { Slot } from './slot.ts';

export { findApps } from '../../sandbox/apps.ts';
export { checkSandbox } from '../../sandbox/sandbox-check.ts';

const IDLE_MS = 15 * 60_000;
/** Each may hold a browser, so a long queue of tasks must not leave one apiece. */
const MOST_IDLE_THROWAWAYS = 3;

export interface PrivateDesktopInfo {
  key: string;
  /** A throwaway has none. */
  name?: string;
  /** Whether this process has it open. */
  open: boolean;
  /** The session whose task is using it now. */
  usedBy?: string;
  /** Set while it is open. It changes when the desktop restarts. */
  address?: DisplayAddress;
  /** The windows that kept it open when it was last to close. */
  unsaved?: string[];
}

export interface PrivateDesktops {
  /** Rejects with DesktopBusy when another task or process has the desktop. */
  acquire(
    spec: PrivateDesktopSpec,
    task: { session: string; workFolder: string; staging?: Staging; findBlocked?: FindBlocked },
    signal: AbortSignal,
  ): Promise<DesktopHost>;
  /** Opens a desktop with no task, as for logging in. It is idle from the start, so a task may take it. */
  openForPerson(
    spec: PrivateDesktopSpec,
    workFolder: string,
    signal: AbortSignal,
  ): Promise<PrivateDesktopInfo & { address: DisplayAddress }>;
  /** The same, with the name spelled as that of the desktop that it means. */
  resolve<Spec extends PrivateDesktopSpec>(spec: Spec): Spec;
  /** The named desktops on disk, then the open throwaways. */
  list(): PrivateDesktopInfo[];
  /** Gives a function that stops the calls. */
  onChange(listener: () => void): () => void;
  /** The desktop does not close for being idle until the function that this gives is called. */
  keepAwake(key: string): () => void;
  /** No task gets the desktop until the function that this gives is called. */
  holdForPerson(key: string): () => void;
  /** Asks its programs to quit, and closes it if they do. Gives the titles of the windows that keep it open. */
  closeUnlessUnsaved(key: string): Promise<string[]>;
  /** Unsaved work is lost. A task that is using the desktop sees it go. */
  close(key: string): Promise<void>;
  /** Deletes a named desktop's home, logins and all. Rejects with DesktopBusy while a task uses it. */
  remove(name: string): Promise<void>;
  closeAll(): Promise<void>;
}

/** Readies a desktop that is opened with no task, as a task's tools would. */
export type Prepare = (
  desktop: Omit<DesktopHost, 'release'> & { spec: PrivateDesktopSpec },
) => Promise<unknown>;

export function desktopKey(spec: Pick<PrivateDesktopSpec, 'name' | 'sharedWith'>, session: string): string {
  return spec.name === undefined
    ? `throwaway:${spec.sharedWith ?? session}`
    : `named:${spec.name.normalize()}`;
}

export function createPrivateDesktops({
  dataFolder,
  idleMs = IDLE_MS,
  prepare,
}: {
  dataFolder: string;
  idleMs?: number;
  prepare?: Prepare;
}): PrivateDesktops {
  const homes = new Homes(dataFolder);
  const slots = new Map<string, Slot>();
  const listeners = new Set<() => void>();
  const swept = homes.sweep().catch(() => {});
  const closed = (): Failure =>
    new Failure('The private desktop was closed.', 'Resume the task to open it again.');

  function changed(): void {
    // A command that ends without `closeAll` still closes its desktops gently.
    process.off('beforeExit', closeAll);
    if ([...slots.values()].some(({ running }) => running)) process.once('beforeExit', closeAll);
    for (const listener of listeners) queueMicrotask(listener);
  }

  function slotFor(key: string, given: string | undefined): Slot {
    const name =
      given === undefined ? undefined : parseOrFail(DesktopName, given.normalize(), 'The desktop’s name');
    for (const [other, slot] of slots)
      if (slot.isIdle && !slot.running && slot.viewers === 0) slots.delete(other);
    const slot = slots.get(key) ?? new Slot({ name, dataFolder, homes, idleMs, onChange: changed });
    slots.set(key, slot);
    return slot;
  }

  function closeSpareThrowaways(): void {
    const idle = [...slots.values()].filter(
      (slot) => slot.name === undefined && slot.running && slot.isIdle && slot.viewers === 0,
    );
    idle.sort((a, b) => b.lastActive - a.lastActive);
    for (const slot of idle.slice(MOST_IDLE_THROWAWAYS)) void slot.close(closed());
  }

  function describe(key: string, name: string | undefined): PrivateDesktopInfo {
    const slot = slots.get(key);
    const { running, usedBy, unsaved } = slot ?? {};
    return { key, name, open: !!running, usedBy, address: running?.host.address, unsaved };
  }

  function resolve<Spec extends PrivateDesktopSpec>(spec: Spec): Spec {
    if (spec.name === undefined) return spec;
    const names = [...homes.names(), ...[...slots.values()].flatMap(({ name }) => name ?? [])];
    return { ...spec, name: knownName(spec.name, names) ?? spec.name.normalize() };
  }

  function count(key: string, what: 'viewers' | 'inputs'): () => void {
    let slot = slots.get(key);
    if (slot) slot[what]++;
    return () => {
      if (slot) slot[what]--;
      slot = undefined;
    };
  }

  async function closeAll(): Promise<void> {
    await Promise.all([swept, ...[...slots.values()].map((slot) => slot.close(closed()))]);
  }

  return {
    resolve,
    async acquire(given, task, signal) {
      const spec = resolve(given);
      const slot = slotFor(desktopKey(spec, task.session), spec.name);
      const { running, release } = await slot.take({ spec, ...task }, signal);
      return {
        ...running.host,
        async release() {
          release();
          closeSpareThrowaways();
        },
      };
    },
    async openForPerson(given, workFolder, signal) {
      const spec = resolve(given);
      const key = desktopKey(spec, randomUUID());
      const slot = slotFor(key, spec.name);
      const { running, release } = await slot.take({ spec, workFolder }, signal);
      await Promise.resolve(prepare?.({ ...running.host, spec })).finally(release);
      return { ...describe(key, slot.name), address: running.host.address };
    },
    list() {
      const names = homes.names().sort((a, b) => a.localeCompare(b));
      const throwaways = [...slots].filter(([, slot]) => slot.name === undefined && slot.running);
      return [
        ...names.map((name) => describe(desktopKey({ name }, ''), name)),
        ...throwaways.map(([key]) => describe(key, undefined)),
      ];
    },
    onChange(listener) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
    keepAwake: (key) => count(key, 'viewers'),
    holdForPerson(key) {
      const slot = slots.get(key);
      let leave: (() => Promise<unknown>) | undefined;
      // During a task, the session notes a take-over itself. The task may end under the person's hands.
      const visit = (): void => {
        if (slot?.isIdle && listeners.has(visit)) leave ??= slot.running?.host.stage?.visit();
      };
      listeners.add(visit);
      visit();
      // They may be about to save it.
      if (slot) slot.unsaved = undefined;
      const letGo = count(key, 'inputs');
      return () => {
        listeners.delete(visit);
        leave?.().catch(() => {});
        letGo();
      };
    },
    closeUnlessUnsaved: async (key) => slots.get(key)?.closeUnlessUnsaved() ?? [],
    close: async (key) => slots.get(key)?.close(closed()),
    remove: async (name) => slotFor(desktopKey({ name }, ''), name).remove(name.normalize()),
    closeAll,
  };
}
