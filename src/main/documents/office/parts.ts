import type { Cell, DocumentText, Part, Row, Sheet } from '../model.ts';
import { type Content, PAGE_BREAK } from './content.ts';
import { columnName } from './grid.ts';

/** Fixed, so that a part has the same number in every call. */
const PART_LENGTH = 12_000;

export type Parted = Pick<DocumentText, 'unit' | 'contents'> & { all: Part[] };

/** There is always one group, and no line is cut. */
function grouped<T>(lines: T[], lengthOf: (line: T) => number): T[][] {
  const groups: T[][] = [[]];
  let length = 0;
  for (const line of lines) {
    if (length > 0 && length + lengthOf(line) > PART_LENGTH) {
      groups.push([]);
      length = 0;
    }
    groups.at(-1)?.push(line);
    length += lengthOf(line) + 1;
  }
  return groups;
}

function split({ title, text }: Part): Part[] {
  const tidy = text
    .replace(/\n\s*\n/g, '\n\n')
    .replace(/^\n+/, '')
    .trimEnd();
  return grouped(tidy.split('\n'), (line) => line.length).map((lines, index) => ({
    title: index > 0 && title ? `${title}, continued` : title,
    text: lines.join('\n'),
  }));
}

const digitsOf = (text: string): string => text.replace(/e.*|\D/g, '').replace(/^0+|0+$/g, '');

function cellText(cell: Cell | null): string {
  if (!cell) return '';
  const { text, value, type, formula } = cell;
  const roundedOff = type === 'number' && !text.replace(/\D/g, '').includes(digitsOf(String(value)));
  const notes = [roundedOff && String(value), formula, type === 'uncalculated' && 'not calculated'].filter(
    Boolean,
  );
  const whole = notes.length > 0 ? `${text} {${notes.join(', ')}}`.trimStart() : text;
  return whole.replace(/\r\n?|\n/g, ' ↵ ').replaceAll('\t', ' ');
}

function sheetParts({ name, hidden, rows }: Sheet): Part[] {
  const title = `Sheet “${name}”${hidden ? ' (hidden)' : ''}`;
  if (rows.length === 0) return [{ title, text: '' }];
  const lineOf = (row: Row): string =>
    [`${row.number}${row.hidden ? ' (hidden)' : ''}`, ...row.cells.map(cellText)].join('\t');
  const groups = grouped(
    rows.map((row) => ({ row, line: lineOf(row) })),
    ({ line }) => line.length,
  );
  return groups.map((group) => {
    const width = group.reduce((most, { row }) => Math.max(most, row.cells.length), 0);
    const columns = Array.from({ length: width }, (_, index) => `\t${columnName(index)}`).join('');
    const stretch = `, rows ${group[0]?.row.number}-${group.at(-1)?.row.number} of ${rows.at(-1)?.number}`;
    return {
      title: groups.length > 1 ? title + stretch : title,
      text: [columns, ...group.map(({ line }) => line)].join('\n'),
    };
  });
}

export function partsOf(content: Content): Parted {
  if (content.kind === 'spreadsheet') {
    const contents: Parted['contents'] = [];
    const all: Part[] = [];
    for (const sheet of content.sheets) {
      contents.push({ title: sheet.name, number: all.length + 1 });
      for (const part of sheetParts(sheet)) all.push(part);
    }
    return { unit: all.length > contents.length ? 'part' : 'sheet', all, contents };
  }
  if (content.kind !== 'text document') {
    const all = content.pages.flatMap(split);
    const unit = content.kind === 'drawing' ? 'page' : 'slide';
    return { unit: all.length > content.pages.length ? 'part' : unit, all, contents: [] };
  }
  const pages = content.text.replace(/^\f|(?<=\f)\f/g, '').split(PAGE_BREAK);
  const all = pages.flatMap((text, index) =>
    split({ title: content.paged ? `Page ${index + 1}` : '', text }),
  );
  return {
    unit: content.paged && all.length === pages.length ? 'page' : 'part',
    all: all.map(({ title, text }, index) => ({ title: title || `Part ${index + 1}`, text })),
    contents: [],
  };
}
