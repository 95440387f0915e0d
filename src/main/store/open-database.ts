import { existsSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { Failure } from '../../shared/problem.ts';
import { SQLITE, sqlite, sqliteCode } from '../util/sqlite.ts';
import { DamagedFile, PAGE_BYTES } from './damaged-file.ts';
import { Damage, Database } from './database.ts';
import { addStepFacts } from './format-1-steps.ts';
import { recordLoss } from './loss-records.ts';
import { MIGRATIONS, type Migration } from './migrations.ts';
import { salvage } from './salvage.ts';
import { wake } from './wake-ups.ts';

export const DATABASE_FILE = 'deskhand.db';
/** Present from when damage is met in use until the database has been rebuilt. */
const SUSPECT_FILE = 'check-database';
const USED_FILE = 'has-database';
/** A folder with any of these has had a database. Format 1 wrote no mark, but left the last two. */
const SIGNS_OF_USE = [USED_FILE, DATABASE_FILE, `${DATABASE_FILE}-wal`, 'blobs', 'stop.bell'];
const BUSY_TIMEOUT_MS = 30_000;

/** A SyntaxError comes from stored JSON that is no longer JSON. */
export function isDamage(error: unknown): boolean {
  const code = sqliteCode(error);
  return (
    code === SQLITE.CORRUPT ||
    code === SQLITE.NOTADB ||
    error instanceof Damage ||
    error instanceof SyntaxError
  );
}

export function markSuspect(folder: string): void {
  writeFileSync(join(folder, SUSPECT_FILE), '', { mode: 0o600 });
}

export function damageFailure(folder: string): Failure {
  return new Failure(
    `The database in ${folder} is damaged.`,
    'Close every Deskhand window and command, then start again: it will be rebuilt from all that can be read.',
  );
}

export interface OpenOptions {
  /** Whether another process has the data open, in which case the file cannot be replaced. */
  inUse(): boolean;
  migrations?: readonly Migration[];
}

/** The caller keeps other processes from opening the same folder meanwhile. */
export function openDatabase(folder: string, { inUse, migrations = MIGRATIONS }: OpenOptions): Database {
  const has = (name: string): boolean => existsSync(join(folder, name));
  if (!SIGNS_OF_USE.some(has)) renameSync(draft(folder, migrations), join(folder, DATABASE_FILE));
  if (!has(USED_FILE)) writeFileSync(join(folder, USED_FILE), '', { mode: 0o600 });
  try {
    if (looksSound(folder, migrations.length) && !has(SUSPECT_FILE)) return connect(folder, migrations);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  if (inUse()) throw damageFailure(folder);
  rebuild(folder, migrations);
  return connect(folder, migrations);
}

function connect(folder: string, migrations: readonly Migration[]): Database {
  const connection = new sqlite.DatabaseSync(join(folder, DATABASE_FILE), { timeout: BUSY_TIMEOUT_MS });
  try {
    connection.exec(`
      PRAGMA journal_mode = WAL;
      PRAGMA synchronous = FULL;
      PRAGMA secure_delete = ON;
      PRAGMA journal_size_limit = 16777216`);
    const database = new Database(connection);
    migrate(database, folder, migrations);
    return database;
  } catch (error) {
    connection.close();
    throw error;
  }
}

/** Makes a database under another name, so that a crash never leaves half of one in use. Gives its path. */
function draft(
  folder: string,
  migrations: readonly Migration[],
  fill?: (database: Database) => void,
): string {
  const path = join(folder, `${DATABASE_FILE}.partial`);
  // SQLite gives its journal the mode of the database.
  writeFileSync(path, '', { mode: 0o600 });
  const connection = new sqlite.DatabaseSync(path, { enableForeignKeyConstraints: false });
  try {
    connection.exec(
      'PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON',
    );
    const database = new Database(connection);
    database.transaction(() => {
      migrate(database, folder, migrations);
      fill?.(database);
    });
    return path;
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  } finally {
    connection.close();
  }
}

function rebuild(folder: string, migrations: readonly Migration[]): void {
  const path = join(folder, DATABASE_FILE);
  const aside = stampedPath(folder, 'damaged');
  const file = new DamagedFile(path);
  try {
    const rebuilt = draft(folder, migrations, (database) => {
      const losses = salvage(file, database, folder);
      // The rows came in after the migrations, and may be of format 1.
      addStepFacts(database);
      recordLoss(database, { type: 'database', keptAs: existsSync(path) ? aside : undefined });
      for (const loss of losses) recordLoss(database, loss);
    });
    // The log goes last: after a crash in between, a database without its log would pass for a whole one.
    for (const suffix of ['', '-shm', '-wal']) {
      if (existsSync(path + suffix)) renameSync(path + suffix, aside + suffix);
    }
    renameSync(rebuilt, path);
  } finally {
    file.close();
  }
  rmSync(join(folder, SUSPECT_FILE), { force: true });
  wake(folder, 'loss');
}

function versionOf(connection: DatabaseSync): number {
  return Number(connection.prepare('PRAGMA user_version').get()?.user_version);
}

/** Looks without writing, so that data from a newer release, or damaged data, stays as it is. */
function looksSound(folder: string, newest: number): boolean {
  const path = join(folder, DATABASE_FILE);
  const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
  // SQLite would take such a file for a new one, and delete its log.
  if (size < PAGE_BYTES) return false;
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
    return version > 0 && size % PAGE_BYTES === 0;
  } finally {
    connection.close();
  }
}

function stampedPath(folder: string, label: string): string {
  return join(folder, `deskhand.${label}-${new Date().toISOString().replace(/[-:.]/g, '')}.db`);
}

function migrate(database: Database, folder: string, migrations: readonly Migration[]): void {
  const version = versionOf(database.connection);
  if (version === migrations.length) return;
  if (version > 0) {
    const backup = stampedPath(folder, `backup-v${version}`);
    writeFileSync(backup, '', { mode: 0o600, flag: 'wx' });
    try {
      database.run('VACUUM INTO ?', backup);
    } catch (error) {
      rmSync(backup);
      throw error;
    }
  }
  database.transaction(() => {
    for (const migration of migrations.slice(version)) {
      if (typeof migration === 'string') database.connection.exec(migration);
      else migration(database);
    }
    database.connection.exec(`PRAGMA user_version = ${migrations.length}`);
  });
}
