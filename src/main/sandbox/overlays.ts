import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Layer } from '../files/staging/stage.ts';
import { childEnvironment } from '../util/environment.ts';
import { which } from '../util/which.ts';

/**
 * Runs in a user and mount namespace of its own, and mounts an overlay over each folder there. Its arguments come in
 * fours: the folder, the upper and the work folder, and the folders in the first that are written directly. Paths
 * go to the kernel as descriptors, since its options cannot hold every name. Each line that it is sent makes the
 * kernel forget what it has seen of the folders. It ends with its input.
 */
const SCRIPT = `
set -e
roots=()
while (($#)); do
  exec 3<"$1" 4<"$2" 5<"$3"
  setfattr -n user.deskhand "$3"
  mount -n -t overlay -o userxattr,lowerdir=/proc/self/fd/3,upperdir=/proc/self/fd/4,workdir=/proc/self/fd/5 overlay "$1"
  # The kernel makes it with no rights at all, which would trip up a backup.
  chmod 700 "$3/work"
  for name in $4; do
    [[ -L /proc/self/fd/3/$name || -L $1/$name ]] || mount -n -c --bind "/proc/self/fd/3/$name" "$1/$name"
  done
  roots+=("$1"); shift 4
done
exec 3<&- 4<&- 5<&-
echo
while read -r; do
  for root in "\${roots[@]}"; do mount -n --options-mode ignore -o remount "$root" || :; done
  echo
done
`;

export interface Overlays {
  /** The start of a command line that runs a program where the folders are overlaid. */
  enter: string[];
  refresh(): Promise<void>;
  /** They are unmounted once no program that entered is left. */
  close(): Promise<void>;
}

/** Gives undefined where the kernel, the file system or the folder does not allow it. */
export async function mountOverlays(layers: Layer[]): Promise<Overlays | undefined> {
  if (!['unshare', 'nsenter', 'mount'].every((program) => which(program))) return undefined;
  const folders = layers.flatMap(({ root, upper, work, direct }) => [root, upper, work, direct.join(' ')]);
  const child = spawn('unshare', ['-Urm', 'bash', '--norc', '-c', SCRIPT, 'deskhand-overlays', ...folders], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: { PATH: childEnvironment().PATH },
    cwd: '/',
    detached: true,
  });
  const ended = new Promise<void>((resolve) =>
    child.on('error', () => resolve()).on('exit', () => resolve()),
  );
  const [input, output] = [child.stdin, child.stdout] as [Socket, Socket];
  for (const stream of [input, output]) stream.on('error', () => {}).unref();
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();

  /** Only while it is awaited does it keep Deskhand's process alive. */
  async function answers(): Promise<boolean> {
    child.ref();
    const line = await Promise.race([lines.next(), ended]);
    if (line?.done === false) child.unref();
    return line?.done === false;
  }
  async function close(): Promise<void> {
    child.ref();
    input.destroy();
    await ended;
  }

  if (!(await answers())) return close().then(() => undefined);
  return {
    enter: ['nsenter', '--target', `${child.pid}`, '--user', '--mount', '--preserve-credentials', '--'],
    async refresh() {
      input.write('\n');
      await answers();
    },
    close,
  };
}
