import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Failure } from '../../../shared/problem.ts';
import { realPath } from '../../util/folders.ts';

export const SnapshotState = z.discriminatedUnion('state', [
  /** A default folder has none, nor has one that is staged. */
  z.object({ state: z.literal('none') }),
  z.object({ state: z.literal('kept'), files: z.int(), bytes: z.int() }),
  z.object({ state: z.literal('skipped'), warning: z.string() }),
]);
export type SnapshotState = z.infer<typeof SnapshotState>;

/** A file that the person dropped. */
const Original = z.object({
  /** Of the copy, relative to the work folder. */
  path: z.string(),
  original: z.string(),
  /** Of the original, when it was last copied in or replaced. */
  digest: z.string(),
  /** The digest of the copy as it was made. */
  copied: z.string(),
});
export type Original = z.infer<typeof Original>;

const WorkRecord = z.object({
  version: z.literal(1),
  /** A real path. */
  folder: z.string(),
  chosen: z.boolean(),
  snapshot: SnapshotState,
  /** The real paths of the files and folders that have been copied in. */
  dropped: z.array(z.string()),
  originals: z.array(Original),
});
export type WorkRecord = z.infer<typeof WorkRecord>;

/** Holds a session's record, baseline and snapshot. */
export function recordFolder(dataFolder: string, session: string): string {
  return join(dataFolder, 'work-records', encodeURIComponent(session).replaceAll('.', '%2E') || '%');
}

export function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  if (!existsSync(file)) return undefined;
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (cause) {
    throw new Failure(
      `The record ${file} is damaged, or was written by a newer Deskhand.`,
      'Update Deskhand, or start a new task. The work folder itself is unharmed.',
      { cause },
    );
  }
}

export function writeJson(folder: string, name: string, value: unknown): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const draft = join(folder, `${name}.${process.pid}`);
  writeFileSync(draft, JSON.stringify(value), { mode: 0o600, flush: true });
  renameSync(draft, join(folder, name));
}

export function readRecord(dataFolder: string, session: string): WorkRecord | undefined {
  return readJson(join(recordFolder(dataFolder, session), 'record.json'), WorkRecord);
}

export function writeRecord(dataFolder: string, session: string, record: WorkRecord): void {
  writeJson(recordFolder(dataFolder, session), 'record.json', record);
}

/** A folder in which a session may change the person's files. */
export interface Area {
  /** A real path. */
  root: string;
  /** Holds what Deskhand keeps about it. */
  records: string;
  /** Set for a named desktop's home. */
  desktop?: string;
  /** Set for an earlier task's folder, which stays in sight for the windows that show its files. */
  carried?: true;
}

export const isWorkArea = ({ desktop, carried }: Area): boolean => !desktop && !carried;

export function workArea(dataFolder: string, session: string, { folder }: WorkRecord): Area {
  return { root: folder, records: recordFolder(realPath(dataFolder), session) };
}

export function homeArea(dataFolder: string, session: string, desktop: string): Area {
  const data = realPath(dataFolder);
  const records = join(recordFolder(data, session), 'homes', desktop);
  return { root: realPath(join(data, 'desktops', 'named', desktop)), records, desktop };
}

const Carried = z.object({ root: z.string() });

/** Notes that the session may change files in this real path too. */
export function carryArea(dataFolder: string, session: string, root: string): Area {
  const name = createHash('sha256').update(root).digest('hex').slice(0, 16);
  const records = join(recordFolder(realPath(dataFolder), session), 'carried', name);
  if (!existsSync(join(records, 'folder.json'))) writeJson(records, 'folder.json', { root });
  return { root, records, carried: true };
}

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);

/** The work folder first. */
export function areasOf(dataFolder: string, session: string): Area[] {
  const record = readRecord(dataFolder, session);
  if (!record) return [];
  const work = workArea(dataFolder, session, record);
  const homes = namesIn(join(work.records, 'homes')).map((name) => homeArea(dataFolder, session, name));
  const carried = namesIn(join(work.records, 'carried')).flatMap((name): Area[] => {
    const records = join(work.records, 'carried', name);
    const noted = readJson(join(records, 'folder.json'), Carried);
    return noted ? [{ root: noted.root, records, carried: true }] : [];
  });
  return [work, ...[...homes, ...carried].filter(({ root }) => existsSync(root))];
}
