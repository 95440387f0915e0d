import { fold } from '../../shared/folding.ts';
import { DENSE, isShort, type Term } from '../../shared/search-terms.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { Database } from './database.ts';

/*
 * Search has two levels. `search_lines` holds each event's text, and tells where in a session a word is.
 * `search_words` holds each ended session's distinct words under a trigram index, and tells which sessions
 * may have it. A session that is still running is searched by its lines alone.
 */

/** How much of one step's text can be found. */
const LINE_LENGTH = 20_000;
/** What may stand right before a short word, other than a space. */
const OPENERS = [...'"\'“”‘’„«»([{<`*/\\-‐–—.,:;¿¡|=+$€£#@_'];
/** The index is asked about this many words at most. */
const MAX_WORDS = 12;
const MAX_PATTERNS = 300;

/** A trigram index cannot find fewer than three characters, so each dense character is padded to three. */
function padded(word: string): string {
  return word.replace(DENSE, '·$&·');
}

/** A word that is too short for the index is looked for with what may come before it. */
function formsOf(word: string): string[] {
  if (!isShort(word)) return [padded(word)];
  return [' ', ...OPENERS].map((before) => ([...word].length === 1 ? ` ${before}` : before) + word);
}

/** A session that has the terms has one form from each list among its words. Its lines settle whether it does. */
export function indexedForms(terms: readonly Term[]): string[][] {
  return terms
    .flatMap(({ typed, words }) => {
      const long = words.filter((word) => !isShort(word));
      if (long.length > 0) return long.map(formsOf);
      const [first] = words;
      const stretch = typed !== first && !isShort(typed) && !/\s/.test(typed) ? [padded(typed)] : [];
      return [first ? [...formsOf(first), ...stretch] : formsOf(typed)];
    })
    .slice(0, MAX_WORDS);
}

export function indexQuery(forms: readonly string[][]): string {
  const quoted = (form: string): string => `"${form.replaceAll('"', '""')}"`;
  return forms.map((choices) => `(${choices.map(quoted).join(' OR ')})`).join(' AND ');
}

/** Gives SQL its REGEXP operator. */
export function addPatternFunction({ connection }: Database): void {
  const compiled = new Map<string, RegExp>();
  connection.function('regexp', (source, text) => {
    const pattern = compiled.get(String(source)) ?? new RegExp(String(source), 'u');
    if (compiled.size > MAX_PATTERNS) compiled.clear();
    compiled.set(String(source), pattern);
    return Number(pattern.test(String(text)));
  });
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
  const line = text.slice(0, event.type === 'step_proposed' ? LINE_LENGTH : undefined).toWellFormed();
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
