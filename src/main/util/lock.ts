import { SQLITE, sqlite, sqliteCode } from './sqlite.ts';
import { sleep } from './waiting.ts';

export interface Lock {
  release(): void;
}

/**
 * Takes an exclusive lock on a file, or gives undefined when it is held, by this process too.
 * It blocks the thread for up to `blockMs` while waiting for the holder.
 * The kernel releases it when the holder dies. Node has no flock, so SQLite does the locking.
 */
export function tryLock(path: string, blockMs = 0): Lock | undefined {
  const database = new sqlite.DatabaseSync(path, { timeout: blockMs });
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN IMMEDIATE');
  } catch (error) {
    database.close();
    if (sqliteCode(error) === SQLITE.BUSY) return undefined;
    throw error;
  }
  return {
    release() {
      if (database.isOpen) database.close();
    },
  };
}

export async function waitForLock(path: string): Promise<Lock> {
  for (;;) {
    const lock = tryLock(path);
    if (lock) return lock;
    await sleep(20);
  }
}
