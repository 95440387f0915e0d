import { basename } from 'node:path';
import { CsvError, type Options, parse } from 'csv-parse/sync';
import { Failure, messageOf } from '../../shared/problem.ts';
import { readSheets } from '../documents/documents.ts';
import { containerOf } from '../documents/formats.ts';
import type { Cell, Sheet } from '../documents/model.ts';
import { readText } from '../tools/editor/encoding.ts';
import { open } from '../util/disk.ts';

const MAX_MEGABYTES = 50;
/** How far down the headings may be. */
export const TOP_LINES = 50;
const SEPARATORS = [',', ';', '\t', '|'];

export interface Line {
  /** As a spreadsheet numbers it. */
  number: number;
  cells: string[];
  hidden?: boolean;
  /** It adds up the cells above it. */
  sums?: boolean;
  /** The columns whose formulas have no stored result. */
  uncalculated?: number[];
}

/** One way to read a file: a sheet of a workbook, or a text with one separator. */
export interface Grid {
  sheet?: string;
  hidden?: boolean;
  separator?: string;
  /** Enough of the first lines to find the headings in. */
  top: Line[];
  lines(): Line[];
}

export async function readGrids(path: string): Promise<Grid[]> {
  const file = { name: basename(path), bytes: await bytesOf(path) };
  if (containerOf(file)) return (await readSheets(file)).map(sheetGrid);
  const { text } = await readText(file.bytes, file.name).catch(() => {
    throw new Failure(`${file.name} is not a table.`, 'Give a CSV, XLSX or ODS file, or a folder.');
  });
  return SEPARATORS.map((separator) => ({
    separator,
    top: textLines(file.name, text, separator, { to: TOP_LINES, skip_records_with_error: true }),
    lines: () => textLines(file.name, text, separator),
  }));
}

async function bytesOf(path: string): Promise<Buffer> {
  await using file = await open(path).catch((error: unknown) => {
    throw new Failure(`${path} cannot be read (${messageOf(error).split(',')[0]}).`, 'Check the path.');
  });
  if ((await file.stat()).size > MAX_MEGABYTES * 1e6)
    throw new Failure(`${path} is larger than ${MAX_MEGABYTES} MB.`, 'Split the table.');
  return await file.readFile();
}

function textLines(name: string, text: string, delimiter: string, options?: Options): Line[] {
  try {
    const records = parse(text, {
      ...{ delimiter, record_delimiter: ['\r\n', '\n', '\r'], ltrim: delimiter !== '\t' },
      ...{ relax_column_count: true, relax_quotes: true, ...options },
    });
    return records.map((cells, index) => ({ number: index + 1, cells }));
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new Failure(
      `Row ${Number(error.records) + 1} of ${name} has a quotation mark that is not closed.`,
      'Close it, or save the table again from a spreadsheet.',
    );
  }
}

const isSum = (cell: Cell | null): boolean =>
  /^(?:of:)?=\s*(?:SUM|SUBTOTAL)\(.*?([A-Z]+)\$?\d+:\.?\$?\1\$?\d+/i.test(cell?.formula ?? '');

function sheetGrid({ name, hidden, rows }: Sheet): Grid {
  const lines = rows.map(({ number, cells, hidden }) => ({
    number,
    hidden,
    cells: cells.map((cell) => cell?.text ?? ''),
    sums: cells.some(isSum),
    uncalculated: cells.flatMap((cell, index) => (cell?.type === 'uncalculated' ? index : [])),
  }));
  return { sheet: name, hidden, top: lines.slice(0, TOP_LINES), lines: () => lines };
}
