import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describeError } from './error-facts.ts';

/** The size of each of the log's two files. */
export const LOG_LIMIT_BYTES = 128 * 1024;

export interface FaultLog {
  /** `text` must be Deskhand's own words; see error-facts.ts. */
  note(text: string): void;
  error(where: string, error: unknown): void;
  /** Oldest first. */
  read(): string;
}

/** Writes at once, so that a fault is on disk even if it is the process's last. It never throws. */
export function openFaultLog(dataFolder: string): FaultLog {
  const folder = join(dataFolder, 'logs');
  const current = join(folder, 'faults.log');
  const older = join(folder, 'faults.old.log');

  function note(text: string): void {
    const entry = `${new Date().toISOString()} ${text}\n`;
    try {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      const size = statSync(current, { throwIfNoEntry: false })?.size ?? 0;
      if (size + Buffer.byteLength(entry) > LOG_LIMIT_BYTES) renameSync(current, older);
      appendFileSync(current, entry, { mode: 0o600 });
    } catch {
      // A full disk must not turn one fault into two.
    }
  }

  function contents(path: string): string {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      return '';
    }
  }

  return {
    note,
    error: (where, error) => note(`${where}: ${describeError(error)}`),
    read: () => contents(older) + contents(current),
  };
}
