import { dirname, join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { placeholderFor, type StoredSecret } from '../../shared/secrets.ts';
import { isLive, type SessionSummary } from '../../shared/sessions/summary.ts';
import { readRecord, writeRecord } from '../files/work/records.ts';
import { sealSnapshot, snapshotHolds } from '../files/work/sealed-snapshots.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { tellingName } from '../secrets/saved-later.ts';
import { storedCopy } from '../secrets/sealed-copies.ts';
import { createSecretSet, type Secrets } from '../secrets/secrets.ts';
import type { Store } from '../store/store.ts';
import { existsSync, rename } from '../util/disk.ts';
import type { Paths } from '../util/paths.ts';

interface Parts {
  store: Store;
  paths: Paths;
  secrets: Secrets;
}

async function renameFolder(
  { store, paths }: Parts,
  summary: SessionSummary,
  secrets: Redactor,
): Promise<void> {
  const swap = tellingName(summary, secrets);
  if (!swap) return;
  const folder = join(dirname(summary.workFolder), swap[1]);
  if (existsSync(summary.workFolder)) await rename(summary.workFolder, folder);
  const record = readRecord(paths.data, summary.id);
  if (record) writeRecord(paths.data, summary.id, { ...record, folder });
  await store.renameInSession(summary.id, swap);
}

/** The model needs its work folder's real name, so before a follow-up one that holds a secret is renamed. */
export async function clearFolderName(parts: Parts, session: string, secrets: Redactor): Promise<void> {
  const summary = await parts.store.summary(session);
  if (!isLive(summary.status)) await renameFolder(parts, summary, secrets);
}

async function survey({ store, paths, secrets }: Parts, name: string) {
  const value = (await secrets.load()).reveal(placeholderFor(name));
  const only = createSecretSet([{ info: { name, place: 'memory' }, value }]);
  const holders = await store.findSecret({ name, value });
  const snapshots = [];
  for (const { id } of await store.findSessions({ offset: 0, limit: Number.MAX_SAFE_INTEGER }))
    if (await snapshotHolds(paths, id, only)) snapshots.push(id);
  const ids = new Set([
    ...holders.sessions.map(({ id }) => id),
    ...holders.blobs.map(({ session }) => session),
    ...snapshots,
  ]);
  return { ...holders, value, only, snapshots, ids };
}

export async function findStoredSecret(parts: Parts, name: string): Promise<StoredSecret> {
  const { ids, others, files } = await survey(parts, name);
  return { sessions: ids.size, others, files };
}

/** Puts its placeholder wherever a secret is stored as text, and encrypts the copies of files that hold it. */
export async function eraseStoredSecret(parts: Parts, name: string): Promise<StoredSecret> {
  const { store, paths } = parts;
  const { value, only, sessions, blobs, snapshots, ids } = await survey(parts, name);
  if ((await store.recentSessions()).some(({ id, status }) => isLive(status) && ids.has(id)))
    throw new Failure('A task that holds the secret is still running.', 'Stop it, then erase the secret.');
  const replaced = [];
  for (const { session, hash, field } of blobs) {
    const bytes = await store.blobs.get(hash);
    const safe =
      bytes &&
      (field !== 'whole'
        ? await storedCopy(bytes, only)
        : Buffer.from(only.redact(Buffer.from(bytes).toString())));
    replaced.push({ session, hash, field, standIn: safe ? await store.blobs.put(session, safe) : hash });
  }
  for (const session of snapshots) await sealSnapshot(paths, session, only);
  for (const summary of sessions) await renameFolder(parts, summary, only);
  const names = sessions.map((summary) => tellingName(summary, only)).filter((swap) => swap !== undefined);
  await store.eraseSecret({ name, value }, names, replaced);
  return findStoredSecret(parts, name);
}
