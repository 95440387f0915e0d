import { delimiter } from 'node:path';
import { isInside } from '../util/paths.ts';

/** What the sandbox shows of the system, read-only. The rest of /var holds mail, logs and databases. */
export const SYSTEM_FOLDERS = [
  ...['/usr', '/etc', '/opt', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32'],
  ...['/var/cache/fontconfig', '/var/spool/libreoffice', '/sys/devices/system/cpu'],
  ...'alternatives aspell ca-certificates dpkg ghostscript libreoffice texmf xkb'
    .split(' ')
    .map((name) => `/var/lib/${name}`),
];

export function isSystemPath(path: string): boolean {
  return SYSTEM_FOLDERS.some((folder) => isInside(path, folder));
}

/** The folders of PATH that the sandbox shows, and the usual ones. */
export function systemPath(): string[] {
  const own = (process.env.PATH ?? '').split(delimiter).filter(isSystemPath);
  return [...new Set([...own, '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'])];
}
