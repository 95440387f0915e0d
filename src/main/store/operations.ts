import { chmodSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, messageOf } from '../../shared/problem.ts';
import type { EventBody } from '../../shared/sessions/events.ts';
import type { DiskUse, HistoryQuery } from '../../shared/sessions/history.ts';
import type { SessionLabels } from '../../shared/sessions/summary.ts';
import { sqlite } from '../util/sqlite.ts';
import { putBlob, releaseBlobs } from './blob-files.ts';
import { Damage, Database } from './database.ts';
import { documentOperations } from './documents.ts';
import { erasureOperations } from './erasure.ts';
import { hasRoom } from './faults.ts';
import {
  desktopsUsed,
  findSessions,
  recentSessions,
  sessionsIdleSince,
  spendingByDay,
} from './history-queries.ts';
import { lossOperations } from './loss-records.ts';
import { DATABASE_FILE, damageFailure, isDamage, markSuspect, openDatabase } from './open-database.ts';
import { Owners } from './owners.ts';
import { addPatternFunction } from './search-index.ts';
import { type EventFilter, SessionTable } from './session-table.ts';
import { taskOperations } from './tasks.ts';
import { wake } from './wake-ups.ts';

export type Operations = ReturnType<typeof operationsOn>;

/** Nothing is done on the strength of these alone. The intent or the answer that follows takes them to the disk. */
const LEAD_UP = new Set<EventBody['type']>(['usage', 'commentary', 'message', 'step_proposed']);

/** Opens the data. An operation that meets damage has the database rebuilt, if it can be, and is run again. */
export function openOperations(folder: string) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (statSync(folder).mode & 0o077) chmodSync(folder, 0o700);
  const owners = new Owners(folder);
  const open = (): Database => openDatabase(folder, { inUse: () => owners.anyOther() });
  let database = owners.join(open);
  let operations = operationsOn(database, owners, folder);
  let rebuilt = false;

  function rebuild(): void {
    if (owners.anyOther()) return;
    rebuilt = true;
    database.connection.close();
    database = open();
    operations = operationsOn(database, owners, folder);
  }

  function perform(name: keyof Operations, input: unknown[]): unknown {
    if (rebuilt && !database.connection.isOpen && name !== 'close') throw damageFailure(folder);
    try {
      return (operations[name] as (...values: unknown[]) => unknown)(...input);
    } catch (error) {
      // Once only, or a fault that rebuilding does not mend would fill the disk with copies.
      if (!isDamage(error) || rebuilt) throw error;
      markSuspect(folder);
      owners.join(rebuild);
      if (!rebuilt) throw error;
      return perform(name, input);
    }
  }

  return { names: Object.keys(operations) as (keyof Operations)[], perform };
}

/** Everything that the store does, as synchronous functions for its thread. */
function operationsOn(database: Database, owners: Owners, folder: string) {
  const sessions = new SessionTable(database, owners);
  const documents = documentOperations(database);
  const loss = lossOperations(database, folder);
  addPatternFunction(database);

  function announced<T>(result: T): T {
    wake(folder, 'changed');
    return result;
  }

  /** Every reading of a session's status goes through this, so that none shows a dead one as running. */
  function recovered<T>(read: () => T): T {
    if (sessions.recover() > 0) wake(folder, 'changed');
    return read();
  }

  return {
    /** Looks for damage that hides rows without any error: in the tables given, or else everywhere, which is slow. */
    check: (...tables: ('documents' | 'tasks' | 'sessions')[]) => check(database, tables),
    hasRoom: () => hasRoom(folder),

    /** Durable once it returns, but see LEAD_UP. Starting or resuming a session makes this process its owner. */
    append(session: string, bodies: readonly EventBody[], at?: number) {
      const write = () => sessions.append(session, bodies, at);
      return announced(bodies.every(({ type }) => LEAD_UP.has(type)) ? database.unflushed(write) : write());
    },
    /** For a session of this process whose end could not be recorded. */
    abandon: (session: string) => announced(sessions.interrupt(session)),
    events: (session: string, filter?: EventFilter) => sessions.events(session, filter),
    shownEvents: (session: string, after?: number) => sessions.shownEvents(session, after),
    shownEventsJson: (session: string, after?: number) => sessions.shownEventsJson(session, after),
    summary: (session: string) => recovered(() => sessions.require(session).summary),
    isWhole: (session: string) => sessions.isWhole(session),
    sessionsStartingWith: (start: string) => sessions.startingWith(start),
    changesSince: (cursor?: number) => recovered(() => sessions.changesSince(cursor)),
    labelSession: (session: string, change: SessionLabels) => sessions.label(session, change),

    requestStop(session?: string): string[] {
      // Otherwise a waiting task would start as soon as the running one had stopped.
      if (session === undefined) wake(folder, 'halt');
      const asked = recovered(() => sessions.requestStop(session));
      wake(folder, 'stop');
      return asked;
    },
    stopRequests: () => sessions.stopRequests(),

    recentSessions: () => recovered(() => recentSessions(database)),
    findSessions: (query: HistoryQuery) => recovered(() => findSessions(database, query)),
    desktopsUsed: () => desktopsUsed(database),
    spendingByDay: (days: number, now?: number) => spendingByDay(database, days, now),
    sessionsIdleSince: (time: number) => sessionsIdleSince(database, time),
    deleteSessions: (ids: readonly string[]) =>
      recovered(() => deleteSessions(database, sessions, folder, ids)),
    diskUse: () => diskUse(database, folder),

    putBlob: (session: string, bytes: Uint8Array) => putBlob(database, folder, session, bytes),

    ...erasureOperations(database, folder),
    ...taskOperations(database),
    ...documents,
    putDocuments(collection: string, entries: Parameters<typeof documents.putDocuments>[1]): void {
      const hadLosses = loss.losses().length > 0;
      documents.putDocuments(collection, entries);
      // SQLite cannot tell that a log has been lost, so what guards is not left in the log alone.
      if (collection === 'rules' || collection === 'settings') database.get('PRAGMA wal_checkpoint(PASSIVE)');
      // Choosing a lost setting again ends its loss.
      if (hadLosses) wake(folder, 'loss');
    },
    ...loss,

    close(): void {
      if (database.connection.isOpen) database.connection.close();
      owners.leave();
    },
  };
}

function check(database: Database, tables: readonly string[]): void {
  for (const scope of tables.length > 0 ? tables : [1]) {
    const found = database.get<{ integrity_check: string }>(`PRAGMA integrity_check(${scope})`);
    if (found?.integrity_check !== 'ok') throw new Damage();
  }
  if (tables.length > 0) return;
  const bodies = `SELECT body FROM events UNION ALL SELECT body FROM summaries UNION ALL SELECT body FROM tasks
    UNION ALL SELECT body FROM documents WHERE collection NOT LIKE 'unreadable/%'`;
  if (database.get(`SELECT 1 FROM (${bodies}) WHERE NOT json_valid(body)`)) throw new Damage();
}

function deleteSessions(
  database: Database,
  sessions: SessionTable,
  folder: string,
  ids: readonly string[],
): void {
  if (ids.length === 0) return;
  database.transaction(() => {
    const rows = ids.flatMap((id) => sessions.find(id) ?? []);
    const running = rows.find(({ owner }) => owner);
    if (running)
      throw new Failure(`“${running.summary.title}” is still running.`, 'Stop it, then delete it.');
    for (const { summary } of rows) releaseBlobs(database, folder, summary.id);
    eraseRows(database, ids);
  });
  database.connection.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
  for (const name of readdirSync(folder).filter((name) => /^deskhand\.backup-.*\.db$/.test(name))) {
    eraseFromBackup(join(folder, name), ids);
  }
}

function eraseRows(database: Database, ids: readonly string[]): void {
  // Without this, a deleted session's words would linger in the index until it is next merged.
  database.run("INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)");
  for (const id of ids) {
    const row = database.get<{ number: number }>('DELETE FROM sessions WHERE id = ? RETURNING number', id);
    if (!row) continue;
    database.run('DELETE FROM search_words WHERE rowid = ?', row.number);
    database.run('DELETE FROM tasks WHERE id = ?', id);
    // What was typed for it and never sent: a message, or an edit of its queued follow-up.
    database.run(
      "DELETE FROM documents WHERE collection = 'drafts' AND id IN (?, ?)",
      `tell:${id}`,
      `edit:${id}`,
    );
  }
}

function eraseFromBackup(path: string, ids: readonly string[]): void {
  const backup = new Database(new sqlite.DatabaseSync(path));
  try {
    backup.connection.exec('PRAGMA secure_delete = ON');
    backup.transaction(() => eraseRows(backup, ids));
  } catch (error) {
    throw new Failure(
      `The session is deleted, but not from the backup ${path} (${messageOf(error)}).`,
      'Delete that file.',
    );
  } finally {
    backup.connection.close();
  }
}

function diskUse(database: Database, folder: string): DiskUse {
  const sizeOf = (name: string): number => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0;
  const totals = database.get<{ sessions: number; pictureBytes: number }>(
    'SELECT (SELECT count(*) FROM sessions) AS sessions, (SELECT total(bytes) FROM blobs) AS pictureBytes',
  );
  return {
    sessions: totals?.sessions ?? 0,
    pictureBytes: totals?.pictureBytes ?? 0,
    databaseBytes: sizeOf(DATABASE_FILE) + sizeOf(`${DATABASE_FILE}-wal`),
  };
}
