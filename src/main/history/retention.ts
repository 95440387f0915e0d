import { hasStagedFiles } from '../files/staging/listing.ts';
import { readSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { sleep } from '../util/waiting.ts';
import { type DeletionParts, deleteInBatches } from './deletion.ts';

const DAY_MS = 86_400_000;
/** Timers stand still while a computer sleeps, so one of a whole day could take a week. */
const CHECK_MS = 3_600_000;

/** One that still needs the person does not expire. */
export async function expiredSessions(store: Store, days: number): Promise<string[]> {
  const [idle, unsettled] = await Promise.all([
    store.sessionsIdleSince(Date.now() - days * DAY_MS),
    store.unsettledSessions(),
  ]);
  return idle.filter((session) => !unsettled.some(({ id }) => id === session));
}

/** The rule and the pins are read again for each batch, so that a change of mind holds at once. */
export function applyRetention(parts: DeletionParts): Promise<number> {
  return deleteInBatches(parts, async () => {
    const { retentionDays } = await readSettings(parts.store);
    const expired = retentionDays === null ? [] : await expiredSessions(parts.store, retentionDays);
    // What a crash left staged is in no summary.
    return expired.filter((session) => !hasStagedFiles({ paths: parts.paths, session }));
  });
}

/** Applies the rule now and from time to time, until the signal aborts. */
export async function keepApplyingRetention(parts: DeletionParts & { signal: AbortSignal }): Promise<void> {
  while (!parts.signal.aborted) {
    // After a fault the sessions are still there, and the next round tries again.
    await applyRetention(parts).catch(() => {});
    await sleep(CHECK_MS, parts.signal).catch(() => {});
  }
}
