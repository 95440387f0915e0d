import { existsSync, lstatSync, readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { realPath } from '../util/folders.ts';
import { X_SOCKETS } from './display-number.ts';
import { withOverlays } from './overlays.ts';
import { makeLayersFolder, shelfOf } from './shelf.ts';
import { sshConfig } from './ssh.ts';
import { isSystemPath, SYSTEM_FOLDERS } from './system-folders.ts';

/** A desktop's folders, as one side of the sandbox sees them. */
export interface Folders {
  home: string;
  /** Configuration, launch scripts and the proxy's sockets. Read-only inside. */
  setup: string;
  /** XDG_RUNTIME_DIR. */
  runtime: string;
  accessibility: string;
  x: string;
}

export const INSIDE: Folders = {
  home: '/home/private-desktop',
  setup: '/run/deskhand/setup',
  runtime: '/run/deskhand/runtime',
  accessibility: '/run/deskhand/runtime/at-spi',
  x: X_SOCKETS,
};

/** The layers of the programs that were added to the desktop. */
export const LAYERS = '/run/deskhand/layers';

/** In the setup folder. Folders come into a running sandbox through it. */
export const HATCH = 'hatch';

/** Deskhand's own executable, under a name that a task's `pkill node` does not match. */
export const SPAWNER_PROGRAM = '/run/deskhand/program/desktop-spawner';
/** The sandbox's first process. Threads count toward the limit, whose letter differs between shells. */
export const INIT = '{ ulimit -u 4096 || ulimit -p 4096; } 2>/dev/null; "$@"; exit';
export const USER_NAME = 'deskhand';

/** Root appears as an ordinary user: a program such as xterm that takes itself for root fails with no capabilities. */
function userInside(): { uid: number; gid: number } {
  const uid = process.getuid?.();
  return uid ? { uid, gid: process.getgid?.() ?? uid } : { uid: 1000, gid: 1000 };
}

/** The start of a command line that gives a program new namespaces and the system, read-only. */
export function isolation(outer = ['unshare', '--user', '--map-root-user']): string[] {
  const { uid, gid } = userInside();
  return [
    // From the outer user namespace, Deskhand can change the running sandbox's mounts.
    // The host's network is never shared: it holds the abstract sockets of the person's display and D-Bus.
    ...[...outer, 'bwrap', '--unshare-all'],
    ...['--uid', `${uid}`, '--gid', `${gid}`],
    ...'--unshare-user --cap-drop ALL --die-with-parent --new-session --as-pid-1 --clearenv'.split(' '),
    ...SYSTEM_FOLDERS.flatMap(showSystemFolder),
    ...'--proc /proc --dev /dev --perms 1777 --tmpfs /tmp --perms 1777 --tmpfs /var/tmp'.split(' '),
  ];
}

export function showSystemFolder(folder: string): string[] {
  const isLink = dirname(folder) === '/' && lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && isSystemPath(realPath(folder))) return ['--symlink', readlinkSync(folder), folder];
  return ['--ro-bind-try', folder, folder];
}

interface SandboxOptions {
  outside: Folders;
  /** A real path. */
  dataFolder: string;
  /** Where `Overlays` keeps its mounts. */
  yard: string;
}

/** The command line up to the program to run. It writes the sandbox's own /etc files into `setup`. */
export function sandboxCommand({ outside, dataFolder, yard }: SandboxOptions): string[] {
  const inSystem = [realPath(homedir()), dataFolder].filter((path) => isSystemPath(path) && existsSync(path));
  const own = (name: string, text: string): string[] => {
    const file = join(outside.setup, basename(name));
    writeFileSync(file, text);
    return ['--ro-bind', file, linkEnd(`/etc/${name}`)];
  };
  const { uid, gid } = userInside();
  return [
    ...isolation(withOverlays(yard, join(outside.setup, HATCH))),
    ...inSystem.flatMap((path) => ['--tmpfs', path]),
    ...(process.getuid?.() === 0 ? hideRootsSecrets('/etc') : []),
    ...own('passwd', `${USER_NAME}:x:${uid}:${gid}::${INSIDE.home}:/bin/bash\n`),
    ...own('group', `${USER_NAME}:x:${gid}:\n`),
    ...(existsSync('/etc/ssh/ssh_config') ? own('ssh/ssh_config', sshConfig(INSIDE.setup)) : []),
    ...showSpawnerProgram(),
    ...['--ro-bind', outside.setup, INSIDE.setup],
    ...['--ro-bind', makeLayersFolder(shelfOf(outside.home)), LAYERS],
    ...(['home', 'runtime', 'accessibility', 'x'] as const).flatMap((name) => [
      '--bind',
      outside[name],
      INSIDE[name],
    ]),
    // Otherwise a file saved to a stray path would seem to be written, and then be lost.
    ...['--remount-ro', '/', '--chdir', '/'],
  ];
}

/** Follows links as far as the sandbox shows them. */
function linkEnd(path: string, hops = 0): string {
  const isLink =
    hops < 20 && isSystemPath(path) && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? linkEnd(resolve(dirname(path), readlinkSync(path)), hops + 1) : path;
}

/** Root owns the password hashes and private keys in /etc, so it could read them with no capability at all. */
function hideRootsSecrets(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    if (!entry.isDirectory() && !entry.isFile()) return [];
    const path = join(folder, entry.name);
    const isPublic = (lstatSync(path, { throwIfNoEntry: false })?.mode ?? 0o004) & 0o004;
    if (entry.isFile()) return isPublic ? [] : ['--ro-bind', '/dev/null', path];
    return isPublic ? hideRootsSecrets(path) : ['--tmpfs', path];
  });
}

/** Only the files that Electron needs to act as Node: their folder may be one of the person's own. */
function showSpawnerProgram(): string[] {
  const folder = dirname(process.execPath);
  const needed = ['libffmpeg.so', 'icudtl.dat', 'snapshot_blob.bin', 'v8_context_snapshot.bin'];
  return [
    ...['--ro-bind', process.execPath, SPAWNER_PROGRAM],
    ...needed.flatMap((name) => ['--ro-bind-try', join(folder, name), join(dirname(SPAWNER_PROGRAM), name)]),
  ];
}
