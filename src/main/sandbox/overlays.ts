import { dirname, join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';

/** How a folder of this computer is to look in a sandbox. */
export interface View {
  /** A real path. */
  root: string;
  /** With it, what is written goes to `upper`. */
  layer?: { upper: string; work: string };
  readOnly?: boolean;
  /** The folders in `root` that are written directly all the same. */
  direct?: readonly string[];
  /** A folder below `root` that appears empty, and cannot be moved. */
  hidden?: string;
}

/** Runs a script of mount commands. `enter` is nsenter's flags. */
export async function runMounting(
  enter: string[],
  script: string,
  args: string[],
  descriptors: number[] = [],
): Promise<void> {
  const shell = ['/bin/sh', '-ec', `PATH=/usr/bin:/bin:/usr/sbin:/sbin${script}`, 'sh', ...args];
  const { failed, stderr } = await runProgram('nsenter', [...enter, '--preserve-credentials', ...shell], {
    env: { PATH: childEnvironment().PATH },
    extendEnv: false,
    reject: false,
    timeout: 300_000,
    stdio: ['ignore', 'ignore', 'pipe', ...descriptors] as ['ignore', 'ignore', 'pipe'],
  });
  if (!failed) return;
  throw new Failure(
    `The sandbox’s folders could not be arranged (${stderr.trim() || 'it gave no reason'}).`,
    'Close the desktop and try again.',
  );
}

/**
 * The start of a command line whose program gets a user and mount namespace for `Overlays`. What is mounted in
 * `hatch` there also appears in the namespaces that the program makes.
 */
export function withOverlays(yard: string, hatch: string): string[] {
  const script = `PATH=$PATH:/usr/sbin:/sbin
for folder in "$1" "$2"; do mkdir -p "$folder"; mount -n -t tmpfs -o size=1m,mode=700 deskhand "$folder"; done
mount -n --make-shared "$2"; shift 2; exec "$@"`;
  return [...'unshare -Urm --propagation slave /bin/sh -ec'.split(' '), script, 'sh', yard, hatch];
}

/**
 * Paths go to the kernel as descriptors, since its options cannot hold every name. The last arguments lead down to
 * a hidden folder. Each becomes a mount point, so that none can be renamed to put a forgery in its place.
 */
const MOUNT = `
here=$1 there=$2 root=$3 upper=$4 work=$5 flags=$6 direct=$7; shift 7
mkdir -p "$here" "$there"
is() { [ "$(readlink /proc/self/fd/$1)" = "$2" ]; }
exec 3<"$root"
is 3 "$root" || { echo "$root is behind a link" >&2; exit 1; }
if [ "$upper" ]; then
  exec 4<"$upper" 5<"$work"
  setfattr -n user.deskhand "$work"
  mount -n -t overlay -o nosuid,nodev,userxattr,lowerdir=/proc/self/fd/3,upperdir=/proc/self/fd/4,workdir=/proc/self/fd/5 overlay "$here"
  # The kernel makes it with no rights at all, which would trip up a backup.
  chmod 700 "$work/work"
else
  case $flags in ro*) mount -nc --bind /proc/self/fd/3 "$here" ;; *) mount -nc --rbind /proc/self/fd/3 "$here" ;; esac
  mount -n -o "remount,bind,$flags" "$here"
fi
while [ $# -gt 1 ]; do mount -n --rbind "$here/$1" "$here/$1"; shift; done
[ $# = 0 ] || mount -n -t tmpfs -o ro,size=4k deskhand "$here/$1"
mount -n --rbind "$here" "$there"
for name in $direct; do
  [ -e "$root/$name" ] || [ -L "$root/$name" ] || mkdir -m 700 "$root/$name"
  if [ -d "$root/$name" ] && [ ! -L "$there/$name" ] && exec 4<"$root/$name" && is 4 "$root/$name"; then
    mount -nc --bind /proc/self/fd/4 "$there/$name"
  fi
done`;

/** The type is checked first, so that this can only ever write to a layer. */
const EMPTY = `
cd "$1"; [ "$(stat -f -c %T .)" = overlayfs ]
find . -xdev -mindepth 1 -delete 2>/dev/null || :
chmod 0 .`;

/** Mounts views of folders just outside a sandbox, where the whole computer is in sight, for it to take in. */
export class Overlays {
  readonly #enter: string[];
  readonly #yard: string;
  readonly #hatch: string;
  #made = 0;

  /** `pid` was started `withOverlays(yard, hatch)`. */
  constructor(pid: number, yard: string, hatch: string) {
    this.#enter = ['--target', `${pid}`, '--user', '--mount'];
    this.#yard = yard;
    this.#hatch = hatch;
  }

  /** Gives the view's name. It is in the hatch under that name and then `path`, for as long as `takeIn` runs. */
  async mount(view: View, takeIn: (name: string) => Promise<void>, path = ''): Promise<string> {
    const name = `${++this.#made}`;
    const { root, layer, readOnly, direct = [], hidden } = view;
    const [here, there] = [join(this.#yard, name), join(this.#hatch, name, path)];
    const way: string[] = [];
    for (let folder = hidden; folder && folder.length > root.length; folder = dirname(folder))
      way.unshift(folder.slice(root.length + 1));
    const flags = `${readOnly ? 'ro,' : ''}nosuid,nodev`;
    try {
      const how = [layer?.upper ?? '', layer?.work ?? '', flags, direct.join(' ')];
      await runMounting(this.#enter, MOUNT, [here, there, root, ...how, ...way]);
      await takeIn(name);
      return name;
    } catch (error) {
      await this.unmount([name]);
      throw error;
    } finally {
      await this.#each('mount -n --make-rprivate "$path" && umount -nl "$path"', [there]);
    }
  }

  /** Makes the kernel forget what it has seen of the real folders. */
  refresh(names: string[]): Promise<void> {
    return this.#each('mount -n --options-mode ignore -o remount "$path"', this.#paths(names));
  }

  /** Leaves nothing to be seen in an overlay, for the programs that are still in it. It spoils the layer. */
  empty(name: string): Promise<void> {
    return runMounting(this.#enter, EMPTY, this.#paths([name]));
  }

  unmount(names: string[]): Promise<void> {
    return this.#each('umount -nl "$path"', this.#paths(names));
  }

  #paths(names: string[]): string[] {
    return names.map((name) => join(this.#yard, name));
  }

  async #each(command: string, paths: string[]): Promise<void> {
    if (paths.length > 0) await runMounting(this.#enter, `\nfor path do ${command} || :; done`, paths);
  }
}
