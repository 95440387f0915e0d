import { existsSync } from 'node:fs';
import { EndStatus } from '../../shared/sessions/events.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import { settle } from '../files/staging/settle.ts';
import { recordFolder } from '../files/work/records.ts';
import { forgetWorkFolder } from '../files/work/work-folder.ts';
import { createSecretSet } from '../secrets/secret-set.ts';
import type { Store } from '../store/store.ts';
import type { Paths } from '../util/paths.ts';

export interface DeletionParts {
  store: Store;
  paths: Paths;
  rules: RuleBook;
  /** Hears of each batch once it has gone. */
  onDeleted?(sessions: string[]): void;
  /** Ends a long deletion after the batch in hand. */
  signal?: AbortSignal;
}

/** Few enough that a running task, which shares the store, is not kept waiting. */
const BATCH = 10;

/** Removes all that Deskhand keeps about the sessions. The files in their work folders stay. */
export async function deleteSessions(parts: DeletionParts, sessions: string[]): Promise<void> {
  const { store, paths, rules } = parts;
  // First, since it refuses a session that is running.
  await store.deleteSessions(sessions);
  parts.onDeleted?.(sessions);
  for (const { id, session } of await rules.list()) {
    if (session !== undefined && sessions.includes(session)) await rules.remove(id);
  }
  for (const session of sessions) {
    if (!existsSync(recordFolder(paths.data, session))) continue;
    // After a crash, the task's new files and the person's saves are still staged.
    await settle({ paths, session, secrets: createSecretSet() }, () => 'discard').catch(() => {});
    await forgetWorkFolder(paths, session);
  }
}

/** Goes on until `next` gives none, and says how many went. */
export async function deleteInBatches(parts: DeletionParts, next: () => Promise<string[]>): Promise<number> {
  let count = 0;
  while (!parts.signal?.aborted) {
    const sessions = (await next()).slice(0, BATCH);
    if (sessions.length === 0) break;
    await deleteSessions(parts, sessions);
    count += sessions.length;
  }
  return count;
}

/** Every session that had ended when this was called: one that ends meanwhile has not been seen yet. */
export async function deleteAllSessions(parts: DeletionParts): Promise<number> {
  const statuses = [...EndStatus.options, 'interrupted' as const];
  const found = await parts.store.findSessions({ statuses, offset: 0, limit: Number.MAX_SAFE_INTEGER });
  const remaining = found.map(({ id }) => id);
  return deleteInBatches(parts, async () => remaining.splice(0, BATCH));
}
