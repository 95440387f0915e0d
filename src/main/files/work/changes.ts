import { dirname } from 'node:path';
import type { FileChange } from '../../../shared/sessions/events.ts';
import { existsSync } from '../../util/disk.ts';
import type { Paths } from '../../util/paths.ts';
import {
  covers,
  digestIn,
  isUnchanged,
  matchesSnapshot,
  readBaseline,
  scanFolder,
  snapshotFolder,
} from './baseline.ts';
import { readRecord } from './records.ts';
import { type Entry, inFolder, raw, readable } from './tree.ts';

export const MOST_LISTED = 200;

/** What differs from when the session began: dropped files first, then the shallowest, with hidden ones last. */
export async function changedFiles(
  paths: Paths,
  session: string,
): Promise<{ files: FileChange[]; more: number }> {
  const record = readRecord(paths.data, session);
  if (!record) return { files: [], more: 0 };
  const { folder } = record;
  const baseline = readBaseline(paths, session);
  const tree = await scanFolder(paths, folder);
  if (!existsSync(folder)) tree.unread.clear();
  const originals = new Map(record.originals.map((original) => [raw(original.path), original]));
  const before = new Map([...baseline.entries, ...baseline.dropped]);

  async function sameBytes(path: string, entry: Entry): Promise<boolean> {
    const original = originals.get(path);
    // Once the original has been replaced, even the first content is a change that could go back to it.
    if (original)
      return original.digest === original.copied && (await digestIn(folder, path)) === original.copied;
    if (record?.snapshot.state !== 'kept') return false;
    return inFolder(folder, dirname(path), (at) =>
      matchesSnapshot(snapshotFolder(paths, session), at, path, entry),
    );
  }

  const isFile = (entry: Entry | undefined): entry is Entry => entry !== undefined && entry.kind !== 'folder';
  const found: { path: string; change: FileChange['change']; rank: number }[] = [];
  function add(path: string, change: FileChange['change']): void {
    const clutter = /(^|\/)(\.|node_modules\/|__pycache__\/|venv\/)/.test(path);
    found.push({
      path,
      change,
      rank: originals.has(path) ? 0 : path.split('/').length + (clutter ? 10_000 : 0),
    });
  }
  for (const [path, now] of tree.entries) {
    if (!isFile(now)) continue;
    const was = before.get(path);
    if (!isFile(was)) {
      if (covers(baseline, path)) add(path, 'made');
    } else if (!(await isUnchanged(was, now, () => sameBytes(path, now)))) add(path, 'changed');
  }
  for (const [path, was] of before) {
    if (isFile(was) && !isFile(tree.entries.get(path)) && covers(tree, path)) add(path, 'deleted');
  }

  found.sort((a, b) => a.rank - b.rank || (a.path < b.path ? -1 : 1));
  const files = found.slice(0, MOST_LISTED).map(({ path, change }) => {
    const original = originals.get(path)?.original;
    return { path: readable(path), change, ...(original ? { original } : {}) };
  });
  return { files, more: found.length - files.length };
}
