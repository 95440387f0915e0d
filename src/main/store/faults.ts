import { randomBytes } from 'node:crypto';
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../shared/problem.ts';
import { codeOf } from '../util/errors.ts';
import { SQLITE, sqliteCode } from '../util/sqlite.ts';
import { damageFailure, isDamage, markSuspect } from './open-database.ts';

/** Room that is given up when the disk fills, so that the last step and the pause can still be recorded. */
const RESERVE_FILE = 'reserve';
const RESERVE_BYTES = 4 << 20;

function isDiskFull(error: unknown): boolean {
  return sqliteCode(error) === SQLITE.FULL || ['ENOSPC', 'EDQUOT'].includes(codeOf(error) ?? '');
}

/** Whether the reserve is in place, after trying to make it if it is not. */
export function hasRoom(folder: string): boolean {
  const path = join(folder, RESERVE_FILE);
  if (existsSync(path)) return true;
  try {
    // Random, because zeros take no room on a file system that compresses.
    writeFileSync(path, randomBytes(RESERVE_BYTES), { mode: 0o600 });
    return true;
  } catch (error) {
    rmSync(path, { force: true });
    if (isDiskFull(error)) return false;
    throw error;
  }
}

/** Runs storage work, which must be safe to run twice, and explains what goes wrong with it. */
export function guarded<T>(folder: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const reserve = join(folder, RESERVE_FILE);
    if (!isDiskFull(error) || !existsSync(reserve)) throw explain(folder, error);
    rmSync(reserve, { force: true });
    return guarded(folder, work);
  }
}

function explain(folder: string, error: unknown): unknown {
  if (error instanceof Failure) return error;
  if (isDiskFull(error)) {
    return new Failure(`The disk that holds ${folder} is full.`, 'Free some space, then continue.');
  }
  if (isDamage(error)) {
    markSuspect(folder);
    return damageFailure(folder);
  }
  const code = sqliteCode(error);
  if (code === SQLITE.BUSY) {
    return new Failure(
      `Another program has kept the database in ${folder} locked for too long.`,
      'Close that program, and try again.',
    );
  }
  const unusable =
    [SQLITE.READONLY, SQLITE.IOERR, SQLITE.CANTOPEN].includes(code ?? 0) ||
    ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST', 'ENOENT', 'EIO'].includes(codeOf(error) ?? '');
  if (!unusable) return error;
  return new Failure(
    `Deskhand cannot use its data folder ${folder} (${messageOf(error)}).`,
    'Make it a folder that you can write to, on a disk with room, or set DESKHAND_HOME to another.',
  );
}
