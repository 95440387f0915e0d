import { fold } from '../../shared/folding.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { Database } from './database.ts';

/*
 * Search has two levels. `search_lines` holds each event's text, and tells where in a session a word is.
 * `search_words` holds each ended session's distinct words under a trigram index, and tells which sessions
 * have it. A session that is still running is searched by its lines alone.
 */

/** How much of one event's text can be found. */
const LINE_LENGTH = 20_000;
/** Scripts whose words can be one or two characters long, and stand without spaces between them. */
const DENSE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{Extended_Pictographic}]/gu;

/** A trigram index cannot find fewer than three characters, so each dense character is padded to three. */
function padded(word: string): string {
  return word.replace(DENSE, '·$&·');
}

/** What a session's words hold if it has this term. A term that is still too short must start a word. */
export function indexedForm(term: string): string {
  const form = padded(term);
  return ' '.repeat(Math.max(0, 3 - [...form].length)) + form;
}

/** An index query for sessions that have every term. */
export function indexQuery(terms: readonly string[]): string {
  return terms.map((term) => `"${indexedForm(term).replaceAll('"', '""')}"`).join(' AND ');
}

function searchableText(event: ShownEvent): (string | undefined)[] {
  switch (event.type) {
    case 'session_started':
      return [event.task];
    case 'commentary':
    case 'person_said':
      return [event.text];
    case 'question_asked':
      return [event.question];
    case 'question_closed':
      return [event.reply ?? undefined];
    case 'approval_answered':
      return [event.note];
    case 'session_ended':
      return [event.answer, event.problem?.cause];
    case 'step_finished':
      return event.view?.type === 'page' ? [event.view.title, event.view.url] : [];
    case 'step_proposed': {
      const { kind, summary, text, place, effect } = event.description;
      if (kind === 'look') return [];
      const target = 'target' in effect ? effect.target : undefined;
      const path = 'path' in effect ? effect.path : undefined;
      return [summary, text, target?.name, target?.window, target?.url, path, place];
    }
    default:
      return [];
  }
}

/** `latestStep` places an event that belongs to no step of its own. */
export function addSearchLine(
  database: Database,
  session: number,
  event: ShownEvent,
  latestStep: number,
): void {
  const text = searchableText(event).reduce<string>((joined, part) => {
    if (!part || joined.includes(part)) return joined;
    return joined ? `${joined} · ${part}` : part;
  }, '');
  if (!text) return;
  const line = text.slice(0, event.type === 'session_started' ? undefined : LINE_LENGTH).toWellFormed();
  database.run(
    'INSERT INTO search_lines VALUES (?, ?, ?, ?, ?)',
    session,
    event.seq,
    stepOf(event, latestStep),
    line,
    fold(line),
  );
}

function stepOf(event: ShownEvent, latestStep: number): number | null {
  if (event.type === 'session_started' || event.type === 'session_ended') return null;
  if ('step' in event) return event.step ?? null;
  // Words that come before an action are about that action.
  return event.type === 'commentary' || event.type === 'person_said' ? latestStep + 1 : latestStep;
}

export function indexSession(database: Database, session: number, title: string): void {
  const lines = database.all<{ folded: string }>(
    'SELECT folded FROM search_lines WHERE session = ?',
    session,
  );
  const words = new Set([fold(title), ...lines.map(({ folded }) => folded)].join(' ').split(/\s+/));
  database.run(
    'INSERT OR REPLACE INTO search_words (rowid, words) VALUES (?, ?)',
    session,
    `  ${[...words].map(padded).join('  ')}`,
  );
}
