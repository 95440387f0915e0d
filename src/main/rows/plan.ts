import { basename, dirname } from 'node:path';
import { Failure, type Problem, problemText } from '../../shared/problem.ts';
import { SAMPLE_ID, type SavedRoutine } from '../../shared/routines/routines.ts';
import {
  countRows,
  type RowCounts,
  type RowsRequest,
  type ShownRow,
  type ShownTable,
} from '../../shared/rows.ts';
import { counted } from '../../shared/text.ts';
import type { Routines } from '../routines/routines.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Store } from '../store/store.ts';
import { statSync } from '../util/disk.ts';
import { realPath } from '../util/folders.ts';
import { type Entry, readCells } from './cells.ts';
import { matchColumns } from './columns.ts';
import { FILE_HEADING, readFolder } from './folder.ts';
import { identify } from './identity.ts';
import { Ledger, type Place } from './ledger.ts';
import { readTable, rowsWords, type Table } from './table.ts';

export interface PlanParts {
  store: Store;
  routines: Routines;
  secrets: Secrets;
}

export type Row = Entry & Place;

/** A table whose rows have all been checked. */
export interface Plan extends Omit<Table, 'lines'>, Pick<ShownTable, 'columns' | 'problem'> {
  request: RowsRequest;
  routine: SavedRoutine;
  ledger: Ledger;
  rows: Row[];
  /** Such as `2/4`, when `rows` are one share of the table. */
  share?: string;
  /** Hides stored secrets, which a table may hold in any cell. */
  redact(text: string): string;
}

/** Reads and checks a table, and changes nothing. It throws only if there is nothing to show of it. */
export async function planRows({ store, routines, secrets }: PlanParts, given: RowsRequest): Promise<Plan> {
  const [routine, { redact }] = await Promise.all([routines.get(given.routine), secrets.load()]);
  if (routine.id === SAMPLE_ID)
    throw new Failure('The sample runs only once at a time.', 'Save a routine of your own.');
  if (routine.values.length === 0)
    throw new Failure(
      `The routine “${routine.name}” has no values, so rows could not differ.`,
      'Edit it, and make some.',
    );
  const isFolder = statSync(given.table, { throwIfNoEntry: false })?.isDirectory() ?? false;
  const request = isFolder ? forFolder(routine, given) : given;
  const names = routine.values.map(({ name }) => request.columns?.[name] || name);
  const table = await (isFolder ? readFolder(request.table) : readTable(request.table, names, request.sheet));
  const { lines: _, ...about } = table;
  const { columns, faults, notes } = matchColumns(routine, table.headings, request);
  const ledger = new Ledger(
    store,
    routine.id,
    [realPath(request.table), table.sheet].filter(Boolean).join(': '),
  );
  const plan: Plan = {
    ...{ ...about, request, routine, ledger, redact, rows: [] },
    columns: Object.fromEntries([...columns].map(([name, index]) => [name, table.headings[index] ?? ''])),
    problem: sheetProblem(table, request) ?? faults[0]?.problem,
  };
  if (plan.problem) return plan;

  const cells = readCells(routine, table, columns, isFolder ? request.table : dirname(request.table));
  const checked = [];
  for (const entry of cells.entries) {
    const values = valuesOf(plan, entry);
    entry.fault ??= await routines.taskFor(routine.id, values, request).then(() => undefined, faultOf);
    checked.push({ ...(await identify(routine, entry, request.values)), broken: entry.fault !== undefined });
  }
  const places = await ledger.read(checked);
  plan.rows = cells.entries.map((entry, index) => ({ ...entry, ...(places[index] as Place) }));
  for (const row of plan.rows)
    if (row.fault && row.standing.status !== 'done') row.standing = { status: 'invalid', note: row.fault };
  plan.notes = [...table.notes, ...notes, ...cells.notes, ...repeats(plan.rows)];
  return { ...plan, problem: rowsProblem(plan.rows) };
}

/** All that a row's replay is given. */
export const valuesOf = ({ request }: Plan, { values }: Entry): Record<string, string> => ({
  ...request.values,
  ...values,
});

export const countsOf = ({ rows }: Plan): RowCounts => countRows(rows.map(({ standing }) => standing));

export function shownRow({ redact }: Plan, { number, values, standing }: Row): ShownRow {
  const hidden = (texts: Record<string, string>) =>
    Object.fromEntries(Object.entries(texts).map(([name, text]) => [name, redact(text)]));
  const { note, outputs } = standing;
  return {
    ...{ row: number, values: hidden(values), ...standing },
    ...{ note: note && redact(note), outputs: outputs && hidden(outputs) },
  };
}

export function shownTable(plan: Plan): ShownTable {
  const { sheets, sheet, headings, columns, notes, problem, rows, redact } = plan;
  return {
    ...{
      outputs: (plan.routine.outputs ?? []).map(({ name }) => name),
      sheets,
      sheet,
      headings: headings.map(redact),
      columns,
      notes: notes.map(redact),
    },
    problem: problem && { cause: redact(problem.cause), fix: redact(problem.fix) },
    rows: rows.map((row) => shownRow(plan, row)),
  };
}

function faultOf(error: unknown): string {
  if (error instanceof Failure) return problemText(error.problem);
  throw error;
}

/** A folder's files go to the one value that takes a file and has been given none. */
function forFolder({ name, values }: SavedRoutine, request: RowsRequest): RowsRequest {
  if (Object.values(request.columns ?? {}).some(Boolean)) return request;
  const [only] = values.filter(
    (value) => value.kind?.startsWith('file') && !Object.hasOwn(request.values, value.name),
  );
  if (only) return { ...request, columns: { ...request.columns, [only.name]: FILE_HEADING } };
  throw new Failure(
    `The routine “${name}” has no value left that takes a file, so a folder cannot give its rows.`,
    'Give a table instead.',
  );
}

function sheetProblem({ sheets, sheet }: Table, { table }: RowsRequest): Problem | undefined {
  if (sheets.length === 0 || sheet !== undefined) return undefined;
  return {
    cause: `More than one sheet of ${basename(table)} has these columns.`,
    fix: `Choose one. Its sheets are: ${sheets.join(', ')}.`,
  };
}

function rowsProblem(rows: readonly Row[]): Problem | undefined {
  const count = rows.filter(({ standing }) => standing.status === 'invalid').length;
  if (count === 0) return undefined;
  return {
    cause: `${counted(count, 'row')} cannot run, so none will.`,
    fix: 'Correct the table, and save it.',
  };
}

function repeats(rows: readonly Row[]): string[] {
  const later = [...Map.groupBy(rows, ({ exact }) => exact).values()].flatMap((same) => same.slice(1));
  const numbers = later.flatMap(({ number, fault }) => (fault ? [] : number)).sort((a, b) => a - b);
  return numbers.length > 0
    ? [`The same as an earlier row, and run all the same: ${rowsWords(numbers)}.`]
    : [];
}
