import { chmodSync, mkdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import type { EventBody } from '../../shared/sessions/events.ts';
import type { DiskUse, HistoryQuery } from '../../shared/sessions/history.ts';
import type { SessionLabels } from '../../shared/sessions/summary.ts';
import { putBlob, releaseBlobs } from './blob-files.ts';
import type { Database } from './database.ts';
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
import { DATABASE_FILE, openDatabase } from './open-database.ts';
import { Owners } from './owners.ts';
import { type EventFilter, SessionTable } from './session-table.ts';
import { taskOperations } from './tasks.ts';
import { wake } from './wake-ups.ts';

export type Operations = ReturnType<typeof openOperations>;

/** Everything that the store does, as synchronous functions for its thread. */
export function openOperations(folder: string) {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (statSync(folder).mode & 0o077) chmodSync(folder, 0o700);
  const owners = new Owners(folder);
  const { database, notice } = owners.join(() => openDatabase(folder, { inUse: () => owners.anyOther() }));
  const sessions = new SessionTable(database, owners);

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
    /** What the person should know about how the data was opened. */
    notice: () => notice,
    hasRoom: () => hasRoom(folder),

    /** Durable once it returns. Starting or resuming a session makes this process its owner. */
    append: (session: string, bodies: readonly EventBody[], at?: number) =>
      announced(sessions.append(session, bodies, at)),
    /** For a session of this process whose end could not be recorded. */
    abandon: (session: string) => announced(sessions.interrupt(session)),
    events: (session: string, filter?: EventFilter) => sessions.events(session, filter),
    shownEvents: (session: string, after?: number) => sessions.shownEvents(session, after),
    shownEventsJson: (session: string, after?: number) => sessions.shownEventsJson(session, after),
    summary: (session: string) => recovered(() => sessions.require(session).summary),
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
    ...documentOperations(database),

    close(): void {
      database.connection.close();
      owners.leave();
    },
  };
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
    // Without this, a deleted session's words would linger in the index until it is next merged.
    database.run("INSERT INTO search_words (search_words, rank) VALUES ('secure-delete', 1)");
    for (const { number, summary } of rows) {
      database.run('DELETE FROM sessions WHERE number = ?', number);
      database.run('DELETE FROM search_words WHERE rowid = ?', number);
      database.run('DELETE FROM tasks WHERE id = ?', summary.id);
      releaseBlobs(database, folder, summary.id);
    }
  });
  database.connection.exec('PRAGMA incremental_vacuum; PRAGMA wal_checkpoint(TRUNCATE)');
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
