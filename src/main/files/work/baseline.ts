import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { realPath } from '../../util/folders.ts';
import type { Paths } from '../../util/paths.ts';
import { copyPath, type Earlier } from './earlier.ts';
import { type Area, readJson, recordFolder, writeJson } from './records.ts';
import { unsealing } from './sealed-files.ts';
import { digestOf, Entry, inFolder, raw, scanTree, type Tree } from './tree.ts';

const Entries = z.array(z.tuple([z.string(), Entry]));
const Stored = z.object({
  version: z.literal(1),
  entries: Entries,
  unread: z.array(z.string()),
  dropped: Entries,
  attributes: z.array(z.tuple([z.string(), z.array(z.string())])).optional(),
  /** Format 1 never closed one. */
  open: z.boolean().default(true),
});

/** What Deskhand has copied into the work folder and, while a snapshot is `open`, the folder as the turn found it. */
export interface Baseline extends Tree {
  dropped: Map<string, Entry>;
  attributes?: Map<string, string[]>;
  open: boolean;
}

export function readBaseline(paths: Paths, session: string): Baseline {
  const stored = readJson(join(recordFolder(paths.data, session), 'baseline.json'), Stored);
  return {
    entries: new Map(stored?.entries),
    unread: new Set(stored?.unread),
    dropped: new Map(stored?.dropped),
    attributes: stored?.attributes && new Map(stored.attributes),
    open: stored?.open ?? false,
  };
}

export function writeBaseline(paths: Paths, session: string, baseline: Baseline): void {
  const { entries, unread, dropped, attributes, open } = baseline;
  const lists = { entries: [...entries], unread: [...unread], dropped: [...dropped] };
  const stored = { version: 1, ...lists, attributes: attributes && [...attributes], open };
  writeJson(recordFolder(paths.data, session), 'baseline.json', stored);
}

export function snapshotFolder(paths: Paths, session: string): string {
  return join(recordFolder(paths.data, session), 'snapshot');
}

/** Deskhand's own folders, which are never listed, copied or restored as part of another. */
function ownFolders(paths: Paths): string[] {
  return [paths.data, paths.work].map((path) => raw(realPath(path)));
}

export function scanFolder(paths: Paths, folder: string, most = Infinity): Promise<Tree> {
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

/** Whether a copy, which may be sealed, has the content of what is at `path` in the folder. */
export async function sameBytes(
  copy: Buffer,
  folder: string,
  path: string,
  { kind }: Entry,
): Promise<boolean> {
  return (await digestOf(copy, kind, unsealing)) === (await digestIn(folder, path, kind));
}

export async function matchesCopy(area: Area, { path, entry, copy }: Earlier): Promise<boolean> {
  return !!entry && !!copy && sameBytes(copyPath(area, copy), area.root, path, entry);
}

export function digestIn(folder: string, path: string, kind?: Entry['kind']): Promise<string> {
  return inFolder(folder, dirname(path), (at) => digestOf(at(basename(path)), kind));
}
