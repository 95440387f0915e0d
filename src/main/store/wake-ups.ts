import {
  closeSync,
  type FSWatcher,
  openSync,
  type Stats,
  unwatchFile,
  utimesSync,
  watch,
  watchFile,
} from 'node:fs';
import { join } from 'node:path';

/**
 * `changed` comes after any new event, `stop` after a request to stop, `halt` before one to stop everything, and
 * `loss` after a loss was found or acknowledged.
 */
export type WakeUp = 'changed' | 'stop' | 'halt' | 'loss';

const POLL_MS = 100;

/** A wake-up is an empty file whose time is touched after a commit, which wakes every process that watches it. */
function pathOf(folder: string, wakeUp: WakeUp): string {
  return join(folder, `${wakeUp}.wake`);
}

export function wake(folder: string, wakeUp: WakeUp): void {
  const now = new Date();
  try {
    utimesSync(pathOf(folder, wakeUp), now, now);
  } catch {
    // With no file, nobody is listening.
  }
}

export function listen(folder: string, wakeUp: WakeUp, listener: () => void): () => void {
  const path = pathOf(folder, wakeUp);
  const heard = (): void => listener();
  let watcher: FSWatcher | undefined;
  // The system allows only so many watches.
  const poll = (): void => void watchFile(path, { interval: POLL_MS, persistent: false }, polled);
  const polled = ({ mtimeMs }: Stats): void => void (mtimeMs > 0 && heard());
  try {
    closeSync(openSync(path, 'a', 0o600));
    watcher = watch(path, { persistent: false }, heard).on('error', poll);
  } catch {
    poll();
  }
  return () => {
    watcher?.close();
    unwatchFile(path, polled);
  };
}
