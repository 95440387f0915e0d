import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { DesktopName } from '../../../shared/tasks/desktops.ts';
import { unsavedWords } from '../../../shared/wording/desktops.ts';
import { shelfOf } from '../../sandbox/shelf.ts';
import { DesktopBusy } from '../../util/desktop-busy.ts';
import { removeTree } from '../../util/folders.ts';
import { type Lock, tryLock } from '../../util/lock.ts';
import { sleep } from '../../util/waiting.ts';

/** Long enough for another process to notice, and for its browsers to quit. */
const HANDOVER_MS = 15_000;
const ASK_MS = 100;
const FRESH_MS = 2000;

/** A home folder that this process owns until it lets go. */
export interface Home {
  path: string;
  /** Whether another process is waiting for it. */
  isWanted(): boolean;
  /** Tells that process of the windows that keep the desktop open. */
  refuse(unsaved: string[]): void;
  release(): Promise<void>;
}

export function busy(name: string | undefined, by: string): DesktopBusy {
  const desktop = name === undefined ? 'The private desktop' : `The private desktop “${name}”`;
  return new DesktopBusy(
    `${desktop} is in use by ${by}.`,
    'Wait until it is free, or choose another desktop.',
  );
}

export function stillOpen(name: string | undefined, unsaved: string[]): Failure {
  return new Failure(
    `The private desktop “${name}” has to close for this task. ${unsavedWords(unsaved)}`,
    'Save the work, or close the desktop under Desktops. Then resume the task.',
  );
}

/** The work folder of a named desktop that the person opens with no task. */
export const personsFolder = (work: string, name: string): string => join(work, `desktop-${name}`);

const removalNote = (dataFolder: string, name: string): string =>
  join(dataFolder, 'desktops', 'locks', `${name}.removed`);

/** When a desktop of this name was last removed. The sessions from before then were another desktop's. */
export function removedAt(dataFolder: string, name: string): number {
  const note = removalNote(dataFolder, name);
  return existsSync(note) ? Number(readFileSync(note, 'utf8')) : 0;
}

export function noteRemoval(dataFolder: string, name: string): void {
  writeFileSync(removalNote(dataFolder, name), `${Date.now()}`);
}

/** The desktops' home folders and their locks, under `desktops/` in the data folder. */
export class Homes {
  readonly #root: string;

  constructor(dataFolder: string) {
    this.#root = join(dataFolder, 'desktops');
  }

  #path(folder: 'named' | 'throwaway' | 'locks', name: string): string {
    mkdirSync(join(this.#root, folder), { recursive: true, mode: 0o700 });
    return join(this.#root, folder, name);
  }

  #list(folder: 'named' | 'throwaway'): string[] {
    return existsSync(join(this.#root, folder)) ? readdirSync(join(this.#root, folder)) : [];
  }

  names(): string[] {
    return this.#list('named').filter((name) => DesktopName.safeParse(name).success);
  }

  /** Held while a task uses a named desktop, so that other processes can tell busy from idle at once. */
  use(name: string): Lock {
    const lock = tryLock(this.#path('locks', `${name}.use`));
    if (!lock) throw busy(name, 'another Deskhand process');
    return lock;
  }

  /** The caller holds `use`. A process that has the desktop open and idle is asked to close it. */
  async named(name: string, signal: AbortSignal): Promise<Home> {
    const wanted = this.#path('locks', `${name}.wanted`);
    const refusal = this.#path('locks', `${name}.refused`);
    rmSync(refusal, { force: true });
    const deadline = Date.now() + HANDOVER_MS;
    const take = (): Lock | undefined => tryLock(this.#path('locks', `${name}.open`));
    const path = this.#path('named', name);
    let lock = take();
    try {
      for (; !lock; lock = take()) {
        if (Date.now() > deadline) throw busy(name, 'another Deskhand process');
        const unsaved = existsSync(refusal) && readFileSync(refusal, 'utf8');
        if (unsaved) throw stillOpen(name, unsaved.split('\n'));
        writeFileSync(wanted, `${process.pid}`);
        await sleep(ASK_MS, signal);
      }
    } finally {
      rmSync(wanted, { force: true });
    }
    const { release } = lock;
    makeHome(path, lock);
    return {
      path,
      isWanted: () => Date.now() - (statSync(wanted, { throwIfNoEntry: false })?.mtimeMs ?? 0) < FRESH_MS,
      refuse(unsaved) {
        writeFileSync(refusal, unsaved.join('\n'));
        rmSync(wanted, { force: true });
      },
      release: async () => release(),
    };
  }

  throwaway(): Home {
    const id = randomUUID();
    // Locked before it exists, so that no sweep takes it for a leftover.
    const lock = tryLock(this.#path('locks', id));
    if (!lock) throw busy(undefined, 'another Deskhand process');
    const path = this.#path('throwaway', id);
    makeHome(path, lock);
    return { path, isWanted: () => false, refuse() {}, release: () => this.#discard(id, lock) };
  }

  /** Removes the homes of throwaways whose process has died. */
  async sweep(): Promise<void> {
    for (const id of this.#list('throwaway')) {
      const lock = tryLock(this.#path('locks', id));
      if (lock) await this.#discard(id, lock);
    }
  }

  async #discard(id: string, lock: Lock): Promise<void> {
    // What cannot be removed now is left to a later sweep.
    await removeHome(join(this.#root, 'throwaway', id)).catch(() => {});
    rmSync(join(this.#root, 'locks', id), { force: true });
    lock.release();
  }
}

/** With the programs that were added to its desktop. */
export async function removeHome(path: string): Promise<void> {
  await removeTree(shelfOf(path));
  await removeTree(path);
}

function makeHome(path: string, lock: Lock): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    lock.release();
    throw error;
  }
}
