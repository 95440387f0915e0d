import {
  dateFromSerial,
  format,
  getFormatDateInfo,
  getFormatFromId,
  isDateFormat,
  isValidFormat,
} from 'numfmt';
import { damaged } from '../faults.ts';
import type { Cell, Row, Sheet } from '../model.ts';
import type { Archive } from './archive.ts';
import type { Content } from './content.ts';
import { cellPlacer, columnIndex, rounded } from './grid.ts';
import { child, type Element, elements, isTrue, textOf } from './xml.ts';

const DAYS_FROM_1900_TO_1904 = 1462;
const LAST_DAY = 2_958_465;
/** The built-in formats of dates in East Asian versions of Excel, apart from the two that are times. */
const isLocalDate = (id: number): boolean => (id >= 27 && id <= 31) || id === 36 || (id >= 50 && id <= 58);

const unescaped = (text: string): string =>
  text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));

/** Without the hints on pronunciation. */
const stringOf = (item: Element | undefined): string =>
  unescaped(
    [...elements(item, 't'), ...elements(item, 'r').map((run) => child(run, 't'))].map(textOf).join(''),
  );

function patternsOf(styles: Element | undefined): string[] {
  const own = new Map(
    elements(child(styles, 'numFmts')).map(({ attributes }) => [
      Number(attributes.numFmtId),
      attributes.formatCode,
    ]),
  );
  return elements(child(styles, 'cellXfs')).map(({ attributes }) => {
    const id = Number(attributes.numFmtId ?? 0);
    const pattern = own.get(id) ?? (isLocalDate(id) ? 'yyyy-mm-dd' : getFormatFromId(id));
    return pattern && isValidFormat(pattern) && !/^(general|@)$/i.test(pattern) ? pattern : '';
  });
}

function numberCell(number: number, pattern: string, from1904: boolean): Cell {
  const value = rounded(number);
  const dated = pattern && isDateFormat(pattern);
  if (!dated || value < 0 || value > LAST_DAY) {
    const text =
      pattern && !dated ? format(pattern, value, { nbsp: false, throws: false }).trim() : String(value);
    return { type: 'number', value, text };
  }
  const { year, month, day, hours, minutes, seconds } = getFormatDateInfo(pattern);
  const hasDay = year || month || day;
  const serial = hasDay && from1904 ? number + DAYS_FROM_1900_TO_1904 : number;
  const clock = seconds || dateFromSerial(serial)[5] ? 'mm:ss' : 'mm';
  const dayPattern = hours || minutes ? `yyyy-mm-dd hh:${clock}` : 'yyyy-mm-dd';
  const text = format(
    hasDay ? dayPattern : `${/\[[hms]+\]/i.test(pattern) ? '[hh]' : 'hh'}:${clock}`,
    serial,
  );
  return { type: 'date', value: text, text };
}

export async function readXlsx(archive: Archive, path: string, workbook: Element): Promise<Content> {
  const relations = await archive.relations(path);
  const strings: string[] = [];
  const stringsPath = relations.find(({ type }) => type === 'sharedStrings')?.target;
  if (stringsPath && archive.has(stringsPath))
    await archive.xml(stringsPath, (element) => element.name === 'si' && strings.push(stringOf(element)) > 0);
  const patterns = patternsOf((await archive.related(path, 'styles'))[0]);
  const from1904 = isTrue(child(workbook, 'workbookPr')?.attributes.date1904);
  const place = cellPlacer(archive.name);

  function storedIn(element: Element): Cell | undefined {
    const { t: type = 'n', s: style = '0' } = element.attributes;
    const stored = textOf(child(element, 'v'));
    const as = (kind: Cell['type'], text: string): Cell => ({ type: kind, text, value: text });
    if (child(element, 'is')) return as('text', stringOf(child(element, 'is')));
    if (type === 'str' && child(element, 'v')) return as('text', unescaped(stored));
    if (!stored.trim()) return undefined;
    if (type === 'b')
      return { type: 'boolean', value: isTrue(stored), text: isTrue(stored) ? 'TRUE' : 'FALSE' };
    if (type === 'e') return as('error', stored);
    if (type === 'd') return as('date', stored.replace(/T00:00:00(\.0+)?Z?$/, '').replace('T', ' '));
    if (type === 's') {
      const text = strings[Number(stored)];
      if (text === undefined) throw damaged(archive.name);
      return as('text', text);
    }
    const number = Number(stored);
    return Number.isFinite(number)
      ? numberCell(number, patterns[Number(style)] ?? '', from1904)
      : as('text', stored);
  }

  async function rowsOf(target: string | undefined): Promise<Row[]> {
    const rows: Row[] = [];
    /** A formula that was filled down is stored once, in its first cell. */
    const origins = new Map<string | undefined, string | undefined>();
    let number = 0;
    await archive.xml(target, (element, ancestors) => {
      if (element.name !== 'row' || ancestors.at(-1)?.name !== 'sheetData') return false;
      number = Number(element.attributes.r) || number + 1;
      const row: Row = { number, cells: [], hidden: isTrue(element.attributes.hidden) };
      let column = -1;
      for (const each of elements(element, 'c')) {
        const { r: reference } = each.attributes;
        column = reference ? columnIndex(reference) : column + 1;
        const source = child(each, 'f');
        const own = textOf(source);
        if (own && source?.attributes.si) origins.set(source.attributes.si, reference);
        const origin = origins.get(source?.attributes.si);
        const formula = own ? `=${own}` : origin && `filled from ${origin}`;
        const cell = storedIn(each);
        if (formula) place(row, column, { type: 'uncalculated', text: '', value: '', ...cell, formula });
        else if (cell && cell.value !== '') place(row, column, cell);
      }
      if (row.cells.length > 0) rows.push(row);
      return true;
    });
    return rows;
  }

  const sheets: Sheet[] = [];
  for (const { attributes } of elements(child(workbook, 'sheets'), 'sheet')) {
    const target = relations.find(({ id }) => id === attributes[':id'])?.target;
    sheets.push({
      name: unescaped(attributes.name ?? ''),
      hidden: (attributes.state ?? 'visible') !== 'visible',
      // A module of macros is listed as a sheet that has no part.
      rows: attributes[':id'] ? await rowsOf(target) : [],
    });
  }
  return { kind: 'spreadsheet', sheets };
}
