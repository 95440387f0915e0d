import { createHash } from 'node:crypto';
import { join, relative, resolve } from 'node:path';
import type { GivenFile } from '../../../shared/ipc/desktops.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { existsSync, mkdirSync } from '../../util/disk.ts';
import { realPath, removeTree } from '../../util/folders.ts';
import type { Paths } from '../../util/paths.ts';
import { isInside } from '../../util/paths.ts';
import { sleep } from '../../util/waiting.ts';
import { readBaseline, snapshotFolder, writeBaseline } from './baseline.ts';
import { addDrop, type Work } from './drops.ts';
import { readEarlier } from './earlier.ts';
import { type Drop, inspectDrops, putBack, type Replacement } from './originals.ts';
import { checkWorkFolder, isOwnData } from './places.ts';
import { SetAside } from './placing.ts';
import {
  areasOf,
  isWorkArea,
  readRecord,
  recordFolder,
  type SnapshotState,
  type WorkRecord,
  writeRecord,
} from './records.ts';
import { restoreArea } from './restore.ts';
import { closeSnapshot, openSnapshot } from './snapshot.ts';
import { removeIfUnused, reopen } from './tidy.ts';
import { CLOCK_TICK_MS } from './tree.ts';

export { changedFiles } from './changes.ts';
export type { Replacement, SnapshotState };

export interface Restoration {
  /** How many files were put back. */
  restored: number;
  /** The folder that holds whatever the restoring replaced or removed, if there was any. */
  setAside?: string;
}

export interface WorkRequest {
  paths: Paths;
  session: string;
  /** What the person asked for. A default folder is named after it. */
  task: string;
  chosen?: string;
  /** What the folder's name must not hold. */
  secrets: SecretSet;
  /** Dropped files and folders. Those that this session has copied before are left alone. */
  files?: string[];
  isStaged?: Work['isStaged'];
}

/** Gives the real path of the session's work folder. A follow-up gets the folder that the session began with. */
export async function prepareWorkFolder({
  paths,
  session,
  task,
  chosen,
  secrets,
  files = [],
  isStaged = () => false,
}: WorkRequest): Promise<string> {
  const known = readRecord(paths.data, session);
  if (known) reopen(known);
  const given = known?.folder ?? chosen;
  const folder = given === undefined ? undefined : checkWorkFolder(given, paths.data);
  const isThere = (path: string): boolean =>
    (!!folder && existsSync(path) && isInside(path, folder)) || !!known?.dropped.includes(path);
  const drops = await inspectDrops(
    paths,
    files.filter((file) => !isThere(realPath(file))),
  );
  return explaining('The work folder could not be prepared', async () => {
    const record = known ?? (await begin(paths, session, task, folder, secrets));
    for (const drop of drops) await copyIn({ paths, session, record, isStaged }, drop);
    await sleep(CLOCK_TICK_MS);
    return record.folder;
  });
}

async function begin(
  paths: Paths,
  session: string,
  task: string,
  chosen: string | undefined,
  secrets: SecretSet,
): Promise<WorkRecord> {
  if (!chosen) mkdirSync(paths.work, { recursive: true });
  const folder =
    chosen ?? join(realPath(paths.work), defaultName(session, secrets.traces(task).length > 0 ? '' : task));
  const record: WorkRecord = {
    version: 1,
    folder,
    chosen: !!chosen,
    snapshot: { state: 'none' },
    dropped: [],
    originals: [],
  };
  reopen(record);
  writeRecord(paths.data, session, record);
  return record;
}

/** Such as `2027-01-15-sum-the-invoices-3f9a1c`. The ending keeps the name this session's while the folder is away. */
function defaultName(session: string, task: string): string {
  const words = task
    .slice(0, 500)
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? ['task'];
  const title = [...words.slice(0, 6).join('-')].slice(0, 40).join('').replace(/-$/, '');
  const today = new Date().toLocaleDateString('sv');
  return `${today}-${title}-${createHash('sha256').update(session).digest('hex').slice(0, 6)}`;
}

function copyIn(work: Work, drop: Drop): Promise<GivenFile> {
  return explaining(`${drop.source} could not be copied`, () => addDrop(work, drop));
}

/** Gives a session what the person drops on it, also if they have dropped the same before. */
export async function dropOnSession({ files = [], ...request }: WorkRequest): Promise<GivenFile[]> {
  const { paths, session, isStaged = () => false } = request;
  const folder = await prepareWorkFolder(request);
  const isThere = (file: string): boolean => existsSync(file) && isInside(realPath(file), folder);
  const drops = await inspectDrops(
    paths,
    files.filter((file) => !isThere(file)),
  );
  const record = recordOf(paths, session);
  const given = files
    .filter(isThere)
    .map((file): GivenFile => ({ name: relative(folder, realPath(file)) || '.', copied: false }));
  for (const drop of drops) given.push(await copyIn({ paths, session, record, isStaged }, drop));
  await sleep(CLOCK_TICK_MS);
  return given;
}

async function explaining<T>(what: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof Failure) throw cause;
    // Node's message ends with the path that it used, which here is only a descriptor's.
    const reason = messageOf(cause).replace(/, \w+ '\/proc\/.*/s, '');
    throw new Failure(
      `${what} (${reason}).`,
      'Check the files, their permissions and the free disk space, and try again.',
      { cause },
    );
  }
}

function recordOf(paths: Paths, session: string): WorkRecord {
  const record = readRecord(paths.data, session);
  if (!record)
    throw new Failure(
      'Deskhand has no record of this session’s work folder.',
      'Look for the files in a file manager.',
    );
  return record;
}

/** Copies a dropped file's copy over its original, which is kept beside it as a backup. */
export async function replaceOriginal(
  paths: Paths,
  session: string,
  path: string,
  { force = false }: { force?: boolean } = {},
): Promise<Replacement> {
  const record = recordOf(paths, session);
  const dropped = record.originals.find((original) => original.path === path);
  if (!dropped)
    throw new Failure(`${path} is not the copy of a dropped file.`, 'Copy it from the work folder yourself.');
  const { result, digest } = await explaining(`${dropped.original} could not be replaced`, () =>
    putBack(record.folder, dropped, force),
  );
  const latest = recordOf(paths, session);
  const originals = latest.originals.map((original) =>
    original.path === path ? { ...original, digest } : original,
  );
  writeRecord(paths.data, session, { ...latest, originals });
  return result;
}

/** The dropped files that have been replaced by their copies, by the copies' real paths. */
export function replacedOriginals(paths: Paths, session: string): Map<string, string> {
  const { folder = '', originals = [] } = readRecord(paths.data, session) ?? {};
  const replaced = originals.filter(({ digest, copied }) => digest !== copied);
  return new Map(replaced.map(({ path, original }) => [join(folder, path), original]));
}

/** When it is `skipped`, show its warning as the task starts. */
export async function snapshotState(paths: Paths, session: string): Promise<SnapshotState> {
  return readRecord(paths.data, session)?.snapshot ?? { state: 'none' };
}

/** Call once it is known whether the turn's files are staged. If not, a snapshot is taken. */
export function beginTurn(paths: Paths, session: string, secrets: SecretSet, staged: boolean): Promise<void> {
  return explaining('The work folder could not be prepared', () =>
    staged ? closeSnapshot(paths, session) : openSnapshot(paths, session, secrets),
  );
}

export function canRestore(paths: Paths, session: string): boolean {
  const record = readRecord(paths.data, session);
  const copied = record?.snapshot.state === 'kept' || existsSync(snapshotFolder(paths, session));
  if (copied && readBaseline(paths, session).open) return true;
  const lines = areasOf(paths.data, session).flatMap(readEarlier);
  return lines.some(({ copy }) => copy || (record?.chosen && record.snapshot.state !== 'skipped'));
}

/** Puts back what the session changed. What that replaces is moved to a folder under `paths.work`. */
export async function restoreWorkFolder(paths: Paths, session: string): Promise<Restoration> {
  const record = recordOf(paths, session);
  if (record.snapshot.state === 'skipped' && !canRestore(paths, session))
    throw new Failure(`There is no snapshot of ${record.folder}.`, 'Restore it from your own backup.');
  return explaining(
    `${record.folder} was not fully restored; whatever was moved is under ${paths.work}`,
    async () => {
      reopen(record, true);
      await closeSnapshot(paths, session);
      const baseline = readBaseline(paths, session);
      const aside = new SetAside(paths, record.folder);
      let restored = 0;
      for (const area of areasOf(paths.data, session))
        restored += await restoreArea(area, aside, isWorkArea(area) ? baseline.dropped.keys() : []);
      writeBaseline(paths, session, { ...baseline, dropped: new Map() });
      writeRecord(paths.data, session, { ...record, dropped: [], originals: [] });
      return { restored, setAside: aside.folder };
    },
  );
}

/** The real path of something in the work folder, for Open and Show in folder. `.` is the folder itself. */
export async function resolveWorkFile(paths: Paths, session: string, path: string): Promise<string> {
  const record = recordOf(paths, session);
  const wanted = resolve(record.folder, path);
  reopen(record, !record.chosen && wanted === record.folder);
  const real = realPath(wanted);
  if (!isInside(real, record.folder) || isOwnData(real, paths.data)) {
    throw new Failure(
      `${path} leads out of the work folder, so Deskhand will not open it.`,
      'Look at it in a file manager.',
    );
  }
  if (!existsSync(real))
    throw new Failure(`${path} is no longer in the work folder.`, 'It has been moved or deleted.');
  return real;
}

/** Call when a turn ends. Its snapshot shrinks to what changed. A default folder that stayed empty is removed, now or when its desktop closes. */
export async function tidyWorkFolder(paths: Paths, session: string): Promise<void> {
  await closeSnapshot(paths, session);
  removeIfUnused(paths.data, session);
}

/** Deletes the session's records, copies and staged work. The files in its work folder are the person's, and stay. */
export async function forgetWorkFolder(paths: Paths, session: string): Promise<void> {
  removeIfUnused(paths.data, session, { evenIfHeld: true });
  await removeTree(recordFolder(paths.data, session));
}
