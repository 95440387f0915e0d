import { type Reading, slotFor } from '../../shared/routines/routines.ts';
import { fillSlots } from '../../shared/routines/texts.ts';
import { shorten } from '../../shared/text.ts';

type LookUp = (kind: string, name: string) => string | undefined;

const [ANY, WANTED] = ['\0', '\uffff'];
const WORD = /[\p{L}\p{N}]/u;

const even = (text: string): string => text.replace(/[\0\uffff]/g, '').replace(/[^\S\n]+/g, ' ');
const linesOf = (text: string): string[] => text.split('\n').flatMap((line) => line.trim() || []);

/** A control's ref is another on every page load, and its position in a window may be. */
export const withoutRefs = (text: string): string => text.replace(/\[e\d+ /g, '[').replace(/@\d+,\d+\b/g, '');

/** Whether a place in a line lies inside a word or a number, so that “12” is not found in “112” or “12.50”. */
function splitsWord(line: string, at: number): boolean {
  const [before, after] = [line.slice(Math.max(0, at - 2), at), line.slice(at, at + 2)];
  if (/\d[.,]$/.test(before) && /^\d/.test(after)) return true;
  if (/\d$/.test(before) && /^[.,]\d/.test(after)) return true;
  const pair = before.slice(-1) + after.slice(0, 1);
  const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u.test(pair);
  return pair.length === 2 && !unspaced && [...pair].every((letter) => WORD.test(letter));
}

/**
 * Finds one line of a pattern in one line of text, from the left and with no going back, so that it takes linear
 * time. Gives the wanted part, or else all that matched.
 */
function matchLine(pattern: string, line: string, from: number): { text: string; end: number } | undefined {
  const parts = pattern.split(/([\0\uffff])/);
  let [start, end] = [from, from];
  let wanted: string | undefined;
  for (let index = 0; index < parts.length; index += 2) {
    const [gap, part = ''] = [parts[index - 1], parts[index]];
    const [first, last] = [index === 0, index === parts.length - 1];
    let at = last && !part ? line.length : line.indexOf(part, gap === WANTED ? end + 1 : end);
    const fits = (): boolean =>
      !part || !((first && splitsWord(line, at)) || (last && splitsWord(line, at + part.length)));
    while (at >= 0 && !fits()) at = line.indexOf(part, at + 1);
    if (at < 0) return undefined;
    if (first) start = at;
    if (gap === WANTED) wanted = line.slice(end, at).trim();
    end = at + part.length;
  }
  return wanted === '' ? undefined : { text: wanted ?? line.slice(start, end), end };
}

/** All that a step's pattern finds in a text, in order. */
export function matchesOf(step: Reading, source: string, lookUp: LookUp): string[] {
  const own = step.type === 'read' ? step.name : undefined;
  if (own && step.pattern.trim() === slotFor(own, 'result')) return source.trim() ? [source.trim()] : [];
  const filled = fillSlots(even(step.pattern), (kind, name) =>
    kind === 'result' && name === own ? WANTED : kind === 'any' ? ANY : even(lookUp(kind, name) ?? '').trim(),
  );
  const [patterns, lines] = [linesOf(filled), linesOf(even(source))];
  const [only] = patterns;
  if (only && patterns.length === 1) {
    return lines.flatMap((line) => {
      const found: string[] = [];
      for (let match = matchLine(only, line, 0); match; ) {
        found.push(match.text);
        // One that begins with a gap takes its line from the start.
        const more: boolean = match.end < line.length && !/^[\0\uffff]/.test(only);
        match = more ? matchLine(only, line, match.end) : undefined;
      }
      return found;
    });
  }
  const holder = patterns.findIndex((pattern) => pattern.includes(WANTED));
  return lines.flatMap((_, top) => {
    const found = patterns.map((pattern, down) => {
      const line = lines[top + down];
      return line === undefined ? undefined : matchLine(pattern, line, 0)?.text;
    });
    if (found.length === 0 || found.includes(undefined)) return [];
    return found[holder] ?? found.join('\n');
  });
}

/** What a step takes from its matches, or else what completes "Found …". */
export function settle(step: Reading, matches: string[]): { text: string } | { found: string } {
  const distinct = [...new Set(matches)];
  const text = step.type === 'read' && step.pick === 'last' ? matches.at(-1) : matches[0];
  if (text === undefined) return { found: 'nothing like it' };
  if (step.type === 'check' || step.pick || distinct.length === 1) return { text };
  const some = distinct.slice(0, 3).map((each) => `“${shorten(each, 40)}”`);
  return { found: `${distinct.length} different matches, such as ${some.join(' and ')}` };
}

/** For a download the result is the file's whole name, so the rest of the pattern says how that starts and ends. */
export function fitsName(step: Reading, name: string, lookUp: LookUp): boolean {
  const pattern =
    step.type === 'read' ? step.pattern.replace(slotFor(step.name, 'result'), '{{any}}') : step.pattern;
  // A second file of one name gets a number.
  const plain = name.replace(/ ?\(\d+\)(?=(\.\w+)*$)/, '');
  const whole = { type: 'check', id: step.id, from: step.from, pattern: `/${pattern}/` } as const;
  return matchesOf(whole, `/${name}/\n/${plain}/`, lookUp).length > 0;
}
