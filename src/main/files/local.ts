import { constants, type Stats } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import * as fs from '../util/disk.ts';
import { codeOf } from '../util/errors.ts';
import { unlessAborted } from '../util/waiting.ts';
import { fileFault, notRegular, tooLarge } from './faults.ts';
import type { Entry, Files, ListOptions } from './files.ts';
import { fileInfo } from './mode.ts';
import { bytesOf, nameOf } from './names.ts';
import { overwrite, writeNew } from './overwrite.ts';

const MAX_LINKS = 40;

/** This machine's files, as the person. */
export function localFiles(): Files {
  return {
    read: (path, limit, signal) => explained(path, read(path, limit), signal),
    stat: (path, signal) =>
      explained(
        path,
        statOrNull(path).then((stats) => stats && fileInfo(stats)),
        signal,
      ),
    list: (folder, options = {}, signal) => explained(folder, list(folder, options), signal),
    resolve: (path, signal) => explained(path, resolve(path), signal),
    write: (path, bytes) => explained(path, write(path, bytes)),
    create: (path, bytes) => explained(path, create(path, bytes)),
    remove: (path) =>
      explained(
        path,
        fs
          .unlink(bytesOf(path))
          .catch(nullIfMissing)
          .then(() => {}),
      ),
  };
}

async function explained<T>(path: string, work: Promise<T>, signal?: AbortSignal): Promise<T> {
  try {
    return await (signal ? unlessAborted(work, signal) : work);
  } catch (error) {
    const code = codeOf(error);
    throw typeof code === 'string' && !signal?.aborted ? fileFault(path, code) : error;
  }
}

function nullIfMissing(error: unknown): null {
  if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
  throw error;
}

function statOrNull(path: string): Promise<Stats | null> {
  return fs.stat(bytesOf(path)).catch(nullIfMissing);
}

async function read(path: string, limit: number): Promise<Uint8Array> {
  const { type, size } = fileInfo(await fs.stat(bytesOf(path)));
  if (type !== 'file') throw notRegular(path, type);
  if (size > limit) throw tooLarge(path, limit);
  // The size is only a hint: a file may grow, and those in /proc claim to be empty.
  const file = await fs.open(bytesOf(path), constants.O_RDONLY | constants.O_NONBLOCK);
  const bytes = Buffer.concat(await file.createReadStream({ end: limit, highWaterMark: 2 ** 18 }).toArray());
  if (bytes.length > limit) throw tooLarge(path, limit);
  return bytes;
}

async function list(
  folder: string,
  { depth = 1, hidden = true, limit = Infinity }: ListOptions,
): Promise<Entry[]> {
  const entries: Entry[] = [];
  const queue = [{ path: '', level: 1 }];
  for (const { path: parent, level } of queue) {
    const found = await fs
      .readdir(bytesOf(`${folder}/${parent}`), { withFileTypes: true, encoding: 'buffer' })
      .catch((error: unknown) => {
        if (level === 1) throw error;
        return [];
      });
    for (const entry of found) {
      if (entries.length >= limit) return entries;
      const name = nameOf(entry.name);
      if (!hidden && name.startsWith('.')) continue;
      const path = join(parent, name);
      entries.push({ path, type: entry.isSymbolicLink() ? 'link' : entry.isDirectory() ? 'folder' : 'file' });
      if (entry.isDirectory() && level < depth) queue.push({ path, level: level + 1 });
    }
  }
  return entries;
}

/** Goes part by part as the kernel does, since `..` after a link is the parent of the link's target. */
async function resolve(path: string): Promise<string> {
  const parts = path.split('/');
  let real = '/';
  let links = 0;
  for (let part = parts.shift(); part !== undefined; part = parts.shift()) {
    const next = join(real, part);
    const target = await fs.readlink(bytesOf(next), 'buffer').then(nameOf, () => null);
    if (target === null) {
      real = next;
      continue;
    }
    if (++links > MAX_LINKS) throw fileFault(path, 'ELOOP');
    if (isAbsolute(target)) real = '/';
    parts.unshift(...target.split('/'));
  }
  return real;
}

async function write(path: string, bytes: Uint8Array): Promise<void> {
  const real = await resolve(path);
  const old = await statOrNull(real);
  if (old && !old.isFile()) throw notRegular(path, fileInfo(old).type);
  await (old ? overwrite(real, bytes) : create(real, bytes));
}

async function create(path: string, bytes: Uint8Array): Promise<void> {
  await fs.mkdir(bytesOf(dirname(path)), { recursive: true }).catch((error: unknown) => {
    throw codeOf(error) === 'EEXIST' ? fileFault(path, 'ENOTDIR') : error;
  });
  await writeNew(bytesOf(path), bytes);
}
