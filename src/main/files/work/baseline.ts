import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { realPath } from '../../util/folders.ts';
import type { Paths } from '../../util/paths.ts';
import { readJson, recordFolder, writeJson } from './records.ts';
import { unsealing } from './sealed-files.ts';
import { type At, below, digestOf, Entry, inFolder, raw, scanTree, type Tree } from './tree.ts';

const MOST_ENTRIES = 50_000;

const Entries = z.array(z.tuple([z.string(), Entry]));
const Stored = z.object({
  version: z.literal(1),
  entries: Entries,
  unread: z.array(z.string()),
  dropped: Entries,
});

/** The work folder as the session found it, and what Deskhand then copied in. */
export interface Baseline extends Tree {
  dropped: Map<string, Entry>;
}

export function readBaseline(paths: Paths, session: string): Baseline {
  const stored = readJson(join(recordFolder(paths.data, session), 'baseline.json'), Stored);
  return {
    entries: new Map(stored?.entries),
    unread: new Set(stored?.unread),
    dropped: new Map(stored?.dropped),
  };
}

export function writeBaseline(paths: Paths, session: string, { entries, unread, dropped }: Baseline): void {
  const stored = { version: 1, entries: [...entries], unread: [...unread], dropped: [...dropped] };
  writeJson(recordFolder(paths.data, session), 'baseline.json', stored);
}

export function snapshotFolder(paths: Paths, session: string): string {
  return join(recordFolder(paths.data, session), 'snapshot');
}

/** Deskhand's own folders, which are never listed, copied or restored as part of another. */
export function ownFolders(paths: Paths): string[] {
  return [paths.data, paths.work].map((path) => raw(realPath(path)));
}

export function scanFolder(paths: Paths, folder: string, most = MOST_ENTRIES): Promise<Tree> {
  return scanTree(folder, most, ownFolders(paths));
}

/** Whether a scan can tell that this path was absent. */
export function covers({ unread }: Tree, path: string): boolean {
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    if (unread.has(folder)) return false;
    if (folder === '.') return true;
  }
}

/** `sameBytes` is asked only when nothing but the times differ. */
export async function isUnchanged(
  before: Entry,
  now: Entry,
  sameBytes: () => Promise<boolean>,
): Promise<boolean> {
  if (before.kind !== now.kind) return false;
  if (now.kind === 'folder') return true;
  if (before.size !== now.size || before.mode !== now.mode) return false;
  return (
    (before.modified === now.modified && before.touched === now.touched) || sameBytes().catch(() => false)
  );
}

export async function matchesSnapshot(
  snapshot: string,
  at: At,
  path: string,
  { kind }: Entry,
): Promise<boolean> {
  return (
    (await digestOf(below(snapshot, path), kind, unsealing)) === (await digestOf(at(basename(path)), kind))
  );
}

export function digestIn(folder: string, path: string): Promise<string> {
  return inFolder(folder, dirname(path), (at) => digestOf(at(basename(path))));
}
