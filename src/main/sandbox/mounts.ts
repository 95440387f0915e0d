import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import { dirname } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';
import { inTurn } from '../util/waiting.ts';
import { type Mount, visibleMounts } from './mount-table.ts';
import { INSIDE } from './sandbox.ts';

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

/** Shared, so that later mounts also appear in the mount namespaces that are made inside. */
const PREPARE = `
mount -n -t tmpfs -o mode=000,size=1m ${SOURCE} ${COVERS}
cd ${COVERS}; umask 777; mkdir folder pins; : >file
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

/** The folders between each path and the root. */
export function foldersAbove(entries: readonly Entry[]): string[] {
  const folders = new Set(entries.map(({ path }) => dirname(path)));
  for (const folder of folders) folders.add(dirname(folder));
  return [...folders].filter((folder) => folder !== '/');
}

/** Changes the mounts of a running sandbox, from the user namespace just outside it. */
export class Mounts {
  readonly #outer: number;
  readonly #inner: number;
  readonly #inTurn = inTurn();

  /** `pid` is bubblewrap's own process. */
  constructor(pid: number) {
    this.#outer = pid;
    this.#inner = Number.parseInt(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'), 10);
  }

  prepare(): Promise<void> {
    return this.#run(PREPARE, []);
  }

  visible(): Mount[] {
    return visibleMounts(this.#inner);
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

  /** Hides these from every program, running ones too, and shows whatever else was hidden. */
  hide(entries: readonly Entry[]): Promise<void> {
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
      if (changes.length === 0) return;
      const pins = foldersAbove(entries).flatMap((folder) => ['pin', folder]);
      await this.#run(CHANGE, [...changes, 'unpin', '', ...pins]);
    });
  }

  async #run(script: string, args: string[], descriptors: number[] = []): Promise<void> {
    // umount reads /proc/self, which is there only for a process of the sandbox.
    const inner = `/proc/${this.#inner}/ns`;
    const namespaces = [`--user=/proc/${this.#outer}/ns/user`, `--mount=${inner}/mnt`, `--pid=${inner}/pid`];
    const shell = ['/bin/sh', '-ec', `PATH=/usr/bin:/bin:/usr/sbin:/sbin${script}`, 'sh', ...args];
    const options = {
      env: { PATH: childEnvironment().PATH },
      extendEnv: false,
      reject: false,
      timeout: 60_000,
      stdio: ['ignore', 'ignore', 'pipe', ...descriptors] as ['ignore', 'ignore', 'pipe'],
    };
    const { failed, stderr } = await runProgram(
      'nsenter',
      [...namespaces, '--preserve-credentials', ...shell],
      options,
    );
    if (!failed) return;
    throw new Failure(
      `The sandbox’s folders could not be arranged (${stderr.trim() || 'it gave no reason'}).`,
      'Close the desktop and try again.',
    );
  }
}
