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

/** `changed` rings after any new event, `stop` after a request to stop, and `halt` before one to stop everything. */
export type Bell = 'changed' | 'stop' | 'halt';

const POLL_MS = 100;

/** A bell is an empty file whose time is touched after a commit, which wakes every process that watches it. */
function bellPath(folder: string, bell: Bell): string {
  return join(folder, `${bell}.bell`);
}

export function ring(folder: string, bell: Bell): void {
  const now = new Date();
  try {
    utimesSync(bellPath(folder, bell), now, now);
  } catch {
    // With no file, nobody is listening.
  }
}

export function listen(folder: string, bell: Bell, listener: () => void): () => void {
  const path = bellPath(folder, bell);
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
