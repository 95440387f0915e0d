import type { Part, Sheet } from '../model.ts';

export type Content =
  | { kind: 'spreadsheet'; sheets: Sheet[] }
  | { kind: 'presentation' | 'drawing'; pages: Part[] }
  | {
      kind: 'text document';
      /** With `PAGE_BREAK` where a page is known to end. */
      text: string;
      /** Whether the program recorded where it ended each page. */
      paged: boolean;
    };

/** XML cannot hold this character. */
export const PAGE_BREAK = '\f';

export const oneLine = (text: string): string => text.trim().replace(/\s*[\n\t]\s*/g, ' ');

/** Page breaks in a row move to before it, so that the row stays whole. */
export function tableRow(cells: string[]): string {
  const breaks = cells.some((cell) => cell.includes(PAGE_BREAK)) ? PAGE_BREAK : '';
  return `${breaks}| ${cells.map((cell) => oneLine(cell.replaceAll(PAGE_BREAK, ''))).join(' | ')} |\n`;
}

export function labelled(label: string, text: string): string {
  const said = oneLine(text.replaceAll(PAGE_BREAK, ''));
  return said && `[${label}: ${said}]`;
}

export function linked(text: string, address: string | undefined): string {
  return address && /^[a-z]+:/i.test(address) && !address.includes(text.trim())
    ? `${text} (${address})`
    : text;
}

/** A paragraph with a heading's or list item's mark. */
export function paragraph(mark: string, text: string): string {
  const start = text.search(/[^\f]|$/);
  return `${text.slice(0, start)}${text.trim() ? mark : ''}${text.slice(start)}\n`;
}

export const headingMark = (level: number): string => `${'#'.repeat(Math.max(1, Math.min(6, level)))} `;
export const indent = (level: number): string => '  '.repeat(Math.max(0, Math.min(9, level)));

const NUMERALS = Object.entries({
  m: 1000,
  cm: 900,
  d: 500,
  cd: 400,
  c: 100,
  xc: 90,
  l: 50,
  xl: 40,
  x: 10,
  ix: 9,
  v: 5,
  iv: 4,
  i: 1,
});

function roman(number: number): string {
  const [letters, value] = NUMERALS.find(([, each]) => each <= number) ?? [];
  return value ? letters + roman(number - value) : '';
}

/** A list item's number, in the style whose first is `a`, `A`, `i`, `I` or `1`. */
export function numeral(number: number, style: string): string {
  if (!/^[ai]$/i.test(style) || number < 1 || number > 3999) return String(number);
  const letter = String.fromCharCode(97 + ((number - 1) % 26));
  const lower = /i/i.test(style) ? roman(number) : letter.repeat(Math.ceil(number / 26));
  return /[AI]/.test(style) ? lower.toUpperCase() : lower;
}
