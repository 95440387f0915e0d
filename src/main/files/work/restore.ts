import { basename, dirname } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { mkdir, rm, rmdir } from '../../util/disk.ts';
import { removeTree } from '../../util/folders.ts';
import { inheritsAcl, readAttributes } from './attributes.ts';
import { isUnchanged, matchesCopy } from './baseline.ts';
import { copyPath, type Earlier, earlierFolder, earlierList, firstOfEach, readEarlier } from './earlier.ts';
import { giveRights, type SetAside } from './placing.ts';
import type { Area } from './records.ts';
import { unsealing } from './sealed-files.ts';
import { copyEntry, type Entry, entryAt, inFolder, lookUpIn, withFile } from './tree.ts';

/**
 * Puts back what was at each path that the session changed, and gives the number of files. Nothing is deleted or
 * written over, and after a crash it can be run again. `added` are more paths at which nothing was.
 */
export async function restoreArea(
  area: Area,
  aside: SetAside,
  added: Iterable<string> = [],
): Promise<number> {
  const { root } = area;
  const lines = readEarlier(area);
  const wanted = firstOfEach([...lines, ...[...added].map((path): Earlier => ({ path }))]);
  // A missing key must show before anything is moved.
  for (const { entry, copy } of lines)
    if (entry?.kind === 'file' && copy)
      await withFile(copyPath(area, copy), (file) => unsealing(file, 0)).catch((error: unknown) => {
        if (error instanceof Failure) throw error;
      });

  const paths = [...wanted.keys()].sort();
  const present = await readAttributes(root, new Set([...paths, ...paths.map(dirname)]));
  const lookUp = lookUpIn(root);
  // A file of which there is no copy may only have been moved, and then stays where it is.
  const markOf = ({ size, modified }: Entry): string => `${size} ${modified}`;
  const uncopied = new Set(
    lines.flatMap(({ entry, copy }) => (entry?.kind === 'file' && !copy ? markOf(entry) : [])),
  );
  const missing: Earlier[] = [];
  for (const path of paths.toReversed()) {
    const line = wanted.get(path) ?? { path };
    const { entry, copy } = line;
    if (entry && entry.kind !== 'folder' && !copy) continue;
    const now = await lookUp(path);
    const same = entry && now && (await isUnchanged(entry, now, () => matchesCopy(area, line)));
    if (entry && (!same || entry.kind === 'folder')) missing.unshift(line);
    if (same || !now || (!entry && uncopied.has(markOf(now)))) continue;
    await inFolder(root, dirname(path), async (at) => {
      const here = at(basename(path));
      if (now.kind !== 'folder') return aside.move(here, path);
      // A folder in which the person has put something since stays, unless it is in the way.
      await rmdir(here).catch(() => entry && aside.move(here, path));
    });
  }

  let restored = 0;
  const folders: (() => Promise<void>)[] = [];
  for (const { path, entry, copy, attributes = present.get(path) } of missing) {
    if (!entry) continue;
    await makeFolder(root, entry.kind === 'folder' ? path : dirname(path), aside);
    const finish = (): Promise<void> =>
      inFolder(root, dirname(path), (at) =>
        giveRights(at(basename(path)), entry, attributes, inheritsAcl(present, path)),
      );
    if (!copy) {
      folders.unshift(finish);
      continue;
    }
    await inFolder(root, dirname(path), (at) =>
      copyEntry(copyPath(area, copy), at(basename(path)), entry.kind, { recode: unsealing, newMode: 0o600 }),
    );
    await finish();
    restored++;
  }
  // Last, since a folder may be read-only.
  for (const finish of folders) await finish();

  // Versions from between two turns may be the person's own.
  for (const line of lines) {
    const { path, entry, copy } = line;
    if (entry && copy && wanted.get(path) !== line)
      await copyEntry(copyPath(area, copy), await aside.placeFor(path), entry.kind, { recode: unsealing });
  }
  await rm(earlierList(area), { force: true });
  await removeTree(earlierFolder(area));
  return restored;
}

async function makeFolder(root: string, path: string, aside: SetAside): Promise<void> {
  if (path === '.') return;
  await makeFolder(root, dirname(path), aside);
  await inFolder(root, dirname(path), async (at) => {
    const there = await entryAt(at(basename(path)));
    if (there?.kind === 'folder') return;
    if (there) await aside.move(at(basename(path)), path);
    await mkdir(at(basename(path)));
  });
}
