import { basename, dirname, join } from 'node:path';
import { Failure, messageOf } from '../../../shared/problem.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { chmod, mkdir, mkdtemp, rename } from '../../util/disk.ts';
import { childEnvironment } from '../../util/environment.ts';
import { codeOf } from '../../util/errors.ts';
import { realPath, removeTree } from '../../util/folders.ts';
import type { Paths } from '../../util/paths.ts';
import { isInside } from '../../util/paths.ts';
import { runProgram } from '../../util/run-program.ts';
import { isUnchanged, matchesSnapshot, ownFolders, snapshotFolder } from './baseline.ts';
import type { SnapshotState } from './records.ts';
import { sealing, unsealing } from './sealed-files.ts';
import {
  type At,
  below,
  copyEntry,
  type Entry,
  entryAt,
  inFolder,
  listFolder,
  type Recoding,
  raw,
  type Tree,
  totalSize,
  withFile,
} from './tree.ts';

const SNAPSHOT_LIMIT = { megabytes: 500, entries: 20_000 };
const COPIES_AT_ONCE = 16;

/** Each folder of a tree with what is in it, parents first. */
function byFolder({ entries }: Tree): Map<string, Map<string, Entry>> {
  const folders = new Map([['.', new Map<string, Entry>()]]);
  for (const [path, entry] of entries) {
    folders.get(dirname(path))?.set(basename(path), entry);
    if (entry.kind === 'folder') folders.set(path, new Map());
  }
  return folders;
}

/** Copies a scanned tree to `path` below `root`, a folder that exists and is empty. */
export async function copyTree(
  from: string,
  tree: Tree,
  root: string,
  path = '.',
  recode?: Recoding,
): Promise<void> {
  for (const [folder, entries] of byFolder(tree)) {
    await inFolder(from, folder, (source) =>
      inFolder(root, join(path, folder), async (target) => {
        const waiting = [...entries];
        while (waiting.length > 0) {
          const copies = waiting
            .splice(0, COPIES_AT_ONCE)
            .map(([name, { kind, mode }]) =>
              kind === 'folder'
                ? mkdir(target(name), mode | 0o700)
                : copyEntry(source(name), target(name), kind, { recode }),
            );
          // All must end before the folders' descriptors close, as their numbers will be used again.
          await Promise.allSettled(copies);
          await Promise.all(copies);
        }
      }),
    );
  }
}

export async function takeSnapshot(
  folder: string,
  tree: Tree,
  snapshot: string,
  secrets: SecretSet,
): Promise<SnapshotState> {
  const skipped = (why: string): SnapshotState => ({
    state: 'skipped',
    warning: `No snapshot of ${folder} was taken, because ${why}. Deskhand cannot undo what the task does there.`,
  });
  const bytes = totalSize(tree);
  const { megabytes, entries } = SNAPSHOT_LIMIT;
  if (bytes > megabytes * 1e6) return skipped(`it holds more than ${megabytes} MB`);
  if (tree.entries.size > entries) return skipped(`it holds more than ${entries.toLocaleString('en')} files`);
  if (tree.unread.size > 0) return skipped('a folder in it is too large or cannot be read');
  try {
    await removeTree(snapshot);
    await mkdir(snapshot, { recursive: true, mode: 0o700 });
    await copyTree(folder, tree, realPath(snapshot), '.', sealing(secrets));
  } catch (error) {
    await removeTree(snapshot);
    return skipped(`copying failed (${codeOf(error) ?? messageOf(error)})`);
  }
  return {
    state: 'kept',
    bytes,
    files: [...tree.entries.values()].filter(({ kind }) => kind !== 'folder').length,
  };
}

export interface Restoration {
  /** How many files were put back. */
  restored: number;
  /** The folder that holds whatever the restoring replaced or removed, if there was any. */
  setAside?: string;
}

/** Makes the folder as `baseline` describes it. Nothing is deleted or written over. */
export async function restoreSnapshot(
  paths: Paths,
  session: string,
  root: string,
  baseline: Tree,
): Promise<Restoration> {
  const snapshot = snapshotFolder(paths, session);
  const own = ownFolders(paths);
  const result: Restoration = { restored: 0 };

  async function setAside(at: At, path: string): Promise<void> {
    await mkdir(paths.work, { recursive: true });
    result.setAside ??= await mkdtemp(join(paths.work, `set-aside-from-${basename(root).slice(0, 40)}-`));
    await mkdir(below(result.setAside, dirname(path)), { recursive: true });
    await move(at(basename(path)), below(result.setAside, path));
  }

  // A missing key must show before anything is moved.
  for (const [path, { kind }] of baseline.entries)
    if (kind === 'file')
      await withFile(below(snapshot, path), (file) => unsealing(file, 0)).catch((error: unknown) => {
        if (error instanceof Failure) throw error;
      });

  for (const [folder, wanted] of byFolder(baseline)) {
    await inFolder(root, folder, async (at) => {
      const missing = new Map(wanted);
      for (const [name, now] of await listFolder(at)) {
        const path = join(folder, name);
        const before = wanted.get(name);
        const holdsOwn = own.some((other) => isInside(other, join(raw(root), path)));
        if (!before && (now.kind === 'other' || holdsOwn)) continue;
        if (before && (await isUnchanged(before, now, () => matchesSnapshot(snapshot, at, path, now))))
          missing.delete(name);
        else await setAside(at, path);
      }
      for (const [name, { kind, mode }] of missing) {
        if (kind === 'folder') {
          await mkdir(at(name), mode | 0o700);
        } else {
          await copyEntry(below(snapshot, join(folder, name)), at(name), kind, { recode: unsealing });
          result.restored++;
        }
      }
      const mode = baseline.entries.get(folder)?.mode;
      if (mode !== undefined && (await entryAt(at('.')))?.mode !== mode) await chmod(at('.'), mode);
    });
  }
  return result;
}

async function move(from: Buffer, to: Buffer): Promise<void> {
  try {
    await rename(from, to);
  } catch (error) {
    if (codeOf(error) !== 'EXDEV') throw error;
    // Between file systems, mv copies links as links and removes the source only once the copy is whole.
    await runProgram('mv', ['-T', '--', `${from}`, `${to}`], {
      env: childEnvironment(),
      extendEnv: false,
      timeout: 3_600_000,
    });
  }
}
