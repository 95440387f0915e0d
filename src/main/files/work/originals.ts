import { randomUUID } from 'node:crypto';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { existsSync, mkdir, rename, rm } from '../../util/disk.ts';
import { childEnvironment } from '../../util/environment.ts';
import { codeOf } from '../../util/errors.ts';
import { realPath } from '../../util/folders.ts';
import type { Paths } from '../../util/paths.ts';
import { isInside } from '../../util/paths.ts';
import { runProgram } from '../../util/run-program.ts';
import { digestIn, scanFolder } from './baseline.ts';
import { isOwnData } from './places.ts';
import type { Original } from './records.ts';
import {
  type At,
  below,
  copyEntry,
  copyTree,
  digestOf,
  type Entry,
  entryAt,
  inFolder,
  raw,
  readable,
  type Tree,
  totalSize,
} from './tree.ts';

const DROP_LIMIT = { megabytes: 2000, entries: 20_000 };

export interface Drop {
  /** What the person called it. */
  name: string;
  /** A real path. */
  source: string;
  /** Set for a folder. */
  tree?: Tree;
  size: number;
}

/** Looks at what was dropped, and refuses before anything has been copied. */
export async function inspectDrops(paths: Paths, files: string[]): Promise<Drop[]> {
  const drops = new Map<string, Drop>();
  const { megabytes, entries } = DROP_LIMIT;
  const instead = 'Drop less, or choose its folder as the work folder.';
  for (const file of files) {
    const source = realPath(file);
    const refusal = (why: string, fix = 'Remove it from the task.'): Failure =>
      new Failure(`${file} cannot be copied to the task: ${why}.`, fix);
    const entry = existsSync(source) ? await entryAt(Buffer.from(source)) : undefined;
    if (!entry) throw refusal('it does not exist');
    if (entry.kind === 'other') throw refusal('it is not a file or a folder');
    if (isOwnData(source, paths.data)) throw refusal('it is Deskhand’s own data');
    if (isInside(realPath(homedir()), source))
      throw refusal('it holds your whole home folder', 'Drop only what the task needs.');
    const tree = entry.kind === 'folder' ? await scanFolder(paths, source, entries) : undefined;
    if (tree?.unread.size)
      throw refusal(
        `it holds more than ${entries.toLocaleString('en')} files, or a folder that cannot be read`,
        instead,
      );
    drops.set(source, { name: basename(file), source, tree, size: tree ? totalSize(tree) : entry.size });
    if (drops.values().reduce((sum, { size }) => sum + size, 0) > megabytes * 1e6) {
      throw refusal(`the dropped files come to more than ${megabytes} MB`, instead);
    }
  }
  return [...drops.values()];
}

/** Puts a note before the extension, within the 255 bytes that a name may have. Both are raw. */
export function withNote(name: string, note: string): string {
  const [, stem = name, extension = ''] = /^(.+?)((?:\.tar)?\.[^. ]{1,10})$/s.exec(name) ?? [];
  const room = 255 - extension.length - note.length - 3;
  const cut = stem.length > room ? stem.slice(0, room).replace(/[\xc0-\xff][\x80-\xbf]*$/, '') : stem;
  return `${cut} (${note})${extension}`;
}

/** Makes something under the first name that is free. `make` must fail with EEXIST on one that is not. */
export async function underFreeName(
  nameFor: (attempt: number) => string,
  make: (name: string) => Promise<unknown>,
  isTaken?: (name: string) => boolean,
): Promise<string> {
  for (let attempt = 1; ; attempt++) {
    if (isTaken?.(nameFor(attempt))) continue;
    try {
      await make(nameFor(attempt));
      return nameFor(attempt);
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
  }
}

/** Copies one dropped file or folder into the work folder. */
export async function copyDrop(
  { name, source, tree }: Drop,
  folder: string,
  isTaken: (name: string) => boolean,
): Promise<{ top: string; originals: Original[]; entries: Map<string, Entry> }> {
  const top = await inFolder(folder, '.', (at) =>
    underFreeName(
      (attempt) => (attempt === 1 ? raw(name) : withNote(raw(name), `${attempt}`)),
      (free) => (tree ? mkdir(at(free)) : copyEntry(Buffer.from(source), at(free), 'file')),
      isTaken,
    ),
  );
  if (tree) await copyTree(source, tree, folder, top);
  const originals: Original[] = [];
  const entries = new Map<string, Entry>();
  for (const inner of ['.', ...(tree?.entries.keys() ?? [])]) {
    const path = join(top, inner);
    const entry = await entryAt(below(folder, path));
    if (entry) entries.set(path, entry);
    if (entry?.kind !== 'file') continue;
    const digest = await digestIn(folder, path);
    originals.push({ path: readable(path), original: join(source, readable(inner)), digest, copied: digest });
  }
  return { top, originals, entries };
}

export type Replacement =
  | { replaced: true; original: string; backup?: string }
  /** Nothing was done. Show the warning, and ask again with `force` if the person still wants it. */
  | { replaced: false; original: string; warning: string };

/** Puts the work folder's copy in the original's place, and gives the original's new digest. */
export async function putBack(
  folder: string,
  { path, original, digest }: Original,
  force: boolean,
): Promise<{ result: Replacement; digest: string }> {
  const name = raw(basename(original));
  const refuse = (warning: string) => ({ result: { replaced: false, original, warning } as const, digest });
  if (!existsSync(dirname(original))) {
    if (!force) return refuse(`${original} has been moved or deleted since it was copied.`);
    await mkdir(dirname(original), { recursive: true });
  }
  return inFolder(dirname(original), '.', async (at) => {
    const present = await entryAt(at(name));
    if (present && present.kind !== 'file') throw new Error('the original is no longer a plain file');
    if (!force && !present) return refuse(`${original} has been moved or deleted since it was copied.`);
    if (!force && (await digestOf(at(name))) !== digest)
      return refuse(`${original} has changed since it was copied.`);
    const draft = at(`.deskhand-${randomUUID()}`);
    try {
      await inFolder(folder, dirname(raw(path)), (work) =>
        copyEntry(work(basename(raw(path))), draft, 'file', { newMode: 0o600 }),
      );
      const written = await digestOf(draft);
      // The task chose the copy's mode, so the original keeps its own.
      if (present) await copyAttributes(at(name), draft);
      const backup = present && join(dirname(original), readable(await backUp(at, name)));
      await rename(draft, at(name));
      return { result: { replaced: true, original, backup }, digest: written };
    } finally {
      await rm(draft, { force: true });
    }
  });
}

function backUp(at: At, name: string): Promise<string> {
  return underFreeName(
    (attempt) => withNote(name, attempt === 1 ? 'backup' : `backup ${attempt}`),
    async (free) => {
      await copyEntry(at(name), at(free), 'file', { newMode: 0o600 });
      await copyAttributes(at(name), at(free));
    },
  );
}

/** The mode alone would turn an ACL's mask into rights of the whole group. */
async function copyAttributes(from: Buffer, to: Buffer): Promise<void> {
  const flags = ['--attributes-only', '--preserve=all', '--no-preserve=timestamps', '-T', '--'];
  await runProgram('cp', [...flags, `${from}`, `${to}`], {
    env: childEnvironment(),
    extendEnv: false,
    timeout: 60_000,
  });
}
