import { SHORTEST_NEEDLE, StringSearch } from './string-search.ts';

export interface Range {
  start: number;
  end: number;
}

const LETTER = /[\p{L}\p{N}]/gu;

/** Only the letters and digits, in lower case, and where each stood. */
function skeleton(text: string): { letters: string; places: Range[] } {
  let letters = '';
  const places: Range[] = [];
  for (const { 0: letter, index: start } of text.matchAll(LETTER)) {
    // The upper case first, since a final sigma and a sharp s have two lower ones.
    const plain = letter.normalize('NFD').replace(/\p{M}/gu, '').toUpperCase().toLowerCase();
    letters += plain;
    for (let count = plain.length; count > 0; count--) places.push({ start, end: start + letter.length });
  }
  return { letters, places };
}

/**
 * Finds values that were reworked on their way: put in another case, spaced out, hyphenated or cut short.
 * A trace has a whole value's letters and digits, or `shortest` of them in a row.
 */
export function findTraces(values: string[], text: string, shortest = Number.POSITIVE_INFINITY): Range[] {
  const pieces = values.flatMap((value) => {
    const { letters } = skeleton(value);
    const length = Math.min(shortest, letters.length);
    if (length < SHORTEST_NEEDLE) return [];
    return Array.from({ length: letters.length - length + 1 }, (_, at) => letters.slice(at, at + length));
  });
  if (pieces.length === 0) return [];
  const { letters, places } = skeleton(text);
  const traces: Range[] = [];
  for (const { at, needle } of new StringSearch(pieces).in(letters)) {
    const [start, end] = [places[at]?.start ?? 0, places[at + needle.length - 1]?.end ?? 0];
    const last = traces.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else traces.push({ start, end });
  }
  return traces;
}
