import type { Area } from '../work/records.ts';
import { type Entry, lookUpIn, readHead } from '../work/tree.ts';

/** SQLite and DuckDB keep part of a database in files that are named after it. */
const BESIDE = /^(.*[^/])(-wal|\.wal|-shm|-journal)$/s;
const SQLITE = 'SQLite format 3';

export interface Database {
  path: string;
  /** As it is in the real folder. */
  entry: Entry;
  /** The file beside it is its log, whose changes take effect when the database is next opened. */
  isLog: boolean;
}

/** For each of the paths that is part of a database in the real folder, that database. */
export async function databasesOf(area: Area, paths: string[]): Promise<Map<string, Database>> {
  const lookUp = lookUpIn(area.root);
  const found = new Map<string, Database>();
  for (const beside of paths) {
    const [, path, ending = ''] = BESIDE.exec(beside) ?? [];
    const entry = path === undefined ? undefined : await lookUp(path);
    if (path === undefined || entry?.kind !== 'file') continue;
    // People end names so too.
    if (
      ending === '-journal' &&
      `${await readHead(area.root, path, SQLITE.length).catch(() => '')}` !== SQLITE
    )
      continue;
    found.set(beside, { path, entry, isLog: ending.endsWith('wal') });
  }
  return found;
}
