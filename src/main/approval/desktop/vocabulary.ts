import { RISK_ORDER, type Risk, type Span } from '../../../shared/actions/verdicts.ts';
import { LANGUAGES } from './languages/index.ts';
import type { Language } from './languages/language.ts';
import { normalise, PhraseSet } from './phrases.ts';

type ListName = {
  [Name in keyof Language]-?: Language[Name] extends string | undefined ? Name : never;
}[keyof Language];
type TableName = 'actions' | 'buttonActions' | 'warnings';

const compiled = new Map<string, PhraseSet>();

function phraseSet(key: string, pick: (language: Language) => string | undefined): PhraseSet {
  const set = compiled.get(key) ?? new PhraseSet(LANGUAGES.map(pick));
  compiled.set(key, set);
  return set;
}

const list = (name: ListName): PhraseSet => phraseSet(name, (language) => language[name]);

/** Whether any of the texts holds a phrase of that list, in any language. */
export function mentions(name: ListName, ...texts: (string | undefined)[]): boolean {
  return texts.some((text) => text !== undefined && list(name).has(normalise(text)));
}

/** Whether a name is made of nothing but that list's phrases. "Close" is on a list; "Close position" is not. */
export function isListed(name: ListName, text: string): boolean {
  const words = normalise(text);
  const spans = list(name).spans(words);
  return (
    spans.length > 0 &&
    words
      .split('')
      .every((letter, at) => letter === ' ' || spans.some(({ start, end }) => start <= at && at < end))
  );
}

export interface Meaning {
  risk: Risk;
  /** The phrase starts or ends the text, as the verb of a command does. */
  atEdge: boolean;
}

const HAS_TOPICS: readonly Risk[] = ['pays', 'sends', 'publishes', 'installs'];

/** The worst effect that a text speaks of, leaving out look-alikes and refusals. */
export function meaningOf(text: string, ...tables: TableName[]): Meaning | undefined {
  const words = normalise(text);
  const adjoins = (a: Span, b: Span): boolean =>
    a.end <= b.start && /^(?: |的|の|い)?$/.test(words.slice(a.end, b.start));
  const between = (before: ListName, span: Span, after: ListName): boolean =>
    list(before)
      .spans(words)
      .some((other) => adjoins(other, span)) ||
    list(after)
      .spans(words)
      .some((other) => adjoins(span, other));
  const isLookAlike = (span: Span): boolean =>
    list('lookAlikes')
      .spans(words)
      .some((other) => other.start <= span.start && span.end <= other.end);
  // In running text, "cannot be undone" and "payment details" are no reason to relax.
  const isProse = tables.includes('warnings');

  for (const risk of RISK_ORDER) {
    const spans = tables
      .flatMap((table) => phraseSet(`${table}.${risk}`, (language) => language[table][risk]).spans(words))
      .filter((span) => !isLookAlike(span))
      .filter(
        (span) =>
          isProse ||
          !(
            between('negations', span, 'negationsAfter') ||
            (HAS_TOPICS.includes(risk) && between('topicsBefore', span, 'topics'))
          ),
      );
    if (spans.length > 0) {
      return { risk, atEdge: spans.some((span) => span.start === 0 || words.length - span.end <= 2) };
    }
  }
  return undefined;
}
