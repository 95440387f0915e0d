import type { Fault, FaultKind } from './faults.ts';

const RETRIES = 8;
/** An address that has never answered is more likely wrong than down. */
const RETRIES_BEFORE_FIRST_CONTACT = 3;
const LONGEST_BACKOFF_MS = 30_000;
const LONGEST_WAIT_MS = 30 * 60_000;

/** How long to wait before retry number `attempt`, counted from 1, or undefined to give up. */
export function retryDelay(fault: Fault, attempt: number, everAnswered: boolean): number | undefined {
  const unreachable = everAnswered ? RETRIES : RETRIES_BEFORE_FIRST_CONTACT;
  const allowed: Partial<Record<FaultKind, number>> = { passing: RETRIES, unreachable, runaway: 1 };
  if (attempt > (allowed[fault.kind] ?? 0)) return undefined;
  if (fault.retryAfterMs !== undefined) {
    return fault.retryAfterMs <= LONGEST_WAIT_MS ? fault.retryAfterMs : undefined;
  }
  // The jitter keeps parallel tasks from coming back all at once.
  return Math.round(Math.min(1000 * 2 ** (attempt - 1), LONGEST_BACKOFF_MS) * (1 - Math.random() / 4));
}
