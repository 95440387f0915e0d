import { beyond } from '../faults.ts';
import { MAX_CELLS } from '../limits.ts';
import type { Cell, Row } from '../model.ts';

/** Spreadsheets keep 15 digits. What follows them is an artefact of binary fractions. */
export const rounded = (number: number): number => Number(number.toPrecision(15));

export function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

export function columnIndex(reference: string): number {
  const letters = /^[A-Z]*/.exec(reference.toUpperCase())?.[0] ?? '';
  return [...letters].reduce((index, letter) => index * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/** Gives a function that puts a cell into a row, and counts a workbook's cells against the limit. */
export function cellPlacer(name: string): (row: Row, column: number, cell: Cell) => void {
  let count = 0;
  return ({ cells }, column, cell) => {
    count += Math.max(0, column + 1 - cells.length);
    if (count > MAX_CELLS) throw beyond(name, `${MAX_CELLS.toLocaleString('en')} cells`);
    while (cells.length < column) cells.push(null);
    cells[column] = cell;
  };
}
