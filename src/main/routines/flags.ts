import { fold } from '../../shared/folding.ts';
import { isAmbiguous, placesOf } from '../../shared/routines/places.ts';
import { type Flag, isAct, type RoutineStep, SLOT } from '../../shared/routines/routines.ts';
import { findWords, textsOf } from '../../shared/routines/texts.ts';
import { SECRET_PLACEHOLDER } from '../../shared/secrets.ts';
import { shorten } from '../../shared/text.ts';

// Nothing here knows what a text means. It only tells where one could have come from, and leaves the rest to be decided.

/** What was known when a step was taken. */
export interface Sources {
  /** All that the person said, but for their replies. */
  said: string;
  /** Their replies to Claude's questions, which were about that run. */
  replied: string;
  /** The pages, files and output that Claude had read. */
  read: string;
  /** What Claude itself had put in by then. */
  written: string;
  /** Whether a screenshot could have shown Claude anything. */
  sawScreen: boolean;
}

export type Suspect = Omit<Flag, 'id' | 'steps'>;

const WORD = /[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_.,@+'’:-]*[\p{L}\p{M}\p{N}])?/gu;
/** An address's site, and a command's options, variables and redirections. */
const SYNTAX = /\w+:\/\/[^/\s]*|(?<=^|\s)--?\p{L}[\w-]*|\$\w+|\/dev\/null|\d?>&\d|(?<=\s)\d>/gu;
const ROW = /^(table cell|list item|tree item|icon|table row|link|radio button|menu item)$/;

function has(within: string, text: string): boolean {
  const wanted = searchable(text).trim();
  return wanted === '' || findWords(within, wanted).length > 0;
}

/** Sources as they are searched. */
export const searchable = (text: string): string => fold(text).replace(/\s+/g, ' ');

/** What is left of a text without its slots and secrets. */
const partsOf = (text: string): string[] =>
  text.replace(SLOT, '\0').replace(SECRET_PLACEHOLDER, '\0').split('\0');

const wordsOf = (texts: string[]): string[] => [
  ...new Set(texts.flatMap(partsOf).flatMap((part) => part.match(WORD) ?? [])),
];

function nameFrom(label: string, fallback: string): string {
  const words =
    partsOf(label)
      .join(' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.slice(0, 3).join('-')].slice(0, 30).join('') || fallback;
}

function valueSuspect(text: string, sources: Sources, name: string): Suspect {
  const quote = `“${shorten(text, 60)}”`;
  const reason = has(sources.replied, text)
    ? `You gave ${quote} when Claude asked, so it may be different next time.`
    : has(sources.read, text)
      ? `Claude read ${quote} during the task, so it may be different next time.`
      : `${quote} did not come from you. Claude may have taken it from what it saw.`;
  return { kind: 'value', text, reason, suggestedName: name, resolutions: ['value', 'ask', 'keep'] };
}

/** One question for the whole step, unless a single word in a single place is all that is in doubt. */
function stepSuspect(step: RoutineStep, words: string[], sources: Sources): Suspect[] {
  const [only] = words;
  if (!only) return [];
  if (words.length === 1 && !isAmbiguous([step], only, placesOf([step], only)))
    return [valueSuspect(only, sources, 'value')];
  const figuresFirst = words.toSorted((a, b) => Number(/\d/.test(b)) - Number(/\d/.test(a)));
  const some = figuresFirst.slice(0, 5).map((word) => `“${shorten(word, 30)}”`);
  const reason = `${some.join(', ')}${words.length > 5 ? ' and more' : ''} did not come from you, and may rest on what Claude saw that day.`;
  return [{ kind: 'value', text: '', words, reason, suggestedName: 'step', resolutions: ['ask', 'keep'] }];
}

/** Words that Claude had read, or that could be a figure or a name from the screen, or a sum of what it read. */
function learntIn(code: string[], { said, replied, read, written, sawScreen }: Sources): string[] {
  const sawFigures = sawScreen || /\d/.test(read);
  return wordsOf(code.map((text) => text.replace(SYNTAX, ' '))).filter(
    (word) =>
      !has(said, word) &&
      !has(written, word) &&
      (has(read, word) ||
        has(replied, word) ||
        (sawFigures && /\d.*\d/.test(word)) ||
        (sawScreen && /^\p{Lu}\p{Ll}|@/u.test(word))),
  );
}

function choiceIn(step: RoutineStep, { said, written }: Sources): Suspect[] {
  if (step.type === 'page_call' && !step.listed?.row) return [];
  if (
    step.type !== 'page_click' &&
    step.type !== 'page_call' &&
    (step.type !== 'pointer' || /scroll|move/.test(step.gesture))
  )
    return [];
  const { name, role, appearance, editable, place } = step.target;
  const row = step.type === 'pointer' ? undefined : step.listed?.row;
  const suspect = (text: string, what: string): Suspect[] => [
    {
      kind: 'choice',
      text,
      reason: `Claude chose ${what} from what was on the screen, and another may be right next time.`,
      suggestedName: row ? 'row' : 'choice',
      resolutions: text && !text.includes('{{') ? ['value', 'ask', 'keep'] : ['ask', 'keep'],
    },
  ];
  const isMeant = (text: string): boolean => partsOf(text).every((part) => has(`${said} ${written}`, part));
  if (row) return isMeant(row) ? [] : suspect(row, `the row “${shorten(row, 60)}”`);
  if (editable || place) return [];
  const byPlace = step.type === 'page_click' && /:(nth|first|last)-|nth=/.test(step.selector ?? '');
  if (appearance?.decisive || byPlace) return suspect('', `one of several like “${shorten(name, 60)}”`);
  return ROW.test(role) && !isMeant(name) ? suspect(name, `“${shorten(name, 60)}”`) : [];
}

/** What in a step did not come from the person, and so may be different next time. */
export function suspectsIn(step: RoutineStep, sources: Sources): Suspect[] {
  if (!isAct(step)) return [];
  if ((step.type === 'type' || step.type === 'page_type') && (step.target.place ?? 'search') === 'search') {
    // A tab leads to another field.
    const texts = partsOf(step.text).flatMap((part) => part.split('\t').map((text) => text.trim()));
    return [...new Set(texts)]
      .filter((text) => wordsOf([text]).length > 0 && !has(sources.said, text))
      .map((text) => valueSuspect(text, sources, nameFrom(step.target.name, 'text')));
  }
  const inputs = step.type === 'command' ? [step.command] : textsOf(step, 'input');
  const writes = step.type === 'write' || step.type === 'replace' || step.type === 'insert';
  const saw = sources.sawScreen || `${sources.read}${sources.replied}`.trim() !== '';
  const unsaid = writes && saw ? wordsOf([step.text]).filter((word) => !has(sources.said, word)) : [];
  const words = [...new Set([...learntIn(inputs, sources), ...unsaid])];
  return [...stepSuspect(step, words, sources), ...choiceIn(step, sources)];
}
