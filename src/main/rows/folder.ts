import { basename, join } from 'node:path';
import { counted } from '../../shared/text.ts';
import { readdir, statSync } from '../util/disk.ts';
import { checkCount, type Table } from './table.ts';

export const FILE_HEADING = 'file';
/** Hidden files, other programs' locks and records, and downloads that are not whole. */
const LITTER = /^(\.|~\$)|^(thumbs\.db|desktop\.ini)$|(~|\.(crdownload|part|tmp))$/i;

/** A folder as a table with one column, which holds the names of its files. */
export async function readFolder(path: string): Promise<Table> {
  const names = (await readdir(path)).filter((name) => !LITTER.test(name));
  const files = names.filter((name) => statSync(join(path, name), { throwIfNoEntry: false })?.isFile());
  checkCount(basename(path), files.length);
  files.sort(new Intl.Collator('en', { numeric: true }).compare);
  const others = names.length - files.length;
  return {
    sheets: [],
    headings: [FILE_HEADING],
    lines: files.map((name, index) => ({ number: index + 1, cells: [name] })),
    notes:
      others > 0 ? [`Left out as no file: ${counted(others, 'folder or link', 'folders or links')}.`] : [],
  };
}
