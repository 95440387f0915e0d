import { basename, dirname, join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { StagedChanges } from '../../../shared/sessions/staged.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import { hasStagedFiles } from '../../files/staging/listing.ts';
import { settle } from '../../files/staging/settle.ts';
import { copyEntry, inFolder, readable } from '../../files/work/tree.ts';
import { stagingOf, type WorkParts } from '../../history/file-changes.ts';
import { reviewStaged } from '../../history/staged-work.ts';
import { describeRows } from '../../session/change-rows.ts';
import { mkdir, rm } from '../../util/disk.ts';

export async function stagedChanges(parts: WorkParts, session: string): Promise<StagedChanges> {
  const { paths, store, secrets } = parts;
  if (!hasStagedFiles({ paths, session }) || isLive((await store.summary(session)).status))
    return { rows: [], more: 0 };
  const [{ waiting }, loaded] = await Promise.all([reviewStaged(parts, session), secrets.load()]);
  return describeRows(waiting, {
    secrets: loaded,
    putPicture: (picture) => store.putPicture(session, picture),
  });
}

export async function settleChanges(
  parts: WorkParts,
  session: string,
  action: 'apply' | 'discard',
  ids: string[],
) {
  const { text, applied, discarded } = await reviewStaged(parts, session, ({ id }) =>
    ids.includes(id) ? action : undefined,
  );
  return applied.length + discarded.length < ids.length ? `${text} Look at the list again.` : text;
}

/** The path of a read-only copy of a staged file, to be opened in the person's own program. */
export async function copyOfStaged(parts: WorkParts, session: string, id: string): Promise<string> {
  const row = (await settle(await stagingOf(parts, session))).waiting.find((each) => each.id === id);
  if (!row) throw new Failure('That file has changed since it was listed.', 'Open the task again.');
  const copy = join(dirname(row.layer), 'shown', id, readable(basename(row.path)));
  await mkdir(dirname(copy), { recursive: true });
  await rm(copy, { force: true });
  await inFolder(row.layer, dirname(row.path), (at) =>
    copyEntry(at(basename(row.path)), Buffer.from(copy), 'file', { newMode: 0o400 }),
  );
  return copy;
}
