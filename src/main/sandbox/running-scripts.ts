import { closeSync, openSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../util/attempt.ts';
import { isInside } from '../util/paths.ts';
import { CLOSED, PIN, PROFILES_FOLDER } from './confinement.ts';
import { mountsIn } from './mount-table.ts';
import { type Entry, foldersAbove, type Mounts } from './mounts.ts';

/**
 * Descriptor 3 is the mount namespace. A script may have arranged that itself, so no program is run from it. What
 * cannot be covered has gone meanwhile.
 */
const COVER = `
bind() { mount -nci -N /proc/self/fd/3 "$@"; }
while [ $# -gt 0 ]; do
  case $1 in
    file | folder) bind --bind ${CLOSED}/$1 "$2" || : ;;
    pin) bind --rbind "$2" ${PIN} && bind --bind ${CLOSED}/folder ${PIN} || : ;;
  esac
  shift 2
done`;

/** A mount namespace in which code with the least rights is running. */
interface View {
  descriptor: number;
  points: Set<string>;
}

/** Leaves out a shell that only waits for a command, since it is replaced when there is more to hide. */
function openViews(proc: string): View[] {
  const processes = (attempt(() => readdirSync(proc)) ?? []).filter(Number);
  const spaces = new Map(processes.map((pid) => [pid, attempt(() => readlinkSync(`${proc}/${pid}/ns/mnt`))]));
  const views = new Map<string, View>();
  for (const [pid, space] of spaces) {
    if (!space || space === spaces.get('1') || views.has(space)) continue;
    attempt(() => {
      const parent = /^PPid:\s+(\d+)/m.exec(readFileSync(`${proc}/${pid}/status`, 'latin1'))?.[1] ?? '';
      if (parent !== '1' && spaces.get(parent) === spaces.get('1')) return;
      const points = new Set(mountsIn(`${proc}/${pid}`).map(({ point }) => point));
      if (points.has(`${CLOSED}/file`))
        views.set(space, { points, descriptor: openSync(`${proc}/${pid}/ns/mnt`, 'r') });
    });
  }
  return [...views.values()];
}

/**
 * Hides more from the confined code that is running. `find` is called only if there is any, and is given the test
 * for what that can still see. `roots` are the folders that cannot be moved anyway.
 */
export async function hideFromRunningScripts(
  mounts: Mounts,
  roots: string[],
  find: (isInSight: (entry: Entry) => boolean) => Promise<Entry[]>,
): Promise<void> {
  const views = openViews(mounts.fromOutside('/proc'));
  if (views.length === 0) return;
  const sees = ({ points }: View, { path }: Entry) => !points.has(path) && !isInside(path, PROFILES_FOLDER);
  try {
    const found = await find((entry) => views.some((view) => sees(view, entry)));
    for (const view of views) {
      const entries = found.filter((entry) => sees(view, entry));
      if (entries.length === 0) continue;
      const covers = entries.flatMap(({ path, isFolder }) => [isFolder ? 'folder' : 'file', path]);
      const pins = foldersAbove(entries)
        .filter((folder) => roots.some((root) => folder !== root && isInside(folder, root)))
        .flatMap((folder) => ['pin', folder]);
      mounts.lateCovers++;
      await mounts.rearrange(COVER, () => [...covers, ...pins], view.descriptor);
    }
  } finally {
    for (const { descriptor } of views) closeSync(descriptor);
  }
}
