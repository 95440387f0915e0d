import type { FileChange } from '../../../shared/sessions/events.ts';
import type { Paths } from '../../util/paths.ts';
import { digestIn, isUnchanged, matchesCopy, readBaseline } from './baseline.ts';
import { type Earlier, firstOfEach, readEarlier } from './earlier.ts';
import { readRecord, workArea } from './records.ts';
import { closeIfOrphaned, sinceSnapshot } from './snapshot.ts';
import { type Entry, lookUpIn, raw, readable } from './tree.ts';

export const MOST_LISTED = 200;

/** What the session has changed: dropped files first, then the shallowest, with hidden ones last. */
export async function changedFiles(
  paths: Paths,
  session: string,
  most = MOST_LISTED,
): Promise<{ files: FileChange[]; more: number }> {
  const record = readRecord(paths.data, session);
  if (!record) return { files: [], more: 0 };
  // What the person does from now on is not the session's.
  await closeIfOrphaned(paths, session);
  const { folder } = record;
  const area = workArea(paths.data, session, record);
  const originals = new Map(record.originals.map((original) => [raw(original.path), original]));
  const before = firstOfEach([
    ...[...readBaseline(paths, session).dropped].map(([path, entry]) => ({ path, entry })),
    ...readEarlier(area),
    ...(await sinceSnapshot(paths, session, folder)),
  ]);

  async function sameBytes(line: Earlier): Promise<boolean> {
    const original = originals.get(line.path);
    if (!original) return matchesCopy(area, line);
    // Once the original has been replaced, even the first content is a change that could go back to it.
    return original.digest === original.copied && (await digestIn(folder, line.path)) === original.copied;
  }

  const isFile = (entry: Entry | undefined): entry is Entry =>
    entry?.kind === 'file' || entry?.kind === 'link';
  const lookUp = lookUpIn(folder);
  await Promise.all([...before.keys()].map(lookUp));
  const found: { path: string; change: FileChange['change']; rank: number }[] = [];
  for (const [path, line] of before) {
    const [was, now] = [line.entry, await lookUp(path)];
    if (
      isFile(was) && isFile(now)
        ? await isUnchanged(was, now, () => sameBytes(line))
        : !isFile(was) && !isFile(now)
    )
      continue;
    const clutter = /(^|\/)(\.|node_modules\/|__pycache__\/|venv\/)/.test(path);
    found.push({
      path,
      change: isFile(was) ? (isFile(now) ? 'changed' : 'deleted') : 'made',
      rank: originals.has(path) ? 0 : path.split('/').length + (clutter ? 10_000 : 0),
    });
  }

  found.sort((a, b) => a.rank - b.rank || (a.path < b.path ? -1 : 1));
  const files = found.slice(0, most).map(({ path, change }) => {
    const original = originals.get(path)?.original;
    return { path: readable(path), change, ...(original ? { original } : {}) };
  });
  return { files, more: found.length - files.length };
}
