import { randomUUID } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { Failure, messageOf } from '../../shared/problem.ts';
import { rename, rm, statSync, writeFile } from '../util/disk.ts';
import { realPath } from '../util/folders.ts';
import type { Plan } from './plan.ts';

/** Writing takes no more than one part in this many of a run's time. */
const REST_FACTOR = 50;
/** A spreadsheet would run a cell that starts so. A negative number is only a number. */
const FORMULA = /^(?!-\d[\d.,]*$)\s*[=+\-@＝＋－＠]/;

/** The table's own columns, and then what became of each row. */
function gridOf({ routine, headings, rows, redact }: Plan): string[][] {
  const outputs = (routine.outputs ?? []).map(({ name }) => name);
  const taken = new Set(headings.map((heading) => heading.toLowerCase()));
  const free = (name: string): string => {
    if (taken.has(name.toLowerCase())) return free(`${name}_`);
    taken.add(name.toLowerCase());
    return name;
  };
  const [row = '', ...added] = ['row', 'status', ...outputs, 'note', 'folder', 'session'].map(free);
  const lines = rows.map(({ number, cells, standing }) => [
    String(number),
    ...headings.map((_, index) => cells[index] ?? ''),
    standing.status,
    ...outputs.map((name) => standing.outputs?.[name] ?? ''),
    ...[standing.note, standing.folder, standing.session].map((text) => text ?? ''),
  ]);
  return [[row, ...headings, ...added], ...lines].map((cells) => cells.map((cell) => redact(cell)));
}

function csvOf(grid: string[][], delimiter: string): string {
  const inert = grid.map((cells) => cells.map((cell) => (FORMULA.test(cell) ? `'${cell}` : cell)));
  // A spreadsheet may split at another separator than this one, and must not find a formula after it.
  const text = stringify(inert, { delimiter, quoted_match: /[,;\t\r]/ });
  // Without the mark, Excel takes UTF-8 for an older encoding.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

/** Gives a function to call as rows end. It writes now and then, and leaves a fault for the last write to report. */
export function keepResults(plan: Plan, path: string): () => Promise<void> {
  let due = 0;
  return async () => {
    const began = performance.now();
    if (began < due) return;
    await writeResults(plan, path).catch(() => {});
    due = began + (performance.now() - began) * REST_FACTOR;
  };
}

/** Writes the whole file anew, so that a crash leaves the last one. */
export async function writeResults(plan: Plan, given: string): Promise<void> {
  const path = realPath(given);
  const table = realPath(plan.request.table);
  const elsewhere = 'Choose another place for the results.';
  if (!/\.(csv|tsv|xlsx)$/i.test(given))
    throw new Failure('The name of the results must end in .csv, .tsv or .xlsx.', 'Choose another.');
  if (path === table) throw new Failure('The results would overwrite the table.', elsewhere);
  if (realPath(dirname(path)) === table)
    throw new Failure('In that folder, the results would become a row.', elsewhere);
  const grid = gridOf(plan);
  const content = /\.xlsx$/i.test(given)
    ? await (await import('./workbook.ts')).workbookOf(grid)
    : csvOf(grid, /\.tsv$/i.test(given) ? '\t' : plan.separator === ';' ? ';' : ',');
  const draft = join(dirname(path), `.deskhand-${randomUUID()}`);
  try {
    await writeFile(draft, content, {
      mode: statSync(path, { throwIfNoEntry: false })?.mode ?? 0o600,
      flag: 'wx',
    });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new Failure(
      `${basename(given)} could not be written (${messageOf(error).split(',')[0]}).`,
      elsewhere,
    );
  }
}
