import { randomUUID } from 'node:crypto';
import { constants } from 'node:fs';
import type { FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fs from '../util/disk.ts';
import { codeOf } from '../util/errors.ts';
import { halfWritten, notRegular } from './faults.ts';
import { fileInfo } from './mode.ts';
import { bytesOf } from './names.ts';

/**
 * Writes into the file itself, so that all that is known of it stays: owner, ACL, attributes and other names. Until
 * that is done, a private copy of the old content lies beside it. `reach` gives the way to a path in its folder.
 */
export async function overwrite(path: string, bytes: Uint8Array, reach = bytesOf): Promise<void> {
  const file = await fs.open(reach(path), constants.O_RDWR | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    const { type, mode } = fileInfo(await file.stat());
    if (type !== 'file') throw notRegular(path, type);
    const old = await file.readFile();
    const name = `.deskhand-${randomUUID()}`;
    const beside = await fs.access(reach(`${dirname(path)}/.`), constants.W_OK).then(
      () => true,
      () => false,
    );
    const copy = join(beside ? dirname(path) : tmpdir(), name);
    const way = beside ? reach(copy) : copy;
    await writeNew(way, old, 0o600);
    const fault = await fill(file, bytes).catch(async (error: unknown) => {
      await fill(file, old).catch(() => Promise.reject(halfWritten(path, copy)));
      return error;
    });
    // Writing clears the set-user and set-group bits.
    if (mode & 0o6000) await file.chmod(mode).catch(() => {});
    await fs.unlink(way);
    if (fault) throw fault;
  } finally {
    await file.close();
  }
}

/** Makes a file whole or not at all, and refuses a name that is taken. */
export async function writeNew(path: Buffer | string, bytes: Uint8Array, mode = 0o666): Promise<void> {
  await fs.writeFile(path, bytes, { flag: 'wx', mode, flush: true }).catch(async (error: unknown) => {
    if (codeOf(error) !== 'EEXIST') await fs.unlink(path).catch(() => {});
    throw error;
  });
}

/** It shortens the file last, so that the old content still has its room if the new does not fit. */
async function fill(file: FileHandle, bytes: Uint8Array): Promise<void> {
  for (let at = 0; at < bytes.length; )
    at += (await file.write(bytes, at, bytes.length - at, at)).bytesWritten;
  await file.truncate(bytes.length);
  await file.sync();
}
