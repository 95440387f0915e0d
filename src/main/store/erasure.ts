import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fold } from '../../shared/folding.ts';
import { Failure } from '../../shared/problem.ts';
import { placeholderFor } from '../../shared/secrets.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import { createRedactor, type Redactor } from '../secrets/redactor.ts';
import { maskRecord, maskSummary, maskText, tellingName } from '../secrets/saved-later.ts';
import { sqlite } from '../util/sqlite.ts';
import { blobPath } from './blob-files.ts';
import { Database } from './database.ts';
import { indexSession } from './search-index.ts';

interface NamedValue {
  name: string;
  value: string;
}

/** Some text of a stored record, and what takes its place. */
export type Swap = [from: string, to: string];

/** Where a secret is stored. */
export interface Holders {
  sessions: SessionSummary[];
  /** A command's whole output, or a copy of a file for Undo. */
  blobs: { session: string; hash: string; field: 'whole' | 'before' | 'after' }[];
  /** Queued tasks, routines, schedules, memories and rules. */
  others: number;
  /** Backups of the database, and damaged ones that were set aside. */
  files: string[];
}

/** Changing a setting, or a rule that asks or blocks, could loosen it. */
const ERASABLE =
  "iif(json_valid(body), collection IN ('memories', 'routines', 'routine-approvals', 'routine-recorded', 'schedules') OR collection LIKE 'routine-rows/%' OR collection = 'rules' AND body ->> 'decision' = 'allow', 0)";
const BACKUP = /^deskhand\.backup-.*\.db$/;

const redactorFor = (secret?: NamedValue): Redactor =>
  createRedactor(
    secret ? [{ value: secret.value, placeholder: (line) => placeholderFor(secret.name, line) }] : [],
  );

function* rows<Row>({ connection }: Database, sql: string): Generator<Row> {
  yield* connection.prepare(sql).iterate() as Iterable<Row>;
}

function holdersIn(database: Database, secrets: Redactor): Pick<Holders, 'sessions' | 'others'> {
  const holds = (body: string, type?: string): boolean => {
    if (secrets.find(body).length === 0) return false;
    const record = { type, ...JSON.parse(body) };
    return JSON.stringify(maskRecord(record, secrets)) !== JSON.stringify(record);
  };
  const numbers = new Set<number>();
  for (const { session, type, body } of rows<{ session: number; type: string; body: string }>(
    database,
    'SELECT session, type, body FROM events',
  ))
    if (!numbers.has(session) && holds(body, type)) numbers.add(session);
  const sessions = database
    .all<{ session: number; body: string }>('SELECT session, body FROM summaries')
    .flatMap(({ session, body }) => {
      const summary: SessionSummary = JSON.parse(body);
      return numbers.has(session) || holds(body) || tellingName(summary, secrets) ? [summary] : [];
    });
  const others = database.all<{ body: string }>(
    `SELECT body FROM tasks UNION ALL SELECT body FROM documents WHERE ${ERASABLE}`,
  );
  return { sessions, others: others.filter(({ body }) => holds(body)).length };
}

function inBackup<T>(path: string, work: (backup: Database) => T): T {
  const backup = new Database(new sqlite.DatabaseSync(path));
  try {
    return work(backup);
  } finally {
    backup.connection.close();
  }
}

function findSecret(database: Database, folder: string, secret: NamedValue): Holders {
  const secrets = redactorFor(secret);
  const fileHolds = (path: string): boolean => {
    try {
      return secrets.find(readFileSync(path, 'utf8')).length > 0;
    } catch (error) {
      return (error as NodeJS.ErrnoException).code !== 'ENOENT';
    }
  };
  const blobs = database
    .all<Holders['blobs'][number]>(
      `SELECT DISTINCT sessions.id AS session, part.value AS hash, part.key AS field
       FROM events JOIN sessions ON number = session, json_each(body, '$.view') AS part
       WHERE events.type = 'step_finished' AND part.key IN ('whole', 'before', 'after') AND part.type = 'text'`,
    )
    .filter(({ hash }) => fileHolds(blobPath(folder, hash)));
  const files = readdirSync(folder)
    .filter((name) => /^deskhand\.(backup|damaged)-/.test(name))
    .filter((name) => {
      if (!BACKUP.test(name)) return fileHolds(join(folder, name));
      const { sessions, others } = inBackup(join(folder, name), (backup) => holdersIn(backup, secrets));
      return sessions.length + others > 0;
    })
    .map((name) => join(folder, name));
  return { ...holdersIn(database, secrets), blobs, files };
}

/** `within` is a condition on a table's `session`. */
function rewriteRows(database: Database, secrets: Redactor, swaps: Swap[], within = '1'): void {
  const swapped = (text: string): string =>
    swaps.reduce((rest, [from, to]) => rest.replaceAll(from, to), text);
  const touched = new Set<number>();
  const unbound = new Set<number>();
  const rewrite = (
    table: string,
    where: string,
    mask: (record: never) => object = (record) => maskRecord(record, secrets),
  ): void => {
    const changes = [];
    for (const row of rows<{ row: number; session?: number; type?: string; body: string }>(
      database,
      `SELECT rowid AS row, * FROM ${table} WHERE ${where}`,
    )) {
      const record = JSON.parse(swapped(row.body));
      const masked = mask((row.type ? { type: row.type, ...record } : record) as never);
      const body = JSON.stringify(row.type ? { ...masked, type: undefined } : masked);
      if (body !== row.body) changes.push({ ...row, body });
    }
    for (const { row, session, type, body } of changes) {
      database.run(`UPDATE ${table} SET body = ? WHERE rowid = ?`, body, row);
      if (session) touched.add(session);
      if (session && (type === 'message' || type === 'conversation_started')) unbound.add(session);
    }
  };
  rewrite('events', within);
  rewrite('summaries', within, (summary) => maskSummary(summary, secrets));
  if (within === '1') {
    rewrite('tasks', '1');
    rewrite('documents', ERASABLE);
  }
  for (const session of touched) {
    for (const { seq, text } of database.all<{ seq: number; text: string }>(
      'SELECT seq, text FROM search_lines WHERE session = ?',
      session,
    )) {
      const line = maskText(swapped(text), secrets);
      if (line !== text)
        database.run(
          'UPDATE search_lines SET text = ?, folded = ? WHERE session = ? AND seq = ?',
          line,
          fold(line),
          session,
          seq,
        );
    }
    const title = database.get<{ title: string }>(
      "SELECT body ->> 'title' AS title FROM summaries WHERE session = ?",
      session,
    )?.title;
    indexSession(database, session, title ?? '');
  }
  // The model's thinking was signed together with the words before it.
  for (const session of unbound) {
    database.run('UPDATE sessions SET last_seq = last_seq + 1 WHERE number = ?', session);
    database.run(
      `INSERT INTO events (session, seq, at, type, body)
       SELECT number, last_seq, updated_at, 'thinking_unbound', '{}' FROM sessions WHERE number = ?`,
      session,
    );
  }
}

function eraseFrom(database: Database, secrets: Redactor, swaps: Swap[]): void {
  database.transaction(() => {
    rewriteRows(database, secrets, swaps);
    // The index keeps what was deleted from it until it is built anew.
    database.run("INSERT INTO search_words (search_words) VALUES ('rebuild')");
  });
  database.connection.exec('VACUUM');
  if (!database.get<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')?.busy) return;
  throw new Failure(
    'Another program is reading the database, so the secret is still in its journal.',
    'Close every other Deskhand window and command, and then this one.',
  );
}

export function erasureOperations(database: Database, folder: string) {
  return {
    findSecret: (secret: NamedValue) => findSecret(database, folder, secret),

    /** Each blob goes for good, so its `standIn` must have been put first. */
    eraseSecret(
      secret: NamedValue,
      names: Swap[],
      replaced: (Holders['blobs'][number] & { standIn: string })[],
    ): void {
      const blobs = replaced.map(
        ({ field, hash, standIn }): Swap => [`"${field}":"${hash}"`, `"${field}":"${standIn}"`],
      );
      const secrets = redactorFor(secret);
      database.transaction(() => rewriteRows(database, redactorFor(), blobs));
      for (const { hash } of replaced) {
        rmSync(blobPath(folder, hash), { force: true });
        database.run('DELETE FROM blob_uses WHERE hash = ?', hash);
        database.run('DELETE FROM blobs WHERE hash = ?', hash);
      }
      eraseFrom(database, secrets, names);
      for (const name of readdirSync(folder).filter((each) => BACKUP.test(each))) {
        inBackup(join(folder, name), (backup) => {
          const own = holdersIn(backup, secrets).sessions.map((each) => tellingName(each, secrets));
          eraseFrom(backup, secrets, [...blobs, ...own.filter((swap) => swap !== undefined)]);
        });
      }
    },

    /** Follows the renaming of a session's work folder. */
    renameInSession(session: string, swap: Swap): void {
      const number = database.get<{ number: number }>(
        'SELECT number FROM sessions WHERE id = ?',
        session,
      )?.number;
      database.transaction(() => rewriteRows(database, redactorFor(), [swap], `session = ${number ?? 0}`));
    },
  };
}
