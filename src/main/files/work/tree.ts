import { createHash } from 'node:crypto';
import { constants, type Stats } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import {
  chmod,
  copyFile,
  lstat,
  mkdir,
  open,
  opendir,
  readlink,
  symlink,
  utimes,
  writeFile,
} from '../../util/disk.ts';
import { codeOf } from '../../util/errors.ts';

// Programs that are not trusted may be changing these folders meanwhile. So a folder is opened, checked to be
// the one meant, and then reached only through that descriptor. Paths below a root are "raw": one character a
// byte, since a file's name need not be UTF-8.

export const raw = (text: string): string => Buffer.from(text).toString('latin1');
export const readable = (path: string): string => Buffer.from(path, 'latin1').toString();
export const below = (root: string, path: string): Buffer => Buffer.from(join(raw(root), path), 'latin1');

/** File times move in ticks of up to 10 ms, and a second change within one tick would go unseen. */
export const CLOCK_TICK_MS = 12;

export const Entry = z.object({
  kind: z.enum(['file', 'folder', 'link', 'other']),
  size: z.number(),
  mode: z.number(),
  modified: z.number(),
  /** The inode's change time, which no program can set back. */
  touched: z.number(),
  /** The user's and the group's id. Format 1 has none. */
  owner: z.tuple([z.int(), z.int()]).optional(),
});
export type Entry = z.infer<typeof Entry>;

export interface Tree {
  /** A folder comes before what is in it. */
  entries: Map<string, Entry>;
  /** Folders that were past the limit or could not be read. The root is '.'. */
  unread: Set<string>;
}

/** Gives the path of a name in an open folder. */
export type At = (name: string) => Buffer;

export const pathOf = (handle: FileHandle): string => `/proc/${process.pid}/fd/${handle.fd}`;

/** `root` is a real path. It rejects if any part of the way has become a link. */
export async function inFolder<T>(root: string, path: string, use: (at: At) => Promise<T>): Promise<T> {
  const meant = below(root, path);
  const handle = await open(meant, constants.O_RDONLY | constants.O_DIRECTORY | constants.O_NOFOLLOW);
  try {
    if (!meant.equals(await readlink(pathOf(handle), 'buffer'))) throw new Error(`${meant} is behind a link`);
    return await use((name) => Buffer.from(`${pathOf(handle)}/${name}`, 'latin1'));
  } finally {
    await handle.close();
  }
}

/** Opens a plain file, never a link or a pipe. */
export async function withFile<T>(
  path: Buffer,
  use: (handle: FileHandle, stats: Stats) => Promise<T>,
): Promise<T> {
  const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const stats = await handle.stat();
    if (!stats.isFile()) throw new Error('it is not a plain file');
    return await use(handle, stats);
  } finally {
    await handle.close();
  }
}

export async function entryAt(path: Buffer): Promise<Entry | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats) return undefined;
  const kind = stats.isFile()
    ? 'file'
    : stats.isDirectory()
      ? 'folder'
      : stats.isSymbolicLink()
        ? 'link'
        : 'other';
  return {
    kind,
    size: kind === 'folder' ? 0 : stats.size,
    mode: stats.mode & 0o777,
    modified: stats.mtimeMs,
    touched: stats.ctimeMs,
    owner: [stats.uid, stats.gid],
  };
}

/** Gives a function that finds what is at a path below `root`. Nothing is behind a link. */
export function lookUpIn(root: string): (path: string) => Promise<Entry | undefined> {
  const known = new Map<string, Promise<Entry | undefined>>();
  return async function lookUp(path): Promise<Entry | undefined> {
    if (dirname(path) !== '.' && (await lookUp(dirname(path)))?.kind !== 'folder') return undefined;
    if (!known.has(path)) known.set(path, entryAt(below(root, path)));
    return known.get(path);
  };
}

/** The first bytes of a file below `root`. */
export function readHead(root: string, path: string, length: number): Promise<Buffer> {
  return inFolder(root, dirname(path), (at) =>
    withFile(at(basename(path)), async (file, { size }) => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size, length)));
      return buffer.subarray(0, bytesRead);
    }),
  );
}

/** A folder's entries by name. It rejects when there are more than `most`. */
export async function listFolder(at: At, most = Number.POSITIVE_INFINITY): Promise<Map<string, Entry>> {
  const names: string[] = [];
  for await (const { name } of await opendir(at('.'), { encoding: 'latin1', bufferSize: 512 })) {
    if (names.push(name) > most) throw new RangeError('too many files');
  }
  const entries = await Promise.all(
    names.sort().map(async (name) => [name, await entryAt(at(name))] as const),
  );
  return new Map(entries.flatMap(([name, entry]) => (entry ? [[name, entry]] : [])));
}

const FOLDERS_AT_ONCE = 16;

/** Reads a tree level by level, so that a limit costs the deepest files. `skip` holds raw absolute paths. */
export async function scanTree(root: string, most: number, skip: string[]): Promise<Tree> {
  const tree: Tree = { entries: new Map(), unread: new Set() };
  const waiting = ['.'];
  while (waiting.length > 0 && tree.entries.size < most) {
    const folders = waiting.splice(0, FOLDERS_AT_ONCE);
    const read = (folder: string) =>
      inFolder(root, folder, (at) => listFolder(at, most - tree.entries.size)).catch(() => undefined);
    const listings = await Promise.all(folders.map(read));
    for (const [index, folder] of folders.entries()) {
      const listing = listings[index];
      if (!listing || tree.entries.size + listing.size > most) {
        tree.unread.add(folder);
        continue;
      }
      for (const [name, entry] of listing) {
        const path = join(folder, name);
        if (entry.kind === 'other' || skip.includes(join(raw(root), path))) continue;
        tree.entries.set(path, entry);
        if (entry.kind === 'folder') waiting.push(path);
      }
    }
  }
  for (const folder of waiting) tree.unread.add(folder);
  return tree;
}

export function totalSize({ entries }: Tree): number {
  return entries.values().reduce((sum, { size }) => sum + size, 0);
}

/** Gives other bytes to stand for an open file's, or undefined to leave them as they are. */
export type Recoding = (file: FileHandle, size: number) => Promise<AsyncIterable<Buffer> | undefined>;

/** Copies a file, with its mode and time, or a link as a link. It never writes over or through anything. */
export async function copyEntry(
  from: Buffer,
  to: Buffer,
  kind: Entry['kind'],
  { newMode, recode }: { newMode?: number; recode?: Recoding } = {},
): Promise<void> {
  if (kind === 'link') return symlink(await readlink(from, 'buffer'), to);
  await withFile(from, async (source, { mode, size, atime, mtime }) => {
    const recoded = await recode?.(source, size);
    const target = await open(to, 'wx', 0o600);
    try {
      if (recoded) await writeFile(target, recoded);
      else await copyFile(pathOf(source), pathOf(target), constants.COPYFILE_FICLONE);
      await chmod(pathOf(target), newMode ?? mode & 0o777);
      await utimes(pathOf(target), atime, mtime);
    } finally {
      await target.close();
    }
  });
}

/** SHA-256 of a file's bytes, or a link's target. */
export async function digestOf(
  path: Buffer,
  kind: Entry['kind'] = 'file',
  recode?: Recoding,
): Promise<string> {
  if (kind === 'link') return readlink(path, 'latin1');
  return withFile(path, async (handle, { size }) => {
    const hash = createHash('sha256');
    const chunks = (await recode?.(handle, size)) ?? handle.createReadStream({ autoClose: false });
    for await (const chunk of chunks) hash.update(chunk);
    return hash.digest('hex');
  });
}

const COPIES_AT_ONCE = 16;

/** Copies a scanned tree to `path` below `root`, a folder that exists and is empty. */
export async function copyTree(
  from: string,
  { entries }: Tree,
  root: string,
  path: string,
  { recode, skipUnreadable }: { recode?: Recoding; skipUnreadable?: boolean } = {},
): Promise<void> {
  function skip(error: unknown): void {
    if (!skipUnreadable || (codeOf(error) !== 'EACCES' && codeOf(error) !== 'ENOENT')) throw error;
  }
  for (const [folder, waiting] of Map.groupBy(entries, ([each]) => dirname(each))) {
    await inFolder(from, folder, (source) =>
      inFolder(root, join(path, folder), async (target) => {
        while (waiting.length > 0) {
          const copies = waiting.splice(0, COPIES_AT_ONCE).map(([each, { kind, mode }]) => {
            const name = basename(each);
            return kind === 'folder'
              ? mkdir(target(name), mode | 0o700)
              : copyEntry(source(name), target(name), kind, { recode }).catch(skip);
          });
          // All must end before the folders' descriptors close, as their numbers will be used again.
          await Promise.allSettled(copies);
          await Promise.all(copies);
        }
      }),
    ).catch(skip);
  }
}
