import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import type { Loss } from '../../shared/losses.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import { blobPath } from './blob-files.ts';
import type { DamagedFile, Values } from './damaged-file.ts';
import type { Database } from './database.ts';
import { parsedOrUndefined } from './documents.ts';
import { SessionTable } from './session-table.ts';

/** The type of each value of a row, by a letter: integer, text, JSON, null, and anything. */
const IS = {
  i: Number.isSafeInteger,
  t: (value: unknown) => typeof value === 'string',
  j: (value: unknown) => typeof value === 'string' && parsedOrUndefined(value) !== undefined,
  n: (value: unknown) => value === null,
  _: () => true,
};
type Types = { i: number; t: string; j: string; n: null; _: unknown };
type Row<Shape> = Shape extends `${infer First extends keyof Types}${infer Rest}`
  ? [Types[First], ...Row<Rest>]
  : [];

/** Hands over each row of a table or index that can be read, maybe twice. Gives whether that was all of them. */
type Read = <Shape extends string>(name: string, shape: Shape, take: (row: Row<Shape>) => void) => boolean;

function reader(file: DamagedFile, database: Database): Read {
  const roots = new Map<unknown, number>();
  file.walk(1, ([, , name, , root]) => Boolean(roots.set(name, Number(root))));
  return (name, shape, take) => {
    let taken = 0;
    const offer = (row: Values): boolean => {
      const fits = row.length === shape.length && row.every((value, at) => IS[shape[at] as 'i'](value));
      if (!fits) return false;
      take(row as Row<typeof shape>);
      taken++;
      return true;
    };
    // If the schema is lost, the new database's is the best guide, since it was made in the same way.
    const usual = database.get<{ root: number; hasRowid: number }>(
      "SELECT rootpage AS root, sql NOT LIKE '%WITHOUT ROWID' AS hasRowid FROM sqlite_schema WHERE name = ?",
      name,
    );
    const whole = file.walk(roots.get(name) ?? usual?.root ?? 0, offer);
    const wasEmpty = taken === 0;
    if (usual?.hasRowid && !(whole && roots.has(name))) file.scan(offer);
    // An empty tree at a guessed place may be another table's.
    return whole && (roots.has(name) || !wasEmpty || (Boolean(usual?.hasRowid) && taken === 0));
  };
}

/** Fills a new database with all that a damaged one still holds, and gives what it no longer does. */
export function salvage(file: DamagedFile, database: Database, folder: string): Loss[] {
  const read = reader(file, database);
  return [...documents(read, database), ...tasks(read, database), ...sessions(read, database, folder)];
}

/** A table's index names its rows a second time, which is how it is known what is missing. */
function documents(read: Read, database: Database): Loss[] {
  const tableWhole = read('documents', 'ittj', (row) =>
    database.run('INSERT OR IGNORE INTO documents (rowid, collection, id, body) VALUES (?, ?, ?, ?)', ...row),
  );
  const lost: Loss[] = [];
  const indexWhole = read('sqlite_autoindex_documents_1', 'tti', ([collection, name]) => {
    if (collection.startsWith('unreadable/')) return;
    if (!database.get('SELECT 1 FROM documents WHERE collection = ? AND id = ?', collection, name))
      lost.push({ type: 'document', collection, name });
  });
  return tableWhole || indexWhole ? lost : [...lost, { type: 'unknown', of: 'documents' }];
}

function tasks(read: Read, database: Database): Loss[] {
  const tableWhole = read('tasks', 'itij', ([, ...row]) =>
    database.run('INSERT OR IGNORE INTO tasks VALUES (?, ?, ?)', ...row),
  );
  if (tableWhole) return [];
  let count = 0;
  const indexWhole = read('sqlite_autoindex_tasks_1', 'ti', ([id]) => {
    if (!database.get('SELECT 1 FROM tasks WHERE id = ?', id)) count++;
  });
  return indexWhole ? tally('tasks', count) : [{ type: 'unknown', of: 'tasks' }];
}

function tally(type: 'tasks' | 'sessions' | 'titles', count: number): Loss[] {
  return count > 0 ? [{ type, count }] : [];
}

/** What is left of a session besides its events. */
interface Traces {
  id?: string;
  owner?: string;
  pinned?: boolean;
  summary?: SessionSummary;
  lastSeq: number;
}

function sessions(read: Read, database: Database, folder: string): Loss[] {
  const found = new Map<number, Traces>();
  function note(number: number, traces: Partial<Traces>): void {
    const known = found.get(number);
    found.set(number, { ...traces, ...known, lastSeq: Math.max(known?.lastSeq ?? 0, traces.lastSeq ?? 0) });
  }
  const eventsWhole = read('events', 'iniiitj', ([id, , session, seq, ...rest]) => {
    database.run('INSERT OR IGNORE INTO events VALUES (?, ?, ?, ?, ?, ?)', id, session, seq, ...rest);
    note(session, { lastSeq: seq });
  });
  const listWhole = read('sessions', 'int_iiittiiii', ([number, , id, owner, , lastSeq, , , , pinned]) =>
    note(number, { id, owner: String(owner), lastSeq, pinned: pinned === 1 }),
  );
  read('summaries', 'inj', ([number, , body]) => {
    const summary = JSON.parse(body);
    if (IS.t(summary?.id) && IS.t(summary.title) && summary.options)
      note(number, { id: summary.id, summary });
  });
  if (!listWhole) read('sqlite_autoindex_sessions_1', 'ti', ([id, number]) => note(number, { id }));
  const tailsKnown =
    eventsWhole ||
    listWhole ||
    read('sqlite_autoindex_events_1', 'iii', ([number, lastSeq]) => note(number, { lastSeq }));
  // A window that is open follows events by their ids, so the ids of lost ones must not be given again.
  database.run("DELETE FROM sqlite_sequence WHERE name = 'events'");
  database.run("INSERT INTO sqlite_sequence VALUES ('events', CAST(? AS INTEGER))", Date.now());

  const table = new SessionTable(database, { self: '', isAlive: () => false });
  const cut: Loss[] = [];
  let [lost, untitled] = [0, 0];
  for (const [number, { id = randomBytes(6).toString('hex'), ...traces }] of found) {
    database.connection.exec('SAVEPOINT session');
    try {
      const { title } = table.rebuild(number, id, traces);
      if (!table.isWhole(id)) cut.push({ type: 'events', session: id, title });
      if (!traces.summary) untitled++;
    } catch (error) {
      // A fault that has ended the transaction, such as a full disk, is not this session's.
      if (!database.connection.isTransaction) throw error;
      database.connection.exec('ROLLBACK TO session');
      database.run('DELETE FROM events WHERE session = ?', number);
      lost++;
    }
    database.connection.exec('RELEASE session');
  }
  blobUses(read, database, folder);
  const unknown: Loss[] = tailsKnown ? [] : [{ type: 'unknown', of: 'sessions' }];
  return [...unknown, ...tally('sessions', lost), ...cut, ...tally('titles', untitled)];
}

/** A file that no session is known to use would never be deleted, or be deleted with another session. */
function blobUses(read: Read, database: Database, folder: string): void {
  function use(session: string, text: string): void {
    for (const [hash] of text.matchAll(/\b[0-9a-f]{64}\b/g)) {
      const size = statSync(blobPath(folder, hash), { throwIfNoEntry: false })?.size;
      if (size === undefined) continue;
      database.run('INSERT OR IGNORE INTO blobs VALUES (?, ?)', hash, size);
      database.run('INSERT OR IGNORE INTO blob_uses VALUES (?, ?)', session, hash);
    }
  }
  read('blob_uses', 'tt', ([session, hash]) => use(session, hash));
  const events = 'SELECT sessions.id, body FROM events JOIN sessions ON number = session';
  for (const { id, body } of database.connection.prepare(events).iterate()) use(String(id), String(body));
}
