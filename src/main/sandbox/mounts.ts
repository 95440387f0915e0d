import { closeSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { rmdir } from 'node:fs/promises';
import { totalmem } from 'node:os';
import { dirname } from 'node:path';
import { isInside } from '../util/paths.ts';
import { inTurn } from '../util/waiting.ts';
import { type Mount, mountsIn } from './mount-table.ts';
import { runMounting } from './overlays.ts';
import { HATCH, INSIDE } from './sandbox.ts';
import { isSystemPath } from './system-folders.ts';

/** A file or folder, by its real path in the sandbox. */
export interface Entry {
  path: string;
  isFolder: boolean;
}

/** Holds the empty file and folder that cover what is hidden, and the pins. No program can enter it. */
export const COVERS = `${INSIDE.setup}/covers`;
const SOURCE = 'deskhand-covers';
/** For each of /tmp, /var/tmp and /dev/shm, which are held in memory. */
const TEMPORARY_BYTES = Math.min(2 ** 31, Math.floor(totalmem() / 8));

/** A writable view of the read-only root, which is there only until Deskhand has opened it. */
const ROOT = '/tmp/root';

/** Shared, so that later mounts also appear in the mount namespaces that are made inside. */
const PREPARE = `
mount -n -t tmpfs -o mode=000,size=1m ${SOURCE} ${COVERS}
cd ${COVERS}; umask 777; mkdir folder pins; : >file
mkdir ${ROOT}; mount -n --bind / ${ROOT}; mount -n -o remount,bind,rw ${ROOT}
mount -n --make-rshared /
for folder in /tmp /var/tmp /dev; do mount -n --options-mode ignore -o remount,nosuid,nodev,size=${TEMPORARY_BYTES} $folder; done`;

/**
 * Its arguments are pairs of a verb and a path. A folder that is a mount point anywhere cannot be renamed, so a
 * pin keeps what is hidden from being moved out from under its rule.
 */
const CHANGE = `
while [ $# -gt 0 ]; do
  case $1 in
    show) umount -ncl "$2" ;;
    file | folder) mount -nc -o bind,ro ${COVERS}/$1 "$2" ;;
    unpin) for pin in ${COVERS}/pins/*; do [ -d "$pin" ] || continue; while umount -ncl "$pin" 2>/dev/null; do :; done; rmdir "$pin"; done ;;
    pin) pin=$(mktemp -d ${COVERS}/pins/XXXXXX); mount -nc --bind "$2" "$pin"; mount -nc --make-private "$pin"; mount -nc --bind ${COVERS}/folder "$pin" ;;
  esac
  shift 2
done`;

/** Hides these paths below descriptor 3, a folder that lies beneath another mount. */
const COVER_BENEATH = `
for path do
  way=$path; while [ "$way" ] && [ ! -L "/proc/self/fd/3$way" ]; do way=\${way%/*}; done
  path=/proc/self/fd/3$path
  if [ -d "$path" ]; then cover=${COVERS}/folder; else cover=${COVERS}/file; fi
  [ "$way" ] || [ ! -e "$path" ] || [ "$path" -ef $cover ] || mount -nc --bind $cover "$path"
done`;

/**
 * In /tmp a mount point stays when its folder has gone, and takes no file. A program that still shows a document
 * would otherwise make the folder again, and save into memory.
 */
const ATTACH = `
view=$1 place=$2; shift 2
[ "$(realpath -m "$place")" = "$place" ] || { echo "a link is in the way of $place" >&2; exit 1; }
[ -d "$place" ] || (umask 222; mkdir -p "$place")
while [ $# -gt 0 ]; do mount -nc -o bind,ro ${COVERS}/$1 "$2"; shift 2; done
mount -n --rbind "$view" "$place"; mount -n --make-rprivate "$view"; umount -nl "$view"`;

/** A program may stay in a folder that is detached, so that is made read-only if no file in it is being written. */
const DETACH = `
for path do
  mount -n -o remount,bind,ro "$path" 2>/dev/null || :
  ! mountpoint -q "$path" || umount -ncl "$path"
done`;

/** What stands in front of a view's path while it is in the hatch. */
export const inHatch = (name: string): string => `${INSIDE.setup}/${HATCH}/${name}`;

/** The folders between each path and the root. */
export function foldersAbove(entries: readonly Entry[]): string[] {
  const folders = new Set(entries.map(({ path }) => dirname(path)));
  for (const folder of folders) folders.add(dirname(folder));
  return [...folders].filter((folder) => folder !== '/');
}

/** Changes the mounts of a running sandbox, from the user namespace just outside it. */
export class Mounts {
  /** How often running confined code has had more hidden from it. */
  lateCovers = 0;
  readonly #outer: number;
  readonly #inner: number;
  readonly #inTurn = inTurn();
  /** Where mount points are made. */
  #root: string | undefined;
  readonly #points = new Set<string>();
  /** A descriptor of the view that the home has while it has no other. */
  #base: number | undefined;
  #isPinned = true;

  /** `pid` is bubblewrap's own process. */
  constructor(pid: number) {
    this.#outer = pid;
    this.#inner = Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'), 10);
  }

  /** Call it before any program starts. */
  async prepare(gone: AbortSignal): Promise<void> {
    await this.#run(PREPARE, []);
    const root = openSync(this.fromOutside(ROOT), 'r');
    this.#root = `/proc/self/fd/${root}`;
    const close = (): void => {
      this.#root = undefined;
      closeSync(root);
      if (this.#base !== undefined) closeSync(this.#base);
      this.#base = undefined;
    };
    if (gone.aborted) close();
    else gone.addEventListener('abort', close);
    await this.#run(`\numount -nl ${ROOT}; rmdir ${ROOT}`, []);
  }

  visible(): Mount[] {
    return mountsIn(`/proc/${this.#inner}`);
  }

  /**
   * Puts the view that is in the hatch under this name at a path. Programs outlast a task, so what is `blocked` in it
   * is hidden first.
   */
  attach(name: string, path: string, blocked: readonly Entry[]): Promise<void> {
    return this.#inTurn(async () => {
      const isNew = this.#root && !isSystemPath(path) && mkdirSync(this.#root + path, { recursive: true });
      if (isNew) this.#points.add(path);
      const within = blocked.filter((entry) => entry.path !== path);
      const covers = within.flatMap((entry) => [
        entry.isFolder ? 'folder' : 'file',
        inHatch(name) + entry.path,
      ]);
      if (blocked.length > 0) this.#isPinned = false;
      await this.#run(ATTACH, [inHatch(name) + path, path, ...covers]);
      if (within.length < blocked.length) await this.#run(CHANGE, ['folder', path]);
    });
  }

  /** The home's present view stays beneath those that follow. */
  keepHome(): void {
    if (this.#root) this.#base = openSync(this.fromOutside(INSIDE.home), 'r');
  }

  /** Takes away what was attached at these paths, and with it what was hidden in them. */
  detach(paths: string[]): Promise<void> {
    return this.#inTurn(async () => {
      const hidden = this.hidden().map(({ path }) => path);
      const covers = hidden.filter((path) => paths.includes(path));
      const inHome = hidden.flatMap((path) =>
        isInside(path, INSIDE.home) ? path.slice(INSIDE.home.length) : [],
      );
      if (this.#base !== undefined && inHome.length > 0)
        await this.#run(COVER_BENEATH, inHome.filter(Boolean), [this.#base]);
      await this.#run(CHANGE, [...covers.flatMap((path) => ['show', path]), 'unpin', '']);
      await this.#run(DETACH, paths);
      for (const path of paths)
        if (this.#root && this.#points.delete(path)) await rmdir(this.#root + path).catch(() => {});
    });
  }

  /** What is hidden now. The kernel is asked, since it drops a mount whose file is replaced from outside. */
  hidden(): Entry[] {
    return this.visible()
      .filter(({ source, point }) => source === SOURCE && !point.startsWith(COVERS))
      .map(({ point, root }) => ({ path: point, isFolder: root === '/folder' }));
  }

  /** The name by which Deskhand reaches a path of the sandbox's. */
  fromOutside(path: string): string {
    return `/proc/${this.#inner}/root${path}`;
  }

  /** Runs a script whose arguments depend on the mounts as they are, with `descriptor` as its number 3. */
  rearrange(script: string, argsFor: (now: Mount[]) => string[], descriptor: number): Promise<void> {
    return this.#inTurn(() => this.#run(script, argsFor(this.visible()), [descriptor]));
  }

  /** Hides these from every program, running ones too, and shows whatever else was hidden. Gives whether there was any. */
  hide(entries: readonly Entry[]): Promise<boolean> {
    return this.#inTurn(async () => {
      const now = this.hidden();
      const missingFrom = (list: readonly Entry[]) => (entry: Entry) =>
        !list.some(({ path }) => path === entry.path);
      const changes = [
        ...now.filter(missingFrom(entries)).flatMap(({ path }) => ['show', path]),
        ...entries
          .filter(missingFrom(now))
          .flatMap(({ path, isFolder }) => [isFolder ? 'folder' : 'file', path]),
      ];
      if (changes.length === 0 && this.#isPinned) return false;
      const pins = foldersAbove(entries).flatMap((folder) => ['pin', folder]);
      await this.#run(CHANGE, [...changes, 'unpin', '', ...pins]);
      this.#isPinned = true;
      return now.some(missingFrom(entries));
    });
  }

  async #run(script: string, args: string[], descriptors: number[] = []): Promise<void> {
    // umount reads /proc/self, which is there only for a process of the sandbox.
    const inner = `/proc/${this.#inner}/ns`;
    const namespaces = [`--user=/proc/${this.#outer}/ns/user`, `--mount=${inner}/mnt`, `--pid=${inner}/pid`];
    await runMounting(namespaces, script, args, descriptors);
  }
}
