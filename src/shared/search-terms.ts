import { fold } from './folding.ts';
import { escapePattern } from './text.ts';

/** A word or a phrase of a query. All of it is folded. */
export interface Term {
  typed: string;
  /** What stands between its spaces and punctuation. There is none in a term such as `...`. */
  words: string[];
  /** Matches it in folded text: as typed, or as its words with any punctuation between them. */
  pattern: RegExp;
}

/** Scripts whose words can be one or two characters long, and stand without spaces between them. */
export const DENSE =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{Extended_Pictographic}]/gu;
/** A few marks belong to their word, as in `C#` and `50%`. */
const GAP = /(?:(?![#%&@_])[\s\p{P}`<>|ʼ])+/u;
/** Text in quotes, where an apostrophe is no quote, or else a word up to the next space or comma. */
const TERM =
  /["“”„«»「『][^"“”„«»」』]+["“”«»」』]|(?<![\p{L}\p{N}])['‘‚].+?['’‘](?![\p{L}\p{N}])|(?:[^\s,;、。،—]|(?<=\d),(?=\d))+/gu;

/** A word of one or two letters matches only at the start of a word. */
export function isShort(word: string): boolean {
  return [...word].length < 3 && word.search(DENSE) < 0;
}

function termOf(typed: string): Term {
  const words = typed.split(GAP).filter(Boolean);
  const whole = words.map(escapePattern).join(GAP.source);
  const start = isShort(words[0] ?? '') ? '(?<![\\p{L}\\p{N}])' : '';
  const sources = words.length === 0 ? [escapePattern(typed)] : [start + whole];
  // It may be a stretch from the middle of a word.
  if (start && !isShort(typed)) sources.push(escapePattern(typed));
  return { typed, words, pattern: new RegExp(sources.join('|'), 'u') };
}

/** Punctuation on its own is searched for only when the query has nothing else. */
export function searchTerms(query: string): Term[] {
  const folded = fold(query);
  const terms = [...new Set(folded.match(TERM))].map(termOf).filter(({ words }) => words.length > 0);
  return terms.length > 0 ? terms : (folded.match(/\S+/g) ?? []).map(termOf);
}

export function hasEvery(terms: readonly Term[], text: string): boolean {
  const folded = fold(text);
  return terms.every(({ pattern }) => pattern.test(folded));
}
