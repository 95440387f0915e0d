import { isLive } from '../../shared/sessions/summary.ts';
import { changedFiles } from '../files/work/work-folder.ts';
import { redactRecord } from '../secrets/records.ts';
import type { Secrets } from '../secrets/secrets.ts';
import type { Store } from '../store/store.ts';
import type { Paths } from '../util/paths.ts';

interface Parts {
  paths: Paths;
  store: Store;
  secrets: Secrets;
}

/** Records what differs in the work folder now. A running task does so itself when it ends. */
export async function listChanges({ paths, store, secrets }: Parts, session: string): Promise<void> {
  const listed = { type: 'files_changed', ...(await changedFiles(paths, session)) } as const;
  const [known, { status }, earlier] = await Promise.all([
    secrets.known(),
    store.summary(session),
    store.events(session, { types: ['files_changed'] }),
  ]);
  if (isLive(status) || (status !== 'interrupted' && listed.files.length + earlier.length === 0)) return;
  await store.append(session, [known ? redactRecord(listed, known.redact) : listed]);
}

/** A session that was cut off never listed its changes. A fault here must not keep it from being read. */
export async function listIfCutOff(parts: Parts, session: string): Promise<void> {
  const events = await parts.store.events(session, { types: ['session_interrupted', 'files_changed'] });
  if (events.at(-1)?.type === 'session_interrupted') await listChanges(parts, session).catch(() => {});
}
