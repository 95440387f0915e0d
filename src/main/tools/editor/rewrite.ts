import { diffArrays } from 'diff';
import type { Part } from './encoding.ts';
import { lineEndNear, lineEnds } from './lines.ts';

/** New text for a stretch of a text. */
export interface Splice {
  start: number;
  end: number;
  text: string;
  /** Whether its line ends are meant as they are. Otherwise each is LF, and stands for the file's own. */
  literal: boolean;
}

/** Comparing takes time with the square of this. Past it, lines are compared one by one. */
const MAX_EDITS = 2000;
/** How many more old lines than new ones are looked at for what a changed passage still has of them. */
const SLACK = 100;

/**
 * The whole text after a splice, with all that was only written back as stretches of the old text. So a line end
 * or a byte that the model cannot see stays as it is.
 */
export function rewrite(text: string, { start, end, text: next, literal }: Splice): Part[] {
  const ends = literal ? /\n/g : lineEnds(text);
  const lines = (source: string, each: RegExp): string[] =>
    source.split(each.source === '\\r' ? /(?<=\r)/ : /(?<=\n)/).filter(Boolean);
  const words = (source: string): string[] => source.match(literal ? /\w+|./gsu : /\w+|\r\n|./gsu) ?? [];
  const shown = (piece: string): string => piece.replace(ends, '\n').toWellFormed();
  const old = lines(text.slice(start, end), ends);
  const keys = old.map(shown);
  const starts = [start];
  for (const line of old) starts.push((starts.at(-1) ?? 0) + line.length);
  const startOf = (line: number): number => starts[line] ?? end;
  const only = new Map<string, number>();
  for (const [line, key] of keys.entries()) only.set(key, only.has(key) ? -1 : line);
  const parts: Part[] = [{ start: 0, end: start }];

  function add(added: string, at: number): void {
    parts.push(literal ? added : added.replaceAll('\n', lineEndNear(text, Math.max(0, at - 1))));
  }

  /** Puts changed lines in the place of the old ones from `first` to before `last`. */
  function change(first: number, last: number, changed: string[]): void {
    if (changed.length === 0) return;
    let at = startOf(first);
    const before = words(text.slice(at, startOf(last)));
    const steps = diffArrays(before.map(shown), words(changed.join('')), { maxEditLength: MAX_EDITS });
    if (!steps) {
      const paired = changed.length > 1 && changed.length === last - first;
      if (!paired) add(changed.join(''), at);
      else for (const [index, line] of changed.entries()) change(first + index, first + index + 1, [line]);
      return;
    }
    let word = 0;
    for (const { added, removed, value } of steps) {
      if (added) {
        add(value.join(''), at);
        continue;
      }
      const length = before.slice(word, word + value.length).join('').length;
      if (!removed) parts.push({ start: at, end: at + length });
      word += value.length;
      at += length;
    }
  }

  let expected = 0;
  let changed: string[] = [];
  for (const line of lines(next, /\n/)) {
    const found = changed.length === 0 && keys[expected] === line ? expected : (only.get(line) ?? -1);
    if (found < 0) {
      changed.push(line);
      continue;
    }
    change(
      expected,
      Math.min(found < expected ? old.length : found, expected + changed.length + SLACK),
      changed,
    );
    parts.push({ start: startOf(found), end: startOf(found + 1) });
    [expected, changed] = [found + 1, []];
  }
  change(expected, Math.min(old.length, expected + changed.length + SLACK), changed);
  return [...parts, { start: end, end: text.length }];
}
