import { closeSync, type FSWatcher, openSync, utimesSync, watch } from 'node:fs';
import { join } from 'node:path';

/** `changed` rings after any new event, and `stop` after a request to stop. */
export type Bell = 'changed' | 'stop';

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
  let watcher: FSWatcher | undefined;
  let timer: NodeJS.Timeout | undefined;
  // The system allows only so many watches.
  const poll = (): void => {
    timer ??= setInterval(listener, POLL_MS).unref();
  };
  try {
    closeSync(openSync(bellPath(folder, bell), 'a', 0o600));
    watcher = watch(bellPath(folder, bell), { persistent: false }, listener).on('error', poll);
  } catch {
    poll();
  }
  return () => {
    watcher?.close();
    clearInterval(timer);
  };
}
