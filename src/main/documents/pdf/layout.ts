import type { Box, Glyph } from './glyphs.ts';
import { FROM_THE_RIGHT, type Letter, phrasesOf } from './reading-order.ts';

/** Letters that stand together on a line: a table's cell, or a line of one column. */
interface Run extends Box {
  text: string;
  turns: number;
  letters: Letter[];
}

/** In heights of the line. A wider gap parts two runs. */
const WORD_GAP = 0.8;
const SPACE = 0.25;
const MAX_COLUMNS = 300;

const heightOf = ({ top, bottom }: Box): number => top - bottom;
const middleOf = ({ top, bottom }: Box): number => (top + bottom) / 2;
const level = (a: Box, b: Box): boolean =>
  Math.min(a.top, b.top) - Math.max(a.bottom, b.bottom) >= Math.min(heightOf(a), heightOf(b)) / 2;

function upright(box: Box, turns: number): Box {
  if (turns === 0) return box;
  return upright({ left: box.bottom, right: box.top, top: -box.left, bottom: -box.right }, turns - 1);
}

function runsOf(glyphs: Glyph[]): Run[] {
  const runs: Run[] = [];
  let space = '';
  let raised = false;
  for (const { text, box: turned, turns } of glyphs) {
    if (!turned) {
      if (space !== '\n') space = text;
      continue;
    }
    const box = upright(turned, turns);
    const run = runs.at(-1);
    const near = run && Math.max(box.left - run.right, run.left - box.right) <= WORD_GAP * heightOf(run);
    if (near && space !== '\n' && run.turns === turns && level(run, box)) {
      const gap = box.left - run.right > SPACE * heightOf(run) ? ' ' : '';
      // A footnote's number must not read as one more digit of a figure.
      const small =
        heightOf(box) < 0.8 * heightOf(run) && middleOf(box) > middleOf(run) + 0.1 * heightOf(run);
      run.text += (space || gap) + (small && !raised && /\d/.test(text) ? '^' : '') + text;
      raised = small;
      run.left = Math.min(run.left, box.left);
      run.right = Math.max(run.right, box.right);
    } else runs.push({ ...box, text, turns, letters: [] });
    runs.at(-1)?.letters.push({ ...box, text });
    space = '';
  }
  return runs.filter(({ text }) => text);
}

function linesOf(runs: Run[]): [Run, ...Run[]][] {
  const lines: [Run, ...Run[]][] = [];
  for (const run of runs.toSorted((a, b) => middleOf(b) - middleOf(a))) {
    const line = lines.at(-1);
    // Against the newest run too, so that one tall letter does not gather several lines.
    if (line && level(line[0], run) && level(line.at(-1) ?? run, run)) line.push(run);
    else lines.push([run]);
  }
  return lines;
}

/** From the left. Words that read from the right come in any order, so their runs are made again from where the letters stand. */
function inOrder(line: Run[]): Letter[] {
  if (!line.some(({ text }) => FROM_THE_RIGHT.test(text))) return line.toSorted((a, b) => a.left - b.left);
  return phrasesOf(
    line.flatMap(({ letters }) => letters),
    WORD_GAP,
  );
}

function laidOut(runs: Run[]): string {
  const left = runs.reduce((least, run) => Math.min(least, run.left), Number.POSITIVE_INFINITY);
  const widths = runs.map((run) => (run.right - run.left) / run.text.length).sort((a, b) => a - b);
  // On the narrow side, so that most runs end before the next column starts.
  const column = Math.max(1, widths[Math.floor(widths.length / 4)] ?? 0);
  let above: Run | undefined;
  return linesOf(runs)
    .map((line) => {
      const [first] = line;
      const apart = above && above.bottom - first.top > 0.7 * Math.min(heightOf(above), heightOf(first));
      above = first;
      let text = '';
      let right = Number.NEGATIVE_INFINITY;
      for (const run of inOrder(line)) {
        const start = Math.min(MAX_COLUMNS, Math.round((run.left - left) / column));
        const near = run.left - right <= WORD_GAP * heightOf(run);
        text = (near ? `${text} ` : text.padEnd(Math.max(start, text ? text.length + 2 : 0))) + run.text;
        right = run.right;
      }
      return apart ? `\n${text}` : text;
    })
    .join('\n');
}

/** A page's text as it stands there, so that a figure stays in its column. Text in another direction follows. */
export function layOut(glyphs: Glyph[]): string {
  return [...Map.groupBy(runsOf(glyphs), ({ turns }) => turns).values()]
    .map(laidOut)
    .sort((a, b) => b.length - a.length)
    .join('\n\n')
    .toWellFormed();
}
