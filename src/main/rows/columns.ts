import { Failure } from '../../shared/problem.ts';
import type { Routine } from '../../shared/routines/routines.ts';
import type { RowsRequest } from '../../shared/rows.ts';
import { shorten } from '../../shared/text.ts';
import { columnsNamed } from './table.ts';

export interface Matching {
  /** The column's index, by a value's name. */
  columns: Map<string, number>;
  notes: string[];
  faults: Failure[];
}

/** Finds each value's column. A fault leaves the other values matched, so that the panel can show them. */
export function matchColumns(
  routine: Routine,
  headings: readonly string[],
  { columns: chosen = {}, values: given, options }: RowsRequest,
): Matching {
  const matching: Matching = { columns: new Map(), notes: [], faults: [] };
  const fault = (cause: string, fix: string) => matching.faults.push(new Failure(cause, fix));
  const has = `The columns are: ${shorten(headings.filter(Boolean).join(', '), 300)}.`;
  const names = routine.values.map(({ name }) => name);
  for (const name of [...Object.keys(chosen), ...Object.keys(given)].filter((each) => !names.includes(each)))
    fault(`The routine has no value named “${shorten(name, 40)}”.`, `Its values are: ${names.join(', ')}.`);

  for (const { name, kind, default: usual } of routine.values) {
    const heading = Object.hasOwn(chosen, name) ? chosen[name] : undefined;
    const [column, other] = columnsNamed(heading ?? name, headings);
    const isGiven = Object.hasOwn(given, name);
    if (other !== undefined)
      fault(`More than one column could be “${heading ?? name}”.`, `Rename one, or choose one. ${has}`);
    else if (column !== undefined && isGiven)
      fault(`“${name}” has a column, and also a value for all rows.`, 'Give it only one of them.');
    else if (column !== undefined) matching.columns.set(name, column);
    else if (heading) fault(`There is no column “${shorten(heading, 40)}”.`, has);
    else if (isGiven || (kind?.startsWith('file') && options.files?.length)) continue;
    else if (usual !== undefined)
      matching.notes.push(`“${name}” has no column, so every row gets “${shorten(usual, 40)}”.`);
    else
      fault(
        `The value “${name}” has no column.`,
        `Choose its column, or give it one value for all rows. ${has}`,
      );
  }
  if (matching.columns.size === 0)
    fault('No column is named like a value of the routine.', `Its values are: ${names.join(', ')}. ${has}`);
  return matching;
}
