import { constants } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { fileFault, notRegular, tooLarge } from '../../files/faults.ts';
import type { Files } from '../../files/files.ts';
import { fileInfo } from '../../files/mode.ts';
import { bytesOf } from '../../files/names.ts';
import { overwrite, writeNew } from '../../files/overwrite.ts';
import { type At, inFolder } from '../../files/work/tree.ts';
import { lstat, open, unlink } from '../../util/disk.ts';
import { codeOf } from '../../util/errors.ts';
import { isInside } from '../../util/paths.ts';

const raw = (path: string): string => bytesOf(path).toString('latin1');

/**
 * Single files in a folder that a sandbox can also write to, reached with the person's rights. No link is
 * followed, even one that appears meanwhile. `root` is a real path.
 */
export function confinedFiles(root: string): Files {
  const linked = (path: string): Failure =>
    new Failure(
      `${path} is now a link, or is behind one, so Deskhand will not touch it.`,
      'Remove the link first.',
    );

  /** `missing` gives the result for a file or folder that is not there. */
  async function reach<T>(path: string, use: (file: Buffer, at: At) => Promise<T>, missing?: () => T) {
    if (path !== resolve(path) || !isInside(dirname(path), root))
      throw new Failure(`${path} is outside the work folder.`);
    try {
      return await inFolder(root, raw(relative(root, dirname(path))), async (at) => {
        const file = at(raw(basename(path)));
        if ((await lstat(file).catch(() => undefined))?.isSymbolicLink()) throw linked(path);
        return use(file, at);
      });
    } catch (error) {
      const code = codeOf(error);
      if (code === 'ENOENT' && missing) return missing();
      if (error instanceof Failure) throw error;
      throw code === undefined || code === 'ELOOP' || code === 'ENOTDIR'
        ? linked(path)
        : fileFault(path, code);
    }
  }

  async function read(path: string, file: Buffer, limit: number): Promise<Uint8Array> {
    const handle = await open(file, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const { type, size } = fileInfo(await handle.stat());
      if (type !== 'file') throw notRegular(path, type);
      if (size > limit) throw tooLarge(path, limit);
      return Buffer.concat(await handle.createReadStream({ end: limit, autoClose: false }).toArray());
    } finally {
      await handle.close();
    }
  }

  async function write(path: string, file: Buffer, at: At, bytes: Uint8Array): Promise<void> {
    if (await lstat(file).catch(() => undefined))
      await overwrite(path, bytes, (each) => at(raw(basename(each))));
    else await writeNew(file, bytes);
  }

  return {
    resolve: (path) =>
      reach(
        path,
        async () => path,
        () => path,
      ),
    stat: (path) =>
      reach(
        path,
        async (file) => fileInfo(await lstat(file)),
        () => null,
      ),
    read: (path, limit) => reach(path, (file) => read(path, file, limit)),
    write: (path, bytes) => reach(path, (file, at) => write(path, file, at, bytes)),
    create: (path, bytes) => reach(path, (file) => writeNew(file, bytes)),
    remove: (path) =>
      reach(
        path,
        (file) => unlink(file),
        () => {},
      ),
    list: (folder) => Promise.reject(new Failure(`${folder} cannot be listed from here.`)),
  };
}
