import { createHash } from 'node:crypto';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { readlink } from '../../util/disk.ts';
import { isInside } from '../../util/paths.ts';
import { isCredential, passesThrough, START_UP_PLACES } from '../sensitive-paths.ts';
import { digestIn } from '../work/baseline.ts';
import type { Area } from '../work/records.ts';
import { below, type Entry, raw, readHead } from '../work/tree.ts';
import type { Difference } from './compare.ts';
import { type Database, databasesOf } from './databases.ts';
import { type Ledger, layerFolder, stampOf } from './ledger.ts';
import { dropsIndexed, movesTag, onlyAdds } from './repositories.ts';

export type Concern = 'loses' | 'runs' | 'permissions';

export interface Change extends Difference {
  /** The deleted file that has the same content: together they are a move. */
  from?: Difference;
  /** What is there now is the task's own, or a program's state, so no earlier version is kept. */
  own: boolean;
  /** The person's database, of which this file is a part. */
  database?: Database;
  /** Why it needs an answer. */
  concern?: Concern;
}

/** Changes that are kept or left together: one file, a whole folder, a database, or a repository's records. */
export interface Row {
  /** It is another as soon as either side is written to. */
  id: string;
  path: string;
  changes: Change[];
}

/** A deleted folder with more files than this is one row. */
const MOST_SINGLY = 20;
const LAUNCHED = START_UP_PLACES.filter(([name]) => name !== '.git');
const GIT_RUNS =
  /(^|\/)\.git(\/(modules\/.*\/|worktrees\/.*\/)?(hooks(\/.*(?<!\.sample))?|config|config\.worktree|commondir))?$/s;
/** All that `git init` and `git clone` write. Other settings can name a program. */
const PLAIN_GIT_SETTING =
  /^\s*(\[(core|user|(remote|branch) "[\w./-]+")\]|(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|name|email|fetch|merge|remote) = [^\\]*|url = (https?:\/\/|git@|\/)[^\\]*)?$/;
/** Python's caches and LibreOffice's locks, which hold nothing of the person's. */
const LEFTOVER = /(^|\/)(__pycache__\/[^/]*\.pyc|\.~lock\.[^/]*#)$/;
const PACKAGES = /(^|\/)(node_modules|site-packages)\//;

export const isFile = (entry: Entry | undefined): entry is Entry => !!entry && entry.kind !== 'folder';
export const isProgramState = (area: Area, path: string): boolean => !!area.desktop && path.startsWith('.');
const gitFolderOf = (path: string): string | undefined => /^(.*?\/)??\.git(?=\/|$)/s.exec(path)?.[0];

export function foldersAbove(path: string): string[] {
  return dirname(path) === '.' ? [] : [...foldersAbove(dirname(path)), dirname(path)];
}

function runsByName(area: Area, path: string): boolean {
  const whole = area.desktop ? `/${path}` : join(raw(area.root), path);
  if (GIT_RUNS.test(whole)) return true;
  if (PACKAGES.test(path) || gitFolderOf(path)) return false;
  return (
    passesThrough(whole, LAUNCHED) || isCredential(whole) || /\.desktop$|(^|\/)authorized_keys2?$/.test(path)
  );
}

async function runsLater(area: Area, layer: string, { path, real, staged }: Difference): Promise<boolean> {
  if (!isFile(staged)) return false;
  if (staged.kind === 'link') {
    const target = await readlink(below(layer, path), 'latin1').catch(() => '/');
    const end = isAbsolute(target) ? join(target) : join(raw(area.root), dirname(path), target);
    if (!['/usr', '/bin', raw(area.root)].some((folder) => isInside(end, folder))) return true;
  } else if (!real && path.endsWith('.git/config') && staged.size < 4096) {
    const text = await readHead(layer, path, 4096).then(String, () => '?');
    return !text.split('\n').every((line) => PLAIN_GIT_SETTING.test(line));
  }
  return runsByName(area, path);
}

/** Pairs each new file with a deleted one of the same content, and of the same name if there is one. */
async function matchMoves(area: Area, layer: string, changes: Change[]): Promise<void> {
  const keyOf = ({ kind, size, mode }: Entry, path: string): string =>
    `${kind} ${size} ${mode} ${size === 0 ? basename(path) : ''}`;
  const made = changes.filter(
    ({ path, real, staged }) =>
      !real && isFile(staged) && !/(^|\/)\.?Trash/.test(path) && !LEFTOVER.test(path),
  );
  const wanted = new Set(made.map(({ path, staged }) => staged && keyOf(staged, path)));
  const offered = new Set<string>();
  const sources = new Map<string, Change[]>();
  for (const change of changes) {
    const { path, real, staged, conflict } = change;
    if (staged || conflict || !isFile(real) || !wanted.has(keyOf(real, path))) continue;
    const key = `${keyOf(real, path)} ${await digestIn(area.root, path, real.kind).catch(() => 'unread')}`;
    offered.add(keyOf(real, path));
    sources
      .set(key, sources.get(key) ?? [])
      .get(key)
      ?.push(change);
  }
  for (const change of made) {
    const { path, staged } = change;
    if (!staged || !offered.has(keyOf(staged, path))) continue;
    const digest = await digestIn(layer, path, staged.kind).catch(() => '');
    const same = sources.get(`${keyOf(staged, path)} ${digest}`) ?? [];
    const named = same.findIndex((source) => basename(source.path) === basename(path));
    const [from] = same.splice(Math.max(0, named), 1);
    if (from) Object.assign(change, { from, own: from.own });
  }
}

async function concernOf(area: Area, layer: string, change: Change): Promise<Concern | undefined> {
  const { path, real, staged, from, own } = change;
  if (isProgramState(area, path) && own) return undefined;
  const wasSo = from && basename(from.path) === basename(path) && runsByName(area, from.path);
  if (!wasSo && (await runsLater(area, layer, change))) return 'runs';
  const isOpen = (entry?: Entry): boolean => !!entry && entry.kind !== 'link' && (entry.mode & 0o002) !== 0;
  if (isOpen(staged) && !isOpen(real) && !from) return 'permissions';
  if (change.database?.isLog && staged?.size) return 'loses';
  if (!real) return (await movesTag(area, path)) ? 'loses' : undefined;
  if (real.kind === 'folder') return staged && (isFile(staged) ? 'loses' : own ? undefined : 'permissions');
  if (own) return undefined;
  return staged?.kind === 'file' && real.kind === 'file' && staged.mode !== real.mode
    ? 'permissions'
    : 'loses';
}

export function rowOf(area: Area, path: string, changes: Change[]): Row {
  const hash = createHash('sha256').update(area.root);
  for (const { path, real, staged, database } of changes)
    hash.update(`\0${path}\0${[real, staged, database?.entry].map(stampOf).join('\0')}`);
  return { id: hash.digest('hex').slice(0, 12), path, changes };
}

/** Tells the changes that need no answer from those that do. */
export async function sortChanges(
  area: Area,
  ledger: Ledger,
  differences: Difference[],
  isOwn: (path: string, entry: Entry) => boolean,
): Promise<{ free: Change[]; rows: Row[] }> {
  const layer = layerFolder(area, ledger.layer);
  const databases = await databasesOf(
    area,
    differences.map(({ path }) => path),
  );
  let changes = differences.map((difference): Change => {
    const { path, real } = difference;
    const database = databases.get(path);
    if (database && !isProgramState(area, path) && !isOwn(database.path, database.entry)) {
      // A log fits only the database that it was written for.
      const applied = ledger.settled.get(database.path)?.real === stampOf(database.entry);
      const outdated = !applied && database.entry.touched > (ledger.waiting.get(path) ?? ledger.since);
      const own = !!real && isOwn(path, real);
      return { ...difference, database, own, conflict: outdated || (difference.conflict && !own) };
    }
    const own =
      (isProgramState(area, path) && !difference.conflict) ||
      (!!real && (isOwn(path, real) || LEFTOVER.test(path)));
    return { ...difference, own, conflict: difference.conflict && !own };
  });
  // Where a file takes a folder's place, or a folder a file's, all below it goes together.
  const swapped = new Set(
    changes
      .filter(({ real, staged }) => real && staged && isFile(real) !== isFile(staged))
      .map(({ path }) => path),
  );
  const within = (tops: Set<string>, path: string) =>
    [...foldersAbove(path), path].find((each) => tops.has(each));
  await matchMoves(
    area,
    layer,
    changes.filter(({ path }) => !within(swapped, path) && !isProgramState(area, path)),
  );
  const moved = new Set(changes.map(({ from }) => from));
  changes = changes.filter((change) => !moved.has(change));
  for (const change of changes) change.concern = await concernOf(area, layer, change);

  // A folder goes when the last thing in it does. One that was empty is asked about, unless it has only moved.
  const parents = new Set(differences.map(({ path }) => dirname(path)));
  const newFolders = new Set(
    changes.flatMap(({ path, real, staged }) => (!real && !isFile(staged) ? basename(path) : [])),
  );
  const removed = changes.filter(({ real, staged }) => !staged && !isFile(real));
  for (const change of removed)
    if (!change.own && !parents.has(change.path) && !newFolders.has(basename(change.path)))
      change.concern = 'loses';

  const gone = new Set(removed.map(({ path }) => path));
  const inParts = new Set(changes.flatMap(({ database }) => database?.path ?? []));
  const topOf = ({ path, concern, conflict, database }: Change): string | undefined =>
    within(swapped, path) ??
    within(inParts, database?.path ?? path) ??
    (concern === 'runs' ? undefined : (gitFolderOf(path) ?? (conflict ? undefined : within(gone, path))));
  const free: Change[] = [];
  const rows: Row[] = [];
  for (const [top, group] of Map.groupBy(changes, topOf)) {
    const held = group.filter(({ concern }) => concern);
    // Even `git status` writes the index anew.
    const onlyIndex = held.every(({ path, conflict }) => path === `${top}/index` && !conflict);
    const isGit = top !== undefined && basename(top) === '.git';
    const together =
      top !== undefined && (swapped.has(top) || inParts.has(top) || isGit || held.length > MOST_SINGLY);
    // A commit waits for as long as any file beside it does, since it may hold that change.
    const waitsBeside = () =>
      changes.some(
        ({ path, concern }) =>
          concern && isInside(`/${path}`, join('/', `${top}/..`)) && !isInside(`/${path}`, `/${top}`),
      );
    const losesNothing =
      isGit &&
      (onlyIndex ||
        (!waitsBeside() &&
          held.every(({ concern }) => concern === 'loses') &&
          (await onlyAdds(area, layer, top, held)))) &&
      !(held.some(({ path }) => path === `${top}/index`) && (await dropsIndexed(area, layer, top)));
    if (together && held.length > 0 && !losesNothing) rows.push(rowOf(area, top, group));
    else
      for (const change of group)
        if (change.concern && !together) rows.push(rowOf(area, change.path, [change]));
        else free.push(change);
  }
  return { free, rows };
}
