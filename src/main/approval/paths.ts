import { posix } from 'node:path';
import type { Effect } from '../../shared/actions/effects.ts';
import type { Finding, Risk } from '../../shared/actions/verdicts.ts';
import type { Reach } from '../desktop/desktop.ts';
import {
  ANY,
  CREDENTIAL_PLACES,
  fits,
  isCredential,
  mayName,
  passesThrough,
  START_UP_PLACES,
  segments,
} from '../files/sensitive-paths.ts';
import { isInside } from '../util/paths.ts';

export { ANY, fits, isCredential, MAYBE_CREDENTIAL } from '../files/sensitive-paths.ts';

export interface PathFacts {
  realPath: string;
  exists: boolean;
  /** Without it, `cp a b` is taken to overwrite an existing `b`, even one that is a folder. */
  isFolder?: boolean;
}

export interface Surroundings {
  reach: Reach;
  dataFolder: string;
  /** True when nothing that the person had can be lost in the work folder: it is staged, or holds only copies. */
  ownWorkFolder: boolean;
  /** By the path in a rule, more absolute paths that lead to what it names. */
  ruled?: ReadonlyMap<string, string[]>;
  /** The credentials in the work folder, where a command has a wildcard or a search. */
  credentials?: readonly string[];
  /** With no sandbox to hide it: whether the command could reach what a rule blocks, without naming it. */
  mayReachBlocked?: boolean;
  /** Facts that the caller looked up beforehand; undefined when unknown. */
  resolve(path: string): PathFacts | undefined;
}

/** `search` reads all that is inside; `create` leaves alone what is already there. */
export type Access = 'read' | 'search' | 'create' | 'change' | 'overwrite' | 'delete' | 'move' | 'permit';

/** A path that does not start with a slash is in an unknown folder. */
export interface Place extends Omit<PathFacts, 'exists'> {
  path: string;
  exists: boolean | undefined;
}

/** Its hidden entries belong to running programs. */
const TEMPORARY = /^\/(tmp|var\/tmp|dev\/shm)\/[^.]/;
const PERSONAL_FOLDERS = ['/media', '/mnt', '/run/media'];
/** Other descriptors are left out: writing to one reopens whatever file it was reading. */
const STREAM = /^\/dev\/(null|zero|stdout|stderr|tty|fd\/(1|2|63))$/;

/** Whether the path, wildcards and all, may be the folder, be inside it or hold it. */
function overlaps(path: string, folder: string): boolean {
  const names = segments(folder);
  return segments(path).every((pattern, i) => names[i] === undefined || mayName(pattern, names[i]));
}

/** Whether a path, wildcards and all, may stand for a file, or with `deep` for a folder above it. */
export function takesIn(path: string, file: string, deep: boolean): boolean {
  const [patterns, names] = [segments(path), segments(file)];
  const anyFolders = patterns.findIndex((pattern) => pattern.includes(ANY + ANY));
  if (!path.startsWith('/')) return false;
  if (anyFolders < 0) return (deep || patterns.length >= names.length) && overlaps(path, file);
  const last = patterns.at(-1) ?? '';
  return overlaps(patterns.slice(0, anyFolders).join('/'), file) && (deep || fits(last, names.at(-1) ?? ''));
}

function holdsCredentials(path: string, { reach, dataFolder }: Surroundings): boolean {
  if (!path.startsWith('/')) return false;
  if (!reach.sandboxed && isInside(dataFolder, path)) return true;
  const depth = segments(path).length;
  return CREDENTIAL_PLACES.some((place) => {
    const folder = posix.join(reach.home, ...place);
    return place[0]?.startsWith('.') && depth < segments(folder).length && overlaps(path, folder);
  });
}

/** Nothing here can reach the person's files or the network. */
function isSealed({ reach, ownWorkFolder }: Surroundings): boolean {
  return reach.sandboxed && reach.network === 'off' && ownWorkFolder;
}

/** Whether only copies and the task's own files can be at this path. */
function isTasksPlace(path: string, { reach, ownWorkFolder }: Surroundings): boolean {
  if (!path.startsWith('/')) return reach.sandboxed && ownWorkFolder;
  if (isInside(path, reach.workFolder)) return ownWorkFolder;
  return reach.sandboxed && (ownWorkFolder || !overlaps(path, reach.workFolder));
}

/** Whether what is put at this path is not meant to last. */
function isDisposable(path: string, surroundings: Surroundings): boolean {
  const { home, workFolder } = surroundings.reach;
  const lasts = [home, workFolder].some((folder) => folder !== '/' && isInside(path, folder));
  return isTasksPlace(path, surroundings) || (TEMPORARY.test(path) && !lasts);
}

function isSystem(path: string, surroundings: Surroundings): boolean {
  const { home, workFolder } = surroundings.reach;
  if (!path.startsWith('/') || isDisposable(path, surroundings)) return false;
  return ![home, workFolder, ...PERSONAL_FOLDERS].some((folder) => isInside(path, folder));
}

/** Whether this is Deskhand's own data. A work folder inside the data folder is not. */
export function touchesDeskhand(realPath: string, { dataFolder, reach }: Surroundings): boolean {
  if (!dataFolder || reach.remote || !realPath.startsWith('/')) return false;
  const path = posix.normalize(realPath);
  const lent = (folder: string) => isInside(folder, dataFolder) && !isInside(dataFolder, folder);
  const folders = [reach.workFolder, reach.home, ...(reach.earlierFolders ?? []).map(({ path }) => path)];
  if (folders.some((folder) => lent(folder) && isInside(path, folder))) return false;
  return segments(path).length >= segments(dataFolder).length && overlaps(path, dataFolder);
}

/** The one set of rules for files, whichever tool reaches them. */
export function judgePlace(access: Access, place: Place, surroundings: Surroundings): Finding | undefined {
  const { path, realPath, exists } = place;
  if (STREAM.test(path) && access !== 'delete' && access !== 'move') return undefined;
  const shown = (text: string) => text.replace(/\uFDD0+/g, '*');
  const name = realPath === path ? `“${shown(path)}”` : `“${shown(path)}” (really “${shown(realPath)}”)`;
  const finding = (risk: Risk, reason: string) => ({ risk, reason, path: realPath });
  const either = (test: (path: string) => boolean) => test(path) || test(realPath);
  const holder = () => holdsCredentials(realPath, surroundings);

  if (access === 'read' || access === 'search') {
    if (either(isCredential)) return finding('credential', `It reads ${name}, which may hold a credential.`);
    const among = surroundings.credentials?.find((each) => takesIn(realPath, each, access === 'search'));
    if (among) {
      const reason = `It reads ${name}, and so “${among}”, which may hold a credential.`;
      return { risk: 'credential', reason, path: among };
    }
    if (access === 'read' || !holder()) return undefined;
    return finding('credential', `It reads everything in ${name}, where keys and logins are kept.`);
  }
  if (access === 'create' && exists) return undefined;

  const removes = access === 'delete' || access === 'move';
  // Removing a link removes the link itself, wherever it leads.
  const affected = removes ? [path, realPath] : [realPath];
  const disposable = affected.every((each) =>
    (exists === false ? isDisposable : isTasksPlace)(each, surroundings),
  );
  const logins = either((each) => passesThrough(each, CREDENTIAL_PLACES));
  if (access === 'delete') {
    if (disposable && !(surroundings.reach.sandboxed && (logins || holder()))) return undefined;
    return finding('deletes', `It deletes ${name}.`);
  }
  if (logins || (removes && (either(isCredential) || holder()))) {
    return finding('credential', `It changes ${name}, where keys or logins are kept.`);
  }
  const startsUp = (each: string) =>
    passesThrough(each, START_UP_PLACES) || isInside(each, posix.join(surroundings.reach.home, 'bin'));
  if (either(startsUp) && !isSealed(surroundings)) {
    return finding('installs', `It changes ${name}, which decides what runs later.`);
  }
  if (disposable) return undefined;
  if (access === 'move') return finding('overwrites', `It moves ${name}.`);
  if (access === 'permit' && exists !== false) return finding('account', `It changes who may use ${name}.`);
  if (isSystem(realPath, surroundings)) {
    return finding('overwrites', `It changes ${name}, outside your own folders.`);
  }
  if (access === 'create' || exists === false) return undefined;
  if (exists === undefined) return finding('overwrites', `It writes to ${name}, which may already exist.`);
  return finding(
    'overwrites',
    `It ${access === 'change' ? 'changes' : 'overwrites'} ${name}, which already exists.`,
  );
}

export function judgeFile(effect: Extract<Effect, { type: 'file' }>, surroundings: Surroundings): Finding[] {
  const { operation, path, realPath } = effect;
  // Undoing puts back what the person had, so in the work folder it is as harmless as making a file.
  const fresh =
    operation === 'create' || (operation === 'undo' && isInside(realPath, surroundings.reach.workFolder));
  const access = operation === 'read' ? 'read' : operation === 'overwrite' ? 'overwrite' : 'change';
  const finding = judgePlace(access, { path, realPath, exists: !fresh }, surroundings);
  return finding ? [finding] : [];
}
