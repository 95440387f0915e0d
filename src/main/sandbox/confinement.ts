import { join } from 'node:path';
import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import { isInside } from '../util/paths.ts';
import { PROFILES } from './browsers.ts';
import { type Entry, foldersAbove } from './mounts.ts';
import { INSIDE } from './sandbox.ts';
import { STAGED_GIT } from './staged-git.ts';
import { systemPath } from './system-folders.ts';

/**
 * What a command may reach in a sandbox. With `least`, neither the screen, the buses, the browsers' profiles nor
 * credential files; with `credentials`, only the last of those; with `desktop`, all that the desktop's programs can.
 */
export type Rights = 'least' | 'credentials' | 'desktop';

const TOOLS = join(INSIDE.setup, 'tools');
export const PIN = join(INSIDE.setup, 'pin');
/** With the least rights: holds a `file` and a `folder` that cannot be opened, to cover what arrives later. */
export const CLOSED = join(INSIDE.setup, 'closed');
export const PROFILES_FOLDER = join(INSIDE.home, PROFILES);
/** In the home. What is written in these, a desktop program would load and run with its own rights. */
const SETTINGS = '.config .local/share .mozilla .pki .bashrc .inputrc .Xdefaults .gtkrc-2.0'.split(' ');

const cover = ({ path, isFolder }: Entry): string[] =>
  // The bound device cannot be opened, so reading fails plainly.
  isFolder ? ['--perms', '0000', '--tmpfs', path, '--remount-ro', path] : ['--ro-bind', '/dev/null', path];

/** A folder that is a mount point anywhere cannot be renamed. */
const pin = (folder: string): string[] => ['--ro-bind', folder, PIN, '--tmpfs', PIN, '--remount-ro', PIN];

/**
 * The start of a command line that confines a program within the sandbox. Its user namespace keeps it from the
 * memory, files and environment of the desktop's other processes. It shares their loopback, so that the browser
 * can open a server that it starts; the X server listens there too, but wants its cookie.
 */
export function confinement(rights: Rights, credentials: readonly Entry[], workFolders: string[]): string[] {
  if (rights === 'desktop') return [];
  const inHome = (name: string): string => join(INSIDE.home, name);
  const profiles = { path: PROFILES_FOLDER, isFolder: true };
  const hidden = [profiles, ...credentials.filter(({ path }) => !isInside(path, profiles.path))];
  const settings = rights === 'least' ? SETTINGS.map(inHome) : [];
  const spares = [
    ...['--dir', PIN],
    ...cover({ path: `${CLOSED}/file`, isFolder: false }),
    ...cover({ path: `${CLOSED}/folder`, isFolder: true }),
  ];
  const movable = foldersAbove([...hidden, ...settings.map((path) => ({ path, isFolder: true }))]).filter(
    (folder) => [...workFolders, INSIDE.home].some((root) => folder !== root && isInside(folder, root)),
  );
  return [
    ...'bwrap --unshare-user --unshare-ipc --cap-drop ALL --dev-bind / /'.split(' '),
    // With its own /dev it cannot open a terminal's device.
    ...'--dev /dev --bind /dev/shm /dev/shm --remount-ro /dev'.split(' '),
    ...[
      '--tmpfs',
      INSIDE.setup,
      '--ro-bind',
      TOOLS,
      TOOLS,
      ...(rights === 'least' ? spares : []),
      ...movable.flatMap(pin),
      '--remount-ro',
      INSIDE.setup,
    ],
    ...[INSIDE.runtime, INSIDE.x].flatMap((path) => ['--tmpfs', path, '--remount-ro', path]),
    ...settings.flatMap((path) => ['--ro-bind-try', path, path]),
    ...hidden.flatMap(cover),
    ...['--setenv', 'BASH_FUNC_git%%', STAGED_GIT],
  ];
}

/** Some systems allow a sandbox, but no other inside it. */
export async function canConfine(programs: Programs, workFolder: string): Promise<boolean> {
  return (await runScript(programs, 'exec "$@" true', confinement('least', [], [workFolder]))).status === 0;
}

/** Lists each confined process and its parent. Only they have the tools as a mount of their own. */
const CONFINED = `cd /proc; for file in $(grep -lsF " ${TOOLS} " [0-9]*/mountinfo); do grep -hs -e ^Pid: -e ^PPid: "\${file%/*}/status" | xargs; done`;

/** Whether anything confined is running, other than a shell that waits for a command. When unsure, it is. */
export async function runsConfinedCode(programs: Programs): Promise<boolean> {
  const listed = await runScript(programs, CONFINED).catch(() => undefined);
  if (!listed) return true;
  const pairs = [...listed.stdout.toString().matchAll(/^Pid: (\d+) PPid: (\d+)$/gm)];
  const parents = new Map(pairs.map(([, pid, parent]) => [pid, parent]));
  return parents.values().some((parent) => parent === '1' || parents.has(parent));
}

/** The temporary folders are shared with confined code, and a program such as LibreOffice takes orders there. */
const SOCKETS = String.raw`
listening=$(grep -aE ' 00010000 .* /(tmp|var/tmp|dev/shm)/' /proc/net/unix | grep -avF " $1/") || exit
held=$(for process in /proc/[0-9]*; do [ $process/ns/mnt -ef /proc/self/ns/mnt ] && echo $process/fd; done | xargs ls -l)
printf '%s\n' "$listening" | while read -r _ _ _ _ _ _ inode path; do
  case $held in *"socket:[$inode]"*) [ -S "$path" ] && realpath -z "$path" ;; esac
done`;

/** The sockets at which programs with the desktop's rights are listening, where confined code could reach them. */
export async function desktopSockets(programs: Programs, signal: AbortSignal): Promise<Entry[]> {
  const { stdout } = await runScript(programs, SOCKETS, [INSIDE.x], { signal });
  const paths = stdout.toString().split('\0').filter(Boolean);
  return paths.sort().map((path) => ({ path, isFolder: false }));
}

/**
 * Code that ran unasked can change the lasting shell, so a command with more rights gets a fresh one where it can.
 * A plain one also ignores the programs and settings in the home.
 */
export type ShellKind = 'lasting' | 'fresh' | 'plain';

export function shellEnvironment(kind: ShellKind): Record<string, string> {
  // wget refuses to start unless its settings are a regular file.
  if (kind === 'plain')
    return { CURL_HOME: TOOLS, WGETRC: join(TOOLS, '.wgetrc'), GIT_CONFIG_GLOBAL: '/dev/null' };
  const installed = join(INSIDE.home, '.local/bin');
  const path = kind === 'lasting' ? [installed, ...systemPath()] : [...systemPath(), installed];
  return { PATH: [join(INSIDE.setup, 'bin'), ...path].join(':'), PYTHONNOUSERSITE: '' };
}

/**
 * Where programs keep their settings, since with the least rights the desktop's cannot be written. LibreOffice's
 * GTK front end wants the screen even to convert a file.
 */
export function settingsEnvironment(rights: Rights): Record<string, string> {
  return {
    XDG_CONFIG_HOME: join(INSIDE.home, rights === 'least' ? '.local/shell-config' : '.config'),
    // Where it is read-only, dconf fills the output with complaints. Without it, programs use their cache.
    XDG_RUNTIME_DIR: rights === 'desktop' ? INSIDE.runtime : '',
    SAL_USE_VCLPLUGIN: rights === 'desktop' ? 'gtk3' : 'svp',
  };
}
