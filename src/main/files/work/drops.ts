import { basename, join, relative } from 'node:path';
import type { GivenFile } from '../../../shared/ipc/desktops.ts';
import { mkdir, rename, writeFile } from '../../util/disk.ts';
import type { Paths } from '../../util/paths.ts';
import { isInside } from '../../util/paths.ts';
import { readBaseline, writeBaseline } from './baseline.ts';
import { copyDrop, type Drop, underFreeName, withNote } from './originals.ts';
import { type WorkRecord, writeRecord } from './records.ts';
import { below, digestOf, type Entry, entryAt, inFolder, raw, readable } from './tree.ts';

export interface Work {
  paths: Paths;
  session: string;
  record: WorkRecord;
  /** Whether the task has something staged under this raw name, which would hide a copy. */
  isStaged(name: string): boolean;
}

/**
 * Copies a dropped file or folder in. If it has been before and differs now, the new copy takes the name and the
 * earlier one is kept beside it.
 */
export async function addDrop(work: Work, drop: Drop): Promise<GivenFile> {
  const { paths, session, record } = work;
  const last = await earlierCopy(record, drop);
  const earlier = last && !work.isStaged(last) ? last : undefined;
  if (earlier && (await isCurrent(record.folder, earlier, drop)))
    return { name: readable(earlier), copied: false };

  const { top, entries, originals } = await copyDrop(drop, record.folder, work.isStaged);
  const baseline = readBaseline(paths, session);
  writeBaseline(paths, session, { ...baseline, dropped: new Map([...baseline.dropped, ...entries]) });
  record.dropped = [...new Set([...record.dropped, drop.source])];
  record.originals = [...record.originals.filter(({ path }) => !entries.has(raw(path))), ...originals];
  writeRecord(paths.data, session, record);
  if (!earlier) return { name: readable(top), copied: true };

  const aside = await renameCopy(work, earlier, drop, (attempt) =>
    withNote(earlier, attempt === 1 ? 'earlier' : `earlier ${attempt}`),
  );
  const name = await renameCopy(work, top, drop, (attempt) =>
    attempt === 1 ? earlier : withNote(earlier, `${attempt}`),
  );
  return { name: readable(name), copied: true, earlier: readable(aside) };
}

/** The raw name of the newest copy of the same file or folder, if that is still there. */
async function earlierCopy({ folder, originals }: WorkRecord, { source, tree }: Drop) {
  const topOf = (path: string): string => path.replace(/\/.*/s, '');
  const copy = originals.findLast(
    ({ path, original }) => original === join(source, relative(topOf(path), path)),
  );
  const name = copy && raw(topOf(copy.path));
  return name && (await entryAt(below(folder, name)))?.kind === (tree ? 'folder' : 'file') ? name : undefined;
}

/** Whether the copy has all that was dropped, byte for byte. */
async function isCurrent(folder: string, copy: string, { source, tree }: Drop): Promise<boolean> {
  const entries: Iterable<[string, Pick<Entry, 'kind'>]> = tree?.entries ?? [['.', { kind: 'file' }]];
  for (const [inner, { kind }] of entries) {
    const path = join(copy, inner);
    const same = await inFolder(folder, join(path, '..'), async (at) =>
      kind === 'folder'
        ? (await entryAt(at(basename(path))))?.kind === kind
        : (await digestOf(at(basename(path)), kind)) === (await digestOf(below(source, inner), kind)),
    ).catch(() => false);
    if (!same) return false;
  }
  return true;
}

/** Gives a copy the first free name, in the folder and in the records. */
async function renameCopy(
  { paths, session, record }: Work,
  from: string,
  { tree }: Drop,
  nameFor: (attempt: number) => string,
): Promise<string> {
  const to = await inFolder(record.folder, '.', (at) =>
    underFreeName(nameFor, async (free) => {
      await (tree ? mkdir(at(free)) : writeFile(at(free), '', { flag: 'wx' }));
      await rename(at(from), at(free));
    }),
  );
  const moved = (path: string): string => (isInside(path, from) ? to + path.slice(from.length) : path);
  const baseline = readBaseline(paths, session);
  const kept = [...baseline.dropped].filter(([path]) => !isInside(path, to));
  writeBaseline(paths, session, {
    ...baseline,
    dropped: new Map(kept.map(([path, entry]) => [moved(path), entry])),
  });
  record.originals = record.originals
    .filter(({ path }) => !isInside(raw(path), to))
    .map((original) => ({ ...original, path: readable(moved(raw(original.path))) }));
  writeRecord(paths.data, session, record);
  return to;
}
