import { closeSync, existsSync, openSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { Failure } from '../../shared/problem.ts';
import { SQLITE, sqlite, sqliteCode } from '../util/sqlite.ts';
import { Database } from './database.ts';
import { MIGRATIONS } from './migrations.ts';

export const DATABASE_FILE = 'deskhand.db';
/** Present when damage was met in use. The next start then checks the whole file, which is slow. */
const SUSPECT_FILE = 'check-database';
const BUSY_TIMEOUT_MS = 30_000;

export function isDamage(error: unknown): boolean {
  const code = sqliteCode(error);
  return code === SQLITE.CORRUPT || code === SQLITE.NOTADB;
}

export function markSuspect(folder: string): void {
  writeFileSync(join(folder, SUSPECT_FILE), '', { mode: 0o600 });
}

export interface OpenOptions {
  /** Whether another process has the data open, in which case the file cannot be moved. */
  inUse(): boolean;
  migrations?: readonly string[];
}

/** The caller keeps other processes from opening the same folder meanwhile. */
export function openDatabase(
  folder: string,
  { inUse, migrations = MIGRATIONS }: OpenOptions,
): { database: Database; notice?: string } {
  const path = join(folder, DATABASE_FILE);
  let notice: string | undefined;
  if (!isSound(folder, migrations.length)) {
    if (inUse()) {
      throw new Failure(
        `The database ${path} is damaged.`,
        'Close every Deskhand window and command, then start again: the file will be set aside.',
      );
    }
    const aside = setAside(folder);
    notice = `The database was damaged, so Deskhand started a new one, without your sessions, settings, rules, routines and schedules. The old one is kept, unchanged, as ${aside}.`;
  }
  rmSync(join(folder, SUSPECT_FILE), { force: true });
  // SQLite gives its journal the mode of the database.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  const connection = new sqlite.DatabaseSync(path, { timeout: BUSY_TIMEOUT_MS });
  try {
    connection.exec(`
      PRAGMA auto_vacuum = INCREMENTAL;
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON;
      PRAGMA journal_size_limit = 16777216`);
    const database = new Database(connection);
    migrate(database, folder, migrations);
    return { database, notice };
  } catch (error) {
    connection.close();
    throw error;
  }
}

function versionOf(connection: DatabaseSync): number {
  return Number(connection.prepare('PRAGMA user_version').get()?.user_version);
}

/** Looks without writing, so that data from a newer release, or damaged data, stays as it is. */
function isSound(folder: string, newest: number): boolean {
  const path = join(folder, DATABASE_FILE);
  if (!statSync(path, { throwIfNoEntry: false })?.size) return true;
  const connection = new sqlite.DatabaseSync(path, { readOnly: true, timeout: BUSY_TIMEOUT_MS });
  try {
    const version = versionOf(connection);
    if (version > newest) {
      throw new Failure(
        `The data in ${folder} was written by a newer Deskhand (format ${version}; this one reads up to ${newest}), and has not been touched.`,
        'Install the newer release, or set DESKHAND_HOME to another folder.',
      );
    }
    connection.prepare('SELECT count(*) FROM sqlite_schema').get();
    if (!existsSync(join(folder, SUSPECT_FILE))) return true;
    return connection.prepare('PRAGMA integrity_check(1)').get()?.integrity_check === 'ok';
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    connection.close();
  }
}

function stampedPath(folder: string, label: string): string {
  return join(folder, `deskhand.${label}-${new Date().toISOString().replace(/[-:.]/g, '')}.db`);
}

function setAside(folder: string): string {
  const path = join(folder, DATABASE_FILE);
  const aside = stampedPath(folder, 'damaged');
  for (const suffix of ['-wal', '-shm', '']) {
    if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
  }
  return aside;
}

function migrate(database: Database, folder: string, migrations: readonly string[]): void {
  const version = versionOf(database.connection);
  if (version === migrations.length) return;
  if (version > 0) {
    const backup = stampedPath(folder, `backup-v${version}`);
    writeFileSync(backup, '', { mode: 0o600, flag: 'wx' });
    database.run('VACUUM INTO ?', backup);
  }
  database.transaction(() => {
    for (const migration of migrations.slice(version)) database.connection.exec(migration);
    database.connection.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
