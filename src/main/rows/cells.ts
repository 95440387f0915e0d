import { resolve } from 'node:path';
import { type Routine, type RoutineValue, takesFiles } from '../../shared/routines/routines.ts';
import { shorten } from '../../shared/text.ts';
import { respeller } from './spelling.ts';
import type { Table } from './table.ts';

/** What one line of a table gives a routine. */
export interface Entry {
  number: number;
  cells: string[];
  values: Record<string, string>;
  fault?: string;
}

const ERROR = /^(#(N\/A|(REF|VALUE|DIV\/0|NUM|NULL|SPILL|CALC)!|NAME\?|#{3,})|Err:\d{3})$/;
/** What a spreadsheet makes of a long number, such as an account's. */
const CUT_SHORT = /^\d[.,]\d+E\+\d\d$/;

const tidy = (cell = ''): string => cell.replace(/\r\n?/g, '\n').trim();

function faultIn({ name, default: usual }: RoutineValue, cell: string): string | undefined {
  if (!cell && usual === undefined) return `“${name}” is empty. Fill it in, or delete the row.`;
  if (ERROR.test(cell)) return `“${name}” holds the error ${cell}. Correct its formula.`;
  if (CUT_SHORT.test(cell)) return `“${name}” is ${cell}, which has lost digits. Format its column as text.`;
  return undefined;
}

/** An empty cell leaves a value at its default. A file's path starts from `folder`. */
export function readCells(
  routine: Routine,
  { lines }: Table,
  columns: ReadonlyMap<string, number>,
  folder: string,
): { entries: Entry[]; notes: string[] } {
  const entries: Entry[] = lines.map(({ number, cells, fault }) => ({ number, cells, values: {}, fault }));
  const notes: string[] = [];
  for (const value of routine.values) {
    const { name, kind = 'text', example = value.default ?? '' } = value;
    const column = columns.get(name);
    if (column === undefined) continue;
    const texts = lines.map(({ cells }) => tidy(cells[column]));
    const respell = respeller(kind === 'text' ? example : '', texts);
    let note: string | undefined;
    for (const [index, entry] of entries.entries()) {
      const cell = texts[index] ?? '';
      const text = respell(cell);
      if (lines[index]?.uncalculated?.includes(column))
        entry.fault ??= `“${name}” is a formula with no result. Open the table in a spreadsheet, and save it.`;
      entry.fault ??= faultIn(value, cell);
      if (text === null)
        entry.fault ??= `“${name}” is “${shorten(cell, 40)}”, and could be misread. Write it as in the recording, where it was “${example}”.`;
      else if (text !== cell)
        note ??= `“${name}” is spelled as in the recording: “${cell}” becomes “${text}”.`;
      if (!cell) continue;
      const paths = takesFiles(value) && cell.split('\n').map((path) => resolve(folder, path.trim()));
      entry.values = { ...entry.values, [name]: paths ? paths.join('\n') : (text ?? cell) };
    }
    if (note) notes.push(note);
  }
  return { entries, notes };
}
