import { structuredPatch } from 'diff';
import { counted } from '../../../shared/text.ts';
import { sharedEdges } from './lines.ts';
import type { Shown } from './masks.ts';

const CONTEXT = 3;
/** Comparing takes time with the square of this. Past it, the whole stretch is shown as replaced. */
const MAX_EDITS = 1000;
const MAX_SIDE_LENGTH = 200_000;

export interface Diff {
  diff: string;
  added: number;
  removed: number;
  /** The first and last line of the new text that differ, counted from 1. */
  span: [number, number];
  /** The line that the first change follows. */
  above?: string;
}

function split(whole = ''): string[] {
  return (
    whole
      .match(whole.includes('\n') ? /[^\n]*\n|[^\n]+/g : /[^\r]*\r|[^\r]+/g)
      ?.map((line) => line.replace(/\r$/, '\n')) ?? []
  );
}

type Side = Pick<Shown, 'real' | 'text'> | null;

/** A unified diff, which compares the real lines and prints the masked ones. Null stands for no file. */
export function unifiedDiff(path: string, before: Side, after: Side): Diff {
  const [oldLines, newLines] = [split(before?.real), split(after?.real)];
  const [head, tail] = sharedEdges(oldLines, newLines);
  const skipped = Math.max(0, head - CONTEXT);
  const around = (lines: string[]): string[] =>
    lines.slice(skipped, lines.length - Math.max(0, tail - CONTEXT));
  const [from, to] = [around(oldLines), around(newLines)];
  const signed = (sign: string, lines: string[]): string[] =>
    lines.map((line) => sign + line.replace(/\n$/, ''));
  const hunks = structuredPatch('', '', from.join(''), to.join(''), '', '', {
    context: CONTEXT,
    maxEditLength: MAX_EDITS,
  })?.hunks ?? [
    {
      oldStart: 1,
      oldLines: from.length,
      newStart: 1,
      newLines: to.length,
      lines: signed('-', from).concat(signed('+', to)),
    },
  ];
  const range = (start: number, count: number): string =>
    `${skipped + start - (count === 0 ? 1 : 0)},${count}`;
  const [oldShown, newShown] = [around(split(before?.text)), around(split(after?.text))];
  const lines = hunks.flatMap((hunk) => {
    let [oldAt, newAt] = [hunk.oldStart - 1, hunk.newStart - 1];
    const masked = hunk.lines.map((line) => {
      const sign = line.charAt(0);
      if (sign === '\\') return line;
      if (sign === ' ') oldAt++;
      return sign + ((sign === '-' ? oldShown[oldAt++] : newShown[newAt++]) ?? '').replace(/\n$/, '');
    });
    return [`@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`].concat(
      masked,
    );
  });
  const name = (side: Side): string => (side === null ? '/dev/null' : path);
  return {
    diff: `--- ${name(before)}\n+++ ${name(after)}\n${bounded(lines).join('\n')}\n`,
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
    above: hunks[0] && oldShown[head - skipped - 1]?.replace(/\n$/, '').slice(0, MAX_SIDE_LENGTH),
    span: [head + 1, Math.max(head + 1, newLines.length - tail)],
  };
}

/** Added lines have an allowance of their own, so that a large removal cannot hide what is written. */
function bounded(lines: string[]): string[] {
  const left = { added: MAX_SIDE_LENGTH, other: MAX_SIDE_LENGTH };
  const kept = lines.filter((line) => {
    const side = line.startsWith('+') ? 'added' : 'other';
    left[side] -= line.length + 1;
    return left[side] >= 0;
  });
  const missing = lines.length - kept.length;
  return missing > 0
    ? [...kept, `\\ Too long to show: ${counted(missing, 'line')} of this change left out`]
    : kept;
}
