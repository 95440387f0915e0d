import type { SQLInputValue } from 'node:sqlite';
import { fold } from '../../shared/folding.ts';
import { searchTerms, type Term } from '../../shared/search-terms.ts';
import type { DailySpending, HistoryQuery, SessionHit } from '../../shared/sessions/history.ts';
import { RECENT_SESSIONS, type SessionSummary } from '../../shared/sessions/summary.ts';
import type { Database } from './database.ts';
import { indexedForms, indexQuery } from './search-index.ts';
import { QUARTER_HOUR_MS } from './session-table.ts';

const READ_FIRST = 100;
/** Whether a line has a term. Most lines are ruled out by its longest word, which is quicker than its pattern. */
const HOLDS = 'iif(instr(folded, ?), folded REGEXP ?, 0)';
const SNIPPET = { before: 40, length: 160 };

function summaryOf(database: Database, session: number): SessionSummary[] {
  const row = database.get<{ body: string }>('SELECT body FROM summaries WHERE session = ?', session);
  return row ? [JSON.parse(row.body)] : [];
}

/** The finished rows of a table would crowd out all else. */
export function recentSessions(database: Database): SessionSummary[] {
  return database
    .all<{ number: number }>(
      `SELECT number FROM sessions WHERE owner IS NOT NULL
       UNION SELECT * FROM (SELECT number FROM sessions WHERE status != 'done'
         OR (SELECT body ->> '$.options.routine.row' FROM summaries WHERE session = number) IS NULL
         ORDER BY updated_at DESC LIMIT ?)`,
      RECENT_SESSIONS,
    )
    .flatMap(({ number }) => summaryOf(database, number))
    .sort((a, b) => b.updatedAt - a.updatedAt);
}

/** A condition on the table of sessions, and the values of its parameters. */
type Condition = [sql: string, ...values: (SQLInputValue | undefined)[]];

/** Pinned sessions come first, then the most recently active. A condition that lacks a value is left out. */
function select(database: Database, conditions: Condition[], limit: number, offset = 0): number[] {
  const given = conditions.filter((condition) => !condition.includes(undefined));
  return database
    .all<{ number: number }>(
      `SELECT number FROM sessions WHERE ${['1', ...given.map(([sql]) => sql)].join(' AND ')}
       ORDER BY pinned DESC, updated_at DESC, number DESC LIMIT ? OFFSET ?`,
      ...(given.flatMap(([, ...values]) => values) as SQLInputValue[]),
      limit,
      offset,
    )
    .map(({ number }) => number);
}

export function findSessions(database: Database, query: HistoryQuery): SessionHit[] {
  const terms = searchTerms(query.text ?? '');
  const filters: Condition[] = [
    ['status IN (SELECT value FROM json_each(?))', query.statuses && JSON.stringify(query.statuses)],
    ['desktop = ?', query.desktop],
    ['updated_at >= ?', query.from],
    ['started_at < ?', query.to],
    ['denials > ?', query.denied ? 0 : undefined],
  ];
  const found =
    terms.length > 0
      ? search(database, filters, terms, query)
      : select(database, filters, query.limit, query.offset);
  return found.flatMap((number) =>
    summaryOf(database, number).map((summary) => ({
      ...summary,
      hit: terms.length > 0 ? bestLine(database, number, terms, summary.steps) : undefined,
    })),
  );
}

/** The index is slowest for a word that most sessions have, and the newest few fill the page with that. */
function search(
  database: Database,
  filters: Condition[],
  terms: Term[],
  { limit, offset }: HistoryQuery,
): number[] {
  const forms = indexedForms(terms);
  const mayHold = forms
    .map((choices) => `(${choices.map(() => 'instr(words, ?)').join(' OR ')})`)
    .join(' AND ');
  const isCandidate = `SELECT 1 FROM sessions WHERE number = ? AND
    (indexed = 0 OR EXISTS (SELECT 1 FROM search_words WHERE rowid = number AND ${mayHold}))`;
  const found: number[] = [];
  const isFull = (): boolean => found.length >= offset + limit;
  const newest = select(database, filters, READ_FIRST);
  for (const number of newest) {
    if (isFull()) break;
    if (database.get(isCandidate, number, ...forms.flat()) && holdsAll(database, number, terms))
      found.push(number);
  }
  if (isFull()) return found.slice(offset);
  const candidates: Condition = [
    `number IN (SELECT rowid FROM search_words WHERE search_words MATCH ?
       UNION SELECT number FROM sessions WHERE indexed = 0)`,
    indexQuery(forms),
  ];
  for (const number of select(database, [...filters, candidates], -1)) {
    if (isFull()) break;
    if (!newest.includes(number) && holdsAll(database, number, terms)) found.push(number);
  }
  return found.slice(offset);
}

function valuesFor({ typed, words, pattern }: Term): [string, string] {
  return [words.toSorted((a, b) => b.length - a.length)[0] ?? typed, pattern.source];
}

function holdsAll(database: Database, session: number, terms: readonly Term[]): boolean {
  return terms.every(
    (term) =>
      database.get(
        `SELECT 1 FROM search_lines WHERE session = ? AND ${HOLDS}`,
        session,
        ...valuesFor(term),
      ) || term.pattern.test(fold(summaryOf(database, session)[0]?.title ?? '')),
  );
}

/** The earliest of the lines that have the most terms. */
function bestLine(database: Database, session: number, terms: Term[], steps: number): SessionHit['hit'] {
  // For one term the first hit is the best, and the rest need not be read.
  const order = terms.length > 1 ? 'score DESC, seq' : 'seq';
  const line = database.get<{ step: number | null; text: string; folded: string }>(
    `SELECT step, text, folded, ${terms.map(() => HOLDS).join(' + ')} AS score FROM search_lines
     WHERE session = ? AND score > 0 ORDER BY ${order} LIMIT 1`,
    ...terms.flatMap(valuesFor),
    session,
  );
  if (!line) return undefined;
  const foldedAt = Math.min(
    ...terms.map(({ pattern }) => line.folded.search(pattern)).filter((at) => at >= 0),
  );
  const start = Math.max(0, unfoldedOffset(line.text, foldedAt) - SNIPPET.before);
  const end = start + SNIPPET.length;
  // The cut may fall inside a character.
  const cut = line.text
    .slice(start, end)
    .replace(/\p{Cs}/gu, '')
    .replace(/\s+/g, ' ');
  return {
    step: line.step && steps > 0 ? Math.min(line.step, steps) : undefined,
    text: `${start > 0 ? '…' : ''}${cut}${end < line.text.length ? '…' : ''}`,
  };
}

/** Folding changes a text's length, so an offset into the folded text is searched for in the original. */
function unfoldedOffset(text: string, foldedOffset: number): number {
  let [low, high] = [0, text.length];
  while (high - low > 4) {
    const middle = (low + high) >> 1;
    if (fold(text.slice(0, middle)).length > foldedOffset) high = middle;
    else low = middle;
  }
  return low;
}

export function desktopsUsed(database: Database): string[] {
  const rows = database.all<{ desktop: string }>('SELECT DISTINCT desktop FROM sessions ORDER BY desktop');
  return rows.map(({ desktop }) => desktop);
}

/** One entry for each of the last `days` days in the local time zone, oldest first. */
export function spendingByDay(database: Database, days: number, now = Date.now()): DailySpending[] {
  const today = new Date(now);
  const midnight = (daysAgo: number): number =>
    new Date(today.getFullYear(), today.getMonth(), today.getDate() - daysAgo).getTime();
  const totals = Array.from({ length: days }, (_, index) => ({ day: midnight(days - 1 - index), cost: 0 }));
  const rows = database.all<{ quarter: number; cost: number }>(
    `SELECT quarter_hour AS quarter, sum(cost) AS cost FROM spending
     WHERE quarter_hour >= ? GROUP BY quarter_hour`,
    midnight(days - 1) / QUARTER_HOUR_MS,
  );
  for (const { quarter, cost } of rows) {
    const total = totals.findLast(({ day }) => day <= quarter * QUARTER_HOUR_MS);
    if (total) total.cost += cost;
  }
  return totals;
}

/** Ended, unpinned sessions with no activity since the time given and no follow-up in the queue. */
export function sessionsIdleSince(database: Database, time: number): string[] {
  return database
    .all<{ id: string }>(
      `SELECT id FROM sessions
       WHERE pinned = 0 AND updated_at < ? AND owner IS NULL AND id NOT IN (SELECT id FROM tasks)
         AND NOT EXISTS (SELECT 1 FROM summaries WHERE session = number AND body ->> 'unapplied')`,
      time,
    )
    .map(({ id }) => id);
}
