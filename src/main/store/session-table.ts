import { Failure } from '../../shared/problem.ts';
import type { EventBody, SessionEvent, ShownEvent } from '../../shared/sessions/events.ts';
import { isShown, WIRE_EVENT_TYPES } from '../../shared/sessions/shown.ts';
import {
  advanceSummary,
  isLive,
  type SessionLabels,
  type SessionSummary,
  startSummary,
} from '../../shared/sessions/summary.ts';
import { advanceTimeline, looseEnds } from '../../shared/sessions/timeline.ts';
import { desktopLabel } from '../../shared/wording/labels.ts';
import { Damage, type Database } from './database.ts';
import type { Owners } from './owners.ts';
import { addSearchLine, indexSession } from './search-index.ts';

export const QUARTER_HOUR_MS = 900_000;
const SHOWN = `type NOT IN (${WIRE_EVENT_TYPES.map((type) => `'${type}'`).join(', ')})`;

export interface EventFilter {
  after?: number;
  types?: readonly SessionEvent['type'][];
}

export interface Changes {
  cursor: number;
  events: ShownEvent[];
  summaries: SessionSummary[];
}

export interface SessionRow {
  number: number;
  owner: string | null;
  lastSeq: number;
  summary: SessionSummary;
}

interface EventRow {
  seq: number;
  at: number;
  type: string;
  body: string;
}

function toEvent<Event extends SessionEvent>(session: string, { seq, at, type, body }: EventRow): Event {
  return { type, session, seq, at, ...JSON.parse(body) };
}

/** Sessions, their events, and who owns them. It runs in the store's thread. */
export class SessionTable {
  readonly #database: Database;
  readonly #owners: Pick<Owners, 'self' | 'isAlive'>;

  constructor(database: Database, owners: Pick<Owners, 'self' | 'isAlive'>) {
    this.#database = database;
    this.#owners = owners;
  }

  find(id: string): SessionRow | undefined {
    const row = this.#database.get<Omit<SessionRow, 'summary'> & { body: string }>(
      `SELECT number, owner, last_seq AS lastSeq, body
       FROM sessions JOIN summaries ON session = number WHERE id = ?`,
      id,
    );
    return (
      row && { number: row.number, owner: row.owner, lastSeq: row.lastSeq, summary: JSON.parse(row.body) }
    );
  }

  require(id: string): SessionRow {
    const row = this.find(id);
    if (!row) throw new Failure(`There is no session “${id}”.`, 'Run “deskhand history” to list them.');
    return row;
  }

  /** Up to two ids, which is enough to tell whether the start is ambiguous. */
  startingWith(start: string): string[] {
    const sql = 'SELECT id FROM sessions WHERE id >= ?1 AND id < ?1 || char(0x10ffff) ORDER BY id LIMIT 2';
    return start ? this.#database.all<{ id: string }>(sql, start).map(({ id }) => id) : [];
  }

  /** Starting or resuming a session takes it from the queue and makes this process its owner. */
  append(id: string, bodies: readonly EventBody[], at = Date.now()): SessionEvent[] {
    return this.#database.transaction(() => {
      const [first] = bodies;
      if (first?.type === 'session_started')
        this.#create(startSummary({ ...first, session: id, seq: 1, at }));
      let row = this.require(id);
      if (row.owner && row.owner !== this.#owners.self) {
        if (this.#owners.isAlive(row.owner)) {
          throw new Failure('Another Deskhand process is running this session.', 'Stop it there first.');
        }
        this.interrupt(id);
        row = this.require(id);
      }
      // A run that could not write, as on a full disk, may have ended with a step still open.
      const closing = first?.type === 'session_resumed' ? this.#looseEnds(id) : [];
      if (closing.length > 0) {
        this.#write(row, closing, row.summary.updatedAt);
        row = this.require(id);
      }
      if (first?.type === 'session_started' || first?.type === 'session_resumed') {
        this.#database.run('DELETE FROM tasks WHERE id = ?', id);
        this.#database.run('UPDATE sessions SET owner = ? WHERE id = ?', this.#owners.self, id);
      }
      return this.#write(row, bodies, at);
    });
  }

  events(id: string, { after = 0, types }: EventFilter = {}): SessionEvent[] {
    if (!types) return this.#read(id, 'seq > ?', after);
    return this.#read(
      id,
      'seq > ? AND type IN (SELECT value FROM json_each(?))',
      after,
      JSON.stringify(types),
    );
  }

  shownEvents(id: string, after = 0): ShownEvent[] {
    return this.#read(id, `seq > ? AND ${SHOWN}`, after);
  }

  /** The same as a JSON array in UTF-8, put together without parsing any of them. As a string it could be twice the size. */
  shownEventsJson(id: string, after = 0): Uint8Array {
    const row = this.#database.get<{ events: Uint8Array; valid: number | null }>(
      `SELECT CAST(concat('[', group_concat(concat('{"type":"', type, '","session":', json_quote(?1), ',"seq":', seq, ',"at":', at,
         iif(body = '{}', '', ','), substr(body, 2)) ORDER BY seq), ']') AS BLOB) AS events,
         min(json_valid(body)) AS valid
       FROM events WHERE session = (SELECT number FROM sessions WHERE id = ?1) AND seq > ?2 AND ${SHOWN}`,
      id,
      after,
    );
    if (row?.valid === 0) throw new Damage();
    return row?.events ?? Buffer.from('[]');
  }

  /** Shown events of every session since the cursor. With no cursor, only the current one. */
  changesSince(cursor?: number): Changes {
    const last = this.#database.get<{ id: number | null }>('SELECT max(id) AS id FROM events')?.id ?? 0;
    const rows = this.#database.all<EventRow & { id: string }>(
      `SELECT sessions.id, seq, at, type, body FROM events JOIN sessions ON number = session
       WHERE events.id > ? AND events.id <= ? AND ${SHOWN} ORDER BY events.id`,
      cursor ?? last,
      last,
    );
    const ids = [...new Set(rows.map(({ id }) => id))];
    return {
      cursor: Math.max(last, cursor ?? 0),
      events: rows.map((row) => toEvent(row.id, row)),
      summaries: ids.flatMap((id) => this.find(id)?.summary ?? []),
    };
  }

  /** Marks as interrupted every session whose owner has died. Gives how many there were. */
  recover(): number {
    const orphans = (): string[] =>
      this.#database
        .all<{ id: string; owner: string }>('SELECT id, owner FROM sessions WHERE owner IS NOT NULL')
        .filter(({ owner }) => !this.#owners.isAlive(owner))
        .map(({ id }) => id);
    if (orphans().length === 0) return 0;
    return this.#database.transaction(() => orphans().map((id) => this.interrupt(id)).length);
  }

  interrupt(id: string): void {
    this.#database.transaction(() => {
      const row = this.require(id);
      // Stamped with the last sign of life, since the interruption may be found days later.
      this.#write(row, [...this.#looseEnds(id), { type: 'session_interrupted' }], row.summary.updatedAt);
    });
  }

  /** Asks the owners of one session, or of all, to stop. Gives the ids of those that were running. */
  requestStop(id?: string): string[] {
    return this.#database
      .all<{ id: string }>(
        'UPDATE sessions SET stop_requested = 1 WHERE owner IS NOT NULL AND coalesce(? = id, 1) RETURNING id',
        id ?? null,
      )
      .map((row) => row.id);
  }

  stopRequests(): string[] {
    return this.#database
      .all<{ id: string }>('SELECT id FROM sessions WHERE owner = ? AND stop_requested', this.#owners.self)
      .map(({ id }) => id);
  }

  /** Sets what no event says, such as the person's own name or pin. */
  label(id: string, change: SessionLabels): SessionSummary {
    return this.#database.transaction(() => {
      const row = this.require(id);
      const given = Object.entries(change).filter(([, value]) => value !== undefined);
      const summary = { ...row.summary, ...Object.fromEntries(given) };
      this.#save({ ...row, summary });
      return summary;
    });
  }

  /** False once damage has taken any of its events. */
  isWhole(id: string): boolean {
    const sql =
      'SELECT 1 FROM sessions WHERE id = ? AND last_seq > (SELECT count(*) FROM events WHERE session = number)';
    return !this.#database.get(sql, id);
  }

  /** Works out all else about a session whose events were salvaged. Throws if too little is left. */
  rebuild(
    number: number,
    id: string,
    left: { lastSeq: number; owner?: string; pinned?: boolean; summary?: SessionSummary },
  ): SessionSummary {
    const { lastSeq, summary: stored } = left;
    const sql = 'SELECT seq, at, type, body FROM events WHERE session = ? AND seq = 1';
    if (stored && !this.#database.get(sql, number)) {
      const { display, task, options, workFolder } = stored;
      this.#database.run(
        "INSERT INTO events (session, seq, at, type, body) VALUES (?, 1, ?, 'session_started', ?)",
        number,
        stored.startedAt,
        JSON.stringify({ display, task, options, workFolder }),
      );
    }
    const first = this.#database.get<EventRow>(sql, number);
    const start = first && toEvent(id, first);
    if (start?.type !== 'session_started') throw new Error('its start is lost');
    let summary = startSummary(start);
    this.#create(summary, number);
    // One that was running is marked as interrupted in the usual way, since no owner of this name is alive.
    this.#database.run(
      'UPDATE sessions SET owner = ?, last_seq = ? WHERE number = ?',
      left.owner ?? 'unknown',
      lastSeq,
      number,
    );
    for (const event of this.shownEvents(id)) summary = this.#derive(number, summary, event);
    if (stored && !this.isWhole(id)) summary = stored;
    // Where nothing tells, it is pinned, so that no rule deletes a session that the person meant to keep.
    const pinned = stored?.pinned ?? left.pinned ?? true;
    summary = {
      ...summary,
      id,
      unsettled: stored ? stored.unsettled : summary.unsettled,
      title: stored?.title ?? summary.title,
      pinned,
    };
    this.#save({ number, owner: null, lastSeq: Math.max(1, lastSeq), summary });
    return summary;
  }

  #looseEnds(id: string): EventBody[] {
    const timeline = advanceTimeline(undefined, this.shownEvents(id));
    return timeline ? looseEnds(timeline) : [];
  }

  #read<Event extends SessionEvent>(id: string, condition: string, ...values: (string | number)[]): Event[] {
    const rows = this.#database.all<EventRow>(
      `SELECT seq, at, type, body FROM events
       WHERE session = (SELECT number FROM sessions WHERE id = ?) AND ${condition} ORDER BY seq`,
      id,
      ...values,
    );
    return rows.map((row) => toEvent(id, row));
  }

  #create(summary: SessionSummary, number: number | null = null): void {
    this.#database.run(
      `INSERT INTO sessions (id, status, desktop, pinned, denials, started_at, updated_at, number)
       VALUES (?1, ?2, ?3, 0, 0, ?4, ?4, ?5)`,
      summary.id,
      summary.status,
      desktopLabel(summary.options.desktop),
      summary.startedAt,
      number,
    );
    this.#database.run('INSERT INTO summaries VALUES (last_insert_rowid(), ?)', JSON.stringify(summary));
  }

  #write(row: SessionRow, bodies: readonly EventBody[], at: number): SessionEvent[] {
    let { summary, lastSeq } = row;
    const events = bodies.map((body): SessionEvent => {
      const { type, ...fields } = body;
      const event = Object.assign({ type, session: summary.id, seq: ++lastSeq, at }, body);
      this.#database.run(
        'INSERT INTO events (session, seq, at, type, body) VALUES (?, ?, ?, ?, ?)',
        row.number,
        event.seq,
        at,
        type,
        JSON.stringify(fields),
      );
      if (isShown(event)) summary = this.#derive(row.number, summary, event);
      return event;
    });
    this.#save({ ...row, summary, lastSeq });
    return events;
  }

  /** Adds an event to the search index and the spending, and gives the summary after it. */
  #derive(number: number, before: SessionSummary, event: ShownEvent): SessionSummary {
    const summary = advanceSummary(before, event);
    addSearchLine(this.#database, number, event, summary.steps);
    if (event.type === 'usage' && event.cost) this.#addSpending(number, event.at, event.cost);
    return summary;
  }

  #save({ number, summary, lastSeq }: SessionRow): void {
    const live = isLive(summary.status);
    this.#database.run('UPDATE summaries SET body = ? WHERE session = ?', JSON.stringify(summary), number);
    this.#database.run(
      `UPDATE sessions SET last_seq = ?1, status = ?2, pinned = ?3, denials = ?4, updated_at = ?5,
         owner = iif(?6, owner, NULL), stop_requested = iif(?6, stop_requested, 0), indexed = NOT ?6
       WHERE number = ?7`,
      lastSeq,
      summary.status,
      Number(summary.pinned),
      summary.denials,
      summary.updatedAt,
      Number(live),
      number,
    );
    if (!live) indexSession(this.#database, number, summary.title);
  }

  #addSpending(session: number, at: number, cost: number): void {
    this.#database.run(
      'INSERT INTO spending VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET cost = cost + excluded.cost',
      session,
      Math.floor(at / QUARTER_HOUR_MS),
      cost,
    );
  }
}
