import type { Box } from './glyphs.ts';

export interface Letter extends Box {
  text: string;
}

export const FROM_THE_RIGHT = /(?=\p{L})[\p{sc=Arabic}\p{sc=Hebrew}]/u;
/** In heights of the line. */
const SPACE = 0.1;

/** `r` and `l` for letters by their direction, `n` for a digit, a space for one, and `.` for the rest. */
function kindOf(text: string): string {
  if (FROM_THE_RIGHT.test(text)) return 'r';
  if (/\p{L}/u.test(text)) return 'l';
  return /\p{Nd}/u.test(text) ? 'n' : text === ' ' ? text : '.';
}

function turned(signs: string[], stretches: RegExp): string[] {
  const result = [...signs];
  for (const { 0: stretch, index } of signs.map(kindOf).join('').matchAll(stretches))
    result.splice(index, stretch.length, ...signs.slice(index, index + stretch.length).reverse());
  return result;
}

/** Signs as they stand from the left, in the order in which they are read. */
function asRead(signs: string[]): string {
  const count = (kind: string): number => signs.filter((sign) => kindOf(sign) === kind).length;
  if (count('r') > count('l')) return turned(signs.toReversed(), /l[^r]*l|n(\.?n)*/g).join('');
  return turned(turned(signs, /(?<=r[^l]*)n(\.?n)*(?=[^l]*r)/g), /r[^l]*r/g).join('');
}

/** Joins a line's letters, from the left, into phrases that a gap of `widest` heights parts. */
export function phrasesOf(letters: Letter[], widest: number): Letter[] {
  const signs: Letter[] = [];
  for (const letter of letters) {
    const last = signs.at(-1);
    // The letters of a ligature share a place, and a vowel's mark goes with its letter.
    if (last && (/^\p{M}/u.test(letter.text) || (last.left === letter.left && last.right === letter.right)))
      last.text += letter.text;
    else signs.push({ ...letter });
  }
  const phrases: (Box & { texts: string[] })[] = [];
  for (const sign of signs.sort((a, b) => a.left - b.left)) {
    const phrase = phrases.at(-1);
    const gap = phrase ? (sign.left - phrase.right) / (sign.top - sign.bottom) : 0;
    if (!phrase || gap > widest) phrases.push({ ...sign, texts: [sign.text] });
    else {
      phrase.texts.push(...(gap > SPACE ? [' '] : []), sign.text);
      phrase.right = Math.max(phrase.right, sign.right);
    }
  }
  return phrases.map(({ texts, ...box }) => ({ ...box, text: asRead(texts) }));
}
