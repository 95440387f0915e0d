import { statfs } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../../shared/problem.ts';
import { counted, formatBytes } from '../../../shared/text.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { existsSync, link, mkdir, mkdirSync, readdirSync, rmSync } from '../../util/disk.ts';
import { codeOf } from '../../util/errors.ts';
import { realPath, removeTree } from '../../util/folders.ts';
import { type Lock, tryLock, waitForLock } from '../../util/lock.ts';
import type { Paths } from '../../util/paths.ts';
import { sleep } from '../../util/waiting.ts';
import { readAttributes } from './attributes.ts';
import {
  covers,
  isUnchanged,
  readBaseline,
  sameBytes,
  scanFolder,
  snapshotFolder,
  writeBaseline,
} from './baseline.ts';
import { copyPath, type Earlier, newCopy, noteEarlier } from './earlier.ts';
import { readRecord, type SnapshotState, workArea, writeRecord } from './records.ts';
import { sealing } from './sealed-files.ts';
import { below, CLOCK_TICK_MS, copyTree, entryAt, inFolder, type Tree, totalSize } from './tree.ts';

// Where nothing is staged, a chosen folder is copied for the length of a turn. Then only what changed is kept.

/** A snapshot leaves this much of the disk free. */
const SPARE_BYTES = 1e9;
/** These keep the start of a turn to seconds. */
const MOST_BYTES = 1e9;
const MOST_COPIED = 20_000;
const MOST_SCANNED = 200_000;

const held = new Map<string, Lock>();
const marks = (paths: Paths): string => join(paths.data, 'open-snapshots');
const markOf = (paths: Paths, session: string): string => join(marks(paths), encodeURIComponent(session));

export async function openSnapshot(paths: Paths, session: string, secrets: SecretSet): Promise<void> {
  await closeSnapshot(paths, session);
  const record = readRecord(paths.data, session);
  if (!record) return;
  const { folder, chosen } = record;
  held.set(markOf(paths, session), await takeMark(paths, session));
  const tree = await scanFolder(paths, folder, MOST_SCANNED);
  const attributes = chosen ? await readAttributes(folder, tree.entries.keys()) : undefined;
  const snapshot = chosen
    ? await copy(folder, tree, snapshotFolder(paths, session), secrets)
    : record.snapshot;
  writeRecord(paths.data, session, { ...(readRecord(paths.data, session) ?? record), snapshot });
  writeBaseline(paths, session, { ...readBaseline(paths, session), ...tree, attributes, open: true });
  await sleep(CLOCK_TICK_MS);
}

/** The mark's lock is held for as long as the snapshot is in use. */
function takeMark(paths: Paths, session: string): Promise<Lock> {
  mkdirSync(marks(paths), { recursive: true, mode: 0o700 });
  return waitForLock(markOf(paths, session));
}

/** The part of a tree that fits: of the shallowest entries, all the folders and the smallest files. */
function partThatFits({ entries, unread }: Tree, room: number): Tree {
  const shallowest = entries.entries().take(MOST_COPIED).toArray();
  const part = new Map(shallowest);
  let bytes = 0;
  for (const [path, { size }] of shallowest.sort(([, a], [, b]) => a.size - b.size)) {
    bytes += size;
    if (bytes > room) part.delete(path);
  }
  return { entries: part, unread };
}

const filesIn = ({ entries }: Tree): number =>
  entries.values().reduce((sum, { kind }) => sum + Number(kind !== 'folder'), 0);

async function copy(
  folder: string,
  tree: Tree,
  snapshot: string,
  secrets: SecretSet,
): Promise<SnapshotState> {
  let part: Tree;
  try {
    await mkdir(snapshot, { recursive: true, mode: 0o700 });
    const { bavail, bsize } = await statfs(snapshot);
    part = partThatFits(tree, Math.min(MOST_BYTES, Math.max(0, bavail * bsize - SPARE_BYTES)));
    await copyTree(folder, part, realPath(snapshot), '.', { recode: sealing(secrets), skipUnreadable: true });
  } catch (error) {
    await removeTree(snapshot);
    return {
      state: 'skipped',
      warning: `No snapshot of ${folder} was taken, because copying failed (${codeOf(error) ?? messageOf(error)}). Deskhand cannot undo what the task does there.`,
    };
  }
  const left = filesIn(tree) - filesIn(part);
  const cut = await wasCut(folder, tree);
  if (left === 0 && !cut) return { state: 'kept', bytes: totalSize(part), files: filesIn(part) };
  const rest = cut
    ? 'Deskhand cannot undo, and may not list, what the task does to the rest.'
    : `Deskhand cannot undo what the task does to the other ${counted(left, 'file')} (${formatBytes(totalSize(tree) - totalSize(part))}).`;
  return {
    state: 'skipped',
    warning: `${folder} is too large to copy whole, so its snapshot has ${counted(filesIn(part), 'file')}. ${rest}`,
  };
}

/** Whether the scan stopped at its limit, and not only at folders that cannot be read. */
async function wasCut(folder: string, { unread }: Tree): Promise<boolean> {
  for (const path of unread)
    if (await inFolder(folder, path, async () => true).catch(() => false)) return true;
  return false;
}

/** What was at each path that differs from the open snapshot. Dropped files are not among them. */
export async function sinceSnapshot(paths: Paths, session: string, folder: string): Promise<Earlier[]> {
  const baseline = readBaseline(paths, session);
  if (!baseline.open) return [];
  const tree = await scanFolder(paths, folder, baseline.unread.size > 0 ? 2 * MOST_SCANNED : Infinity);
  if (!existsSync(folder)) tree.unread.clear();
  const found: Earlier[] = [];
  for (const path of tree.entries.keys())
    if (!baseline.entries.has(path) && covers(baseline, path)) found.push({ path });
  for (const [path, entry] of baseline.entries) {
    const now = tree.entries.get(path);
    const matches = () => sameBytes(below(snapshotFolder(paths, session), path), folder, path, entry);
    const same = now
      ? now.mode === entry.mode && (await isUnchanged(entry, now, matches))
      : !covers(tree, path);
    const attributes = baseline.attributes && (baseline.attributes.get(path) ?? []);
    if (!same) found.push({ path, entry, attributes });
  }
  return found.filter(({ path }) => !baseline.dropped.has(path));
}

/** Keeps the earlier versions of what has changed, and removes the rest of the snapshot. */
export async function closeSnapshot(paths: Paths, session: string): Promise<void> {
  const snapshot = snapshotFolder(paths, session);
  const mark = markOf(paths, session);
  if (!existsSync(mark) && !existsSync(snapshot) && !readBaseline(paths, session).open) return;
  const ours = held.get(mark);
  held.delete(mark);
  const lock = ours ?? (await takeMark(paths, session));
  try {
    const record = readRecord(paths.data, session);
    if (record && readBaseline(paths, session).open) {
      const area = workArea(paths.data, session, record);
      const lines = await sinceSnapshot(paths, session, record.folder);
      for (const line of lines) {
        const from = below(snapshot, line.path);
        if (!line.entry || line.entry.kind === 'folder' || !(await entryAt(from))) continue;
        line.copy = newCopy(area);
        await link(from, copyPath(area, line.copy));
      }
      noteEarlier(area, lines);
      const { dropped } = readBaseline(paths, session);
      writeBaseline(paths, session, { entries: new Map(), unread: new Set(), dropped, open: false });
    }
    if (existsSync(snapshot)) await removeTree(snapshot);
    rmSync(mark, { force: true });
  } finally {
    lock.release();
  }
}

/** Closes the snapshots whose process has died. */
export async function sweepSnapshots(paths: Paths): Promise<void> {
  for (const name of existsSync(marks(paths)) ? readdirSync(marks(paths)) : [])
    await closeIfOrphaned(paths, decodeURIComponent(name));
}

export async function closeIfOrphaned(paths: Paths, session: string): Promise<void> {
  const lock = existsSync(markOf(paths, session)) ? tryLock(markOf(paths, session)) : undefined;
  lock?.release();
  if (lock) await closeSnapshot(paths, session).catch(() => {});
}
