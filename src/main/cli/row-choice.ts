import type { Row } from '../rows/plan.ts';
import { UsageError } from './command.ts';

/** The rows that a flag names, such as `2-5,9` or `all`. */
export function rowsNamed(flag: string, given: string | undefined, rows: readonly Row[]): Row[] {
  if (given === undefined) return [];
  if (given.trim().toLowerCase() === 'all') return [...rows];
  const named = given.split(',').flatMap((part) => {
    const [, first, last = first] = /^\s*(\d+)(?:\s*[-–]\s*(\d+))?\s*$/.exec(part) ?? [];
    if (!first) throw new UsageError(`--${flag} must be rows such as 2-5,9, or “all”, not “${given}”.`);
    const found = rows.filter(({ number }) => number >= Number(first) && number <= Number(last));
    if (found.length > 0) return found;
    throw new UsageError(
      `--${flag} names row ${part.trim()}, which is not among the rows.`,
      `They are numbered as in a spreadsheet, from ${rows[0]?.number} to ${rows.at(-1)?.number}.`,
    );
  });
  return [...new Set(named)];
}

/** A row's share follows from what it holds, so it stays in that share when the table is sorted or corrected. */
export function shareOf(given: string | undefined): (row: Row) => boolean {
  if (given === undefined) return () => true;
  const [, part = 0, parts = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(given)?.map(Number) ?? [];
  if (part < 1 || part > parts) throw new UsageError(`--part must be such as 2/4, not “${given}”.`);
  return ({ loose }) => Number.parseInt(loose.slice(0, 8), 16) % parts === part - 1;
}
