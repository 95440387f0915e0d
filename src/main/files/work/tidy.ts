import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { existsSync, mkdirSync, readdirSync, rmdirSync, rmSync } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { tryLock } from '../../util/lock.ts';
import { readRecord, recordFolder, type WorkRecord } from './records.ts';

const HOLD = 'hold-';

/** Makes a default folder again if it has gone. Another task may have put a link in a folder's place. */
export function reopen({ folder, chosen }: WorkRecord, remake = !chosen): void {
  if (remake && !existsSync(folder)) mkdirSync(folder, { recursive: true });
  if (realPath(folder) !== folder) {
    throw new Failure(
      `The work folder ${folder} now leads to ${realPath(folder)}.`,
      'Put the folder back, or start a new task.',
    );
  }
}

/**
 * Keeps a session's default folder in place, though empty, until the function that this gives is called. An
 * open desktop has the folder mounted, and would have to restart for a follow-up if it were made anew.
 */
export function holdWorkFolder(dataFolder: string, session: string): () => void {
  const record = readRecord(dataFolder, session);
  if (record) reopen(record);
  if (!record || record.chosen) return () => {};
  const lock = tryLock(join(recordFolder(dataFolder, session), HOLD + randomUUID()));
  return () => {
    lock?.release();
    removeIfUnused(dataFolder, session);
  };
}

/** Removes a session's default folder if it is empty and no desktop holds it. */
export function removeIfUnused(dataFolder: string, session: string, { evenIfHeld = false } = {}): void {
  const records = recordFolder(dataFolder, session);
  try {
    const record = readRecord(dataFolder, session);
    if (!record || record.chosen) return;
    for (const name of readdirSync(records).filter((name) => !evenIfHeld && name.startsWith(HOLD))) {
      const lock = tryLock(join(records, name));
      if (!lock) return;
      rmSync(join(records, name));
      lock.release();
    }
    rmdirSync(record.folder);
  } catch {
    // It has something in it, or has gone already.
  }
}
