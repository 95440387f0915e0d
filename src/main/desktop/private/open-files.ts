import { basename, dirname } from 'node:path';
import { foldersAbove } from '../../files/staging/sorting.ts';
import type { Layer } from '../../files/staging/stage.ts';
import { digestIn } from '../../files/work/baseline.ts';
import { inFolder, lookUpIn, raw } from '../../files/work/tree.ts';
import { chmod, link, mkdir } from '../../util/disk.ts';

/** A file that a program is writing through a descriptor, by its folder's real path and its path in that. */
export interface WrittenFile {
  root: string;
  path: string;
}

/**
 * A program that keeps a file open goes on writing to the layer in which it opened it. So before that layer goes,
 * the file gets a name in `parking`, unless its change still waits. Gives whether it did.
 */
export async function park({ path }: WrittenFile, from: Layer, parking: string): Promise<boolean> {
  try {
    const name = raw(path);
    const [real, staged] = await Promise.all([from.root, from.upper].map((top) => digestIn(top, name)));
    if (real !== staged) return false;
    await mkdir(dirname(parking), { recursive: true });
    await inFolder(from.upper, dirname(name), (at) => link(at(basename(name)), parking));
    return true;
  } catch {
    return false;
  }
}

/** Makes a parked file part of a layer that is not mounted yet, so that what is written to it is that session's. */
export async function unpark({ path }: WrittenFile, to: Layer, parking: string): Promise<void> {
  const name = raw(path);
  const lookUp = lookUpIn(to.root);
  for (const folder of foldersAbove(name)) {
    const mode = (await lookUp(folder))?.mode;
    await inFolder(to.upper, dirname(folder), async (at) => {
      await mkdir(at(basename(folder)));
      if (mode !== undefined) await chmod(at(basename(folder)), mode);
    }).catch(() => {});
  }
  // It fails where the session has a change of its own waiting, which then counts.
  await inFolder(to.upper, dirname(name), (at) => link(parking, at(basename(name)))).catch(() => {});
}
