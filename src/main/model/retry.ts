import type { Fault } from './faults.ts';

const RETRIES = 8;
/** An address that has never answered is more likely wrong than down. */
const RETRIES_BEFORE_FIRST_CONTACT = 3;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** How long to wait before retry number `attempt`, counted from 1, or undefined to give up. */
export function retryDelay(fault: Fault, attempt: number, everAnswered: boolean): number | undefined {
  if (fault.kind !== 'passing' && fault.kind !== 'unreachable') return undefined;
  const allowed = fault.kind === 'unreachable' && !everAnswered ? RETRIES_BEFORE_FIRST_CONTACT : RETRIES;
  if (attempt > allowed) return undefined;
  if (fault.retryAfterMs !== undefined) {
    return fault.retryAfterMs <= LONGEST_WAIT_MS ? fault.retryAfterMs : undefined;
  }
  // The jitter keeps parallel tasks from coming back all at once.
  return Math.round(Math.min(1000 * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (1 - Math.random() / 4));
}
