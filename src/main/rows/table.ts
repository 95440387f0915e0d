import { basename } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { MAX_ROWS, rowList } from '../../shared/rows.ts';
import { shorten } from '../../shared/text.ts';
import { type Grid, type Line, readGrids } from './grids.ts';

export interface Table {
  sheets: string[];
  sheet?: string;
  separator?: string;
  headings: string[];
  lines: (Line & { fault?: string })[];
  notes: string[];
}

const TOTAL = /^(grand|sub)?(totals?|totale|totaal|totaux|sum|suma|summe|gesamt|итого|合計|合计)$/;

/** Letter case, accents and whatever stands between words make no difference to a name. */
export const plainName = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[^\p{L}\p{M}\p{N}]/gu, '');

/** The columns that a name can mean. A unit or remark in brackets counts only where no heading is the name itself. */
export function columnsNamed(name: string, headings: readonly string[]): number[] {
  const forms = [(text: string) => text, plainName, (text: string) => plainName(text.replace(/[([].*/s, ''))];
  const found = forms.map((form) =>
    headings.flatMap((heading, index) => (form(name) && form(heading) === form(name) ? index : [])),
  );
  return found.find((columns) => columns.length > 0) ?? [];
}

export const rowsWords = (numbers: readonly number[]): string =>
  `${numbers.length > 1 ? 'rows' : 'row'} ${shorten(rowList(numbers).replaceAll(',', ', '), 80)}`;

export function checkCount(name: string, count: number): void {
  if (count === 0) throw new Failure(`${name} has no rows.`, 'Add some, or choose another.');
  if (count > MAX_ROWS)
    throw new Failure(`${name} has more than ${MAX_ROWS.toLocaleString('en')} rows.`, 'Split it.');
}

const filled = ({ cells }: Line): string[] => cells.filter((cell) => cell.trim());

/** Reads the table whose headings have most of `names`. Titles above it, empty rows and totals are no rows. */
export async function readTable(path: string, names: readonly string[], sheet?: string): Promise<Table> {
  const name = basename(path);
  const grids = await readGrids(path);
  const sheets = grids.flatMap((grid) => (grid.hidden ? [] : (grid.sheet ?? [])));
  const { grid, head, rivals } = findHeadings(name, chosenGrids(name, grids, sheet), names);
  const headings = head.cells.map((cell) => cell.trim());
  const isHead = (line: Line): boolean => line.cells.join().trim() === head.cells.join().trim();
  const below = grid.lines().filter((line) => line.number > head.number && filled(line).length > 0);
  const body = below.filter((line) => !isHead(line));

  const isTotal = (line: Line): boolean =>
    (line === body.at(-1) && !!line.sums && !body[0]?.sums) ||
    (TOTAL.test(plainName(filled(line)[0] ?? '')) &&
      (line === body.at(-1) || !!line.sums || /^(sub|grand)/.test(plainName(filled(line)[0] ?? ''))) &&
      filled(line)
        .slice(1)
        .every((cell) => !/\p{L}{4}/u.test(cell)));
  const leftOut = { 'a total': body.filter(isTotal), hidden: body.filter(({ hidden }) => hidden) };
  const notes = Object.entries(leftOut).flatMap(([why, lines]) =>
    lines.length > 0 ? `Left out as ${why}: ${rowsWords(lines.map(({ number }) => number))}.` : [],
  );
  const lines = body.filter((line) => !line.hidden && !leftOut['a total'].includes(line));
  checkCount(name, lines.length);

  // A separator inside a cell that has no quotes moves all that follows it one column on.
  const fault = `It has more cells than there are headings. Put quotes round a cell that holds “${grid.separator}”.`;
  const narrowest = Math.max(headings.length, Math.min(...lines.map(({ cells }) => cells.length)));
  const spills = ({ cells }: Line): boolean =>
    cells.length > narrowest || cells.slice(headings.length).some((cell) => cell.trim());
  return {
    ...{ sheets, sheet: rivals ? undefined : grid.sheet, separator: grid.separator, headings, notes },
    lines: lines.map((line) => (grid.separator && spills(line) ? { ...line, fault } : line)),
  };
}

function chosenGrids(name: string, grids: Grid[], sheet: string | undefined): Grid[] {
  if (sheet === undefined) return grids.filter(({ hidden }) => !hidden);
  const sheets = grids.flatMap((grid) => grid.sheet ?? []);
  const [index] = columnsNamed(sheet, sheets);
  if (index !== undefined) return grids.slice(index, index + 1);
  throw new Failure(
    `${name} has no sheet “${shorten(sheet, 40)}”.`,
    sheets.length > 0 ? `Its sheets are: ${sheets.join(', ')}.` : 'Only a workbook has sheets.',
  );
}

/** `rivals` says that another sheet would do as well. */
function findHeadings(name: string, grids: Grid[], names: readonly string[]) {
  const candidates = grids.flatMap((grid) =>
    grid.top.map((head) => ({
      grid,
      head,
      matches: names.filter((each) => columnsNamed(each, head.cells).length > 0).length,
      width: filled(head).length,
    })),
  );
  const [best] = candidates.toSorted((a, b) => b.matches - a.matches || b.width - a.width);
  if (!best?.width) throw new Failure(`${name} is empty.`, 'Give a table with headings and rows.');
  const rivals = candidates.some(
    ({ grid, head, matches }) =>
      grid.sheet !== best.grid.sheet && matches > 0 && matches === best.matches && head !== grid.top.at(-1),
  );
  return { ...best, rivals };
}
