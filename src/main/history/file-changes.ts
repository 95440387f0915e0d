import { isDeepStrictEqual } from 'node:util';
import { isLive } from '../../shared/sessions/summary.ts';
import { openRuleBook } from '../approval/rule-book.ts';
import { blockTest } from '../approval/ruled-places.ts';
import { filesChanged, hasStagedFiles } from '../files/staging/listing.ts';
import type { Staging } from '../files/staging/settle.ts';
import { sweepSnapshots } from '../files/work/snapshot.ts';
import { redactRecord } from '../secrets/records.ts';
import { createSecretSet } from '../secrets/secret-set.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Store } from '../store/store.ts';
import type { Paths } from '../util/paths.ts';

export interface WorkParts {
  paths: Paths;
  store: Store;
  secrets: Secrets;
}

export const blocksOf = (store: Store, session: string) => async () =>
  blockTest(await openRuleBook(store).list(), session);

/** The keyring is opened only for a session that has staged files. */
export async function stagingOf({ paths, store, secrets }: WorkParts, session: string): Promise<Staging> {
  const isStaged = hasStagedFiles({ paths, session });
  return {
    paths,
    session,
    secrets: isStaged ? await secrets.load() : createSecretSet(),
    blocks: blocksOf(store, session),
  };
}

/** Records how a session's files stand now, if that is news. A running task does so itself when it ends. */
export async function listChanges(parts: WorkParts, session: string): Promise<void> {
  const { paths, store, secrets } = parts;
  const hasEnded = async (): Promise<boolean> => !isLive((await store.summary(session)).status);
  if (!(await hasEnded())) return;
  await sweepSnapshots(paths);
  const last = (await store.events(session, { types: ['files_changed', 'session_interrupted'] })).at(-1);
  const listed = await filesChanged(await stagingOf(parts, session), !!last);
  const known = await secrets.known();
  const events = listed.map((event) => (known ? redactRecord(event, known.redact) : event));
  const isNews = !isDeepStrictEqual({ ...events.at(-1), session, seq: last?.seq, at: last?.at }, last);
  if (events.length > 0 && isNews && (await hasEnded())) await store.append(session, events);
}

/** A session that was cut off never listed its changes. A fault here must not keep it from being read. */
export async function listIfCutOff(parts: WorkParts, session: string): Promise<void> {
  const events = await parts.store.events(session, { types: ['session_interrupted', 'files_changed'] });
  if (events.at(-1)?.type === 'session_interrupted') await listChanges(parts, session).catch(() => {});
}
