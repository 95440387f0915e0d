import { createHash } from 'node:crypto';
import { basename, join } from 'node:path';
import { type Routine, takesFiles } from '../../shared/routines/routines.ts';
import { digestOf } from '../files/work/tree.ts';
import { readdir, stat } from '../util/disk.ts';
import { realPath } from '../util/folders.ts';
import type { Entry } from './cells.ts';

/** A row is known by what it holds and not by its place, so a table can be sorted or corrected between runs. */
export interface Identity {
  /** Of its values, and the contents of its files. */
  exact: string;
  /** The same for rows that differ only as a spreadsheet respells them, or in what their files hold. */
  loose: string;
  /** Of all its cells, which stay the same when the routine gains a value or loses one. */
  line: string;
}

export const hashOf = (value: unknown): string =>
  createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 24);

async function contentsOf(path: string): Promise<unknown> {
  if ((await stat(path)).isFile()) return digestOf(Buffer.from(realPath(path)));
  const entries = await readdir(path, { recursive: true, withFileTypes: true });
  const digests: string[] = [];
  for (const entry of entries.filter((each) => each.isFile()))
    digests.push(entry.name + (await digestOf(Buffer.from(join(entry.parentPath, entry.name)))));
  return digests.sort();
}

/** Without case, separators, and the zeros that a number can gain or lose. A date's parts may come in any order. */
function loosely(text: string): string {
  const plain = text.normalize('NFKC').toLowerCase().trim();
  const date = /^(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})$/.exec(plain);
  if (date) return String([date[1], date[3], date[4]].map((part) => Number(part) % 100).sort());
  const number = /^[-+]?\d[\d.,]*$/.test(plain) && plain.replace(/[.,](?=\d{3}\b)/g, '').replace(',', '.');
  return number ? number.replace(/^\+?0*|(\.\d*?[1-9])0+$|\.0+$/g, '$1') : plain.replace(/\s+/g, ' ');
}

/** `shared` are the values for all rows. With others, such as a new password, a row is still like the one that it was. */
export async function identify(
  routine: Routine,
  { values, cells }: Pick<Entry, 'values' | 'cells'>,
  shared: Record<string, string>,
): Promise<Identity> {
  const [exact, loose]: [unknown[], string[]] = [[], []];
  for (const [name, text] of Object.entries({ ...shared, ...values }).sort(([a], [b]) => (a < b ? -1 : 1))) {
    const isFile = routine.values.some((value) => value.name === name && takesFiles(value));
    const paths = isFile ? text.split('\n') : undefined;
    const contents = paths && (await Promise.all(paths.map((path) => contentsOf(path).catch(() => null))));
    exact.push([name, contents ?? text]);
    if (Object.hasOwn(values, name))
      loose.push(paths?.map((path) => basename(path)).join('/') ?? loosely(text));
  }
  // Without the names, so that renaming a value does not make every row new.
  const line = cells.map(loosely).filter(Boolean);
  return { exact: hashOf(exact), loose: hashOf(loose.sort()), line: hashOf(line.sort()) };
}
