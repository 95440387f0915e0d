import { basename, dirname, join } from 'node:path';
import { existsSync } from '../../util/disk.ts';
import { isInside } from '../../util/paths.ts';
import { systemPath } from '../system-folders.ts';

/** The folders that a layer adds to. */
export const LAYERED = ['/usr', '/etc', '/opt', '/var/lib'];

/**
 * Deskhand runs the sandbox's own `sh` and `mount` with more rights than its programs have, so nothing may add to
 * what those load or start.
 */
const LOADED =
  /^\/etc\/ld\.so\.|\/(libnss_[^/]*|glibc-hwcaps)$|\/s?bin\/u?mount\.[^/]*$|^\/s?bin\/|\/sbin\/fs(\.d)?$/;
const FIREFOXES = ['/usr/lib', '/usr/share', '/opt'].flatMap((folder) => [
  `${folder}/firefox`,
  `${folder}/firefox-esr`,
]);
const NEVER = [
  ...['chromium', 'chromium-browser', 'opt/chrome', 'firefox', 'firefox-esr'].map(
    (name) => `/etc/${name}/policies`,
  ),
  ...FIREFOXES.map((folder) => `${folder}/distribution/policies.json`),
  ...['/var/lib/dpkg', '/var/lib/alternatives', '/var/lib/ucf'],
];
/** A browser reads settings and code from these, so those that the system has take nothing. */
const BROWSERS = [
  ...FIREFOXES,
  ...['/etc/firefox', '/etc/firefox-esr', '/etc/chromium', '/etc/chromium.d', '/etc/chromium-browser'],
  ...['/usr/lib/chromium', '/usr/share/chromium', '/opt/google/chrome'],
];
/** Indexes of many packages' files, which have to take in the layer's. */
const INDEXES =
  /\/(gschemas\.compiled|(loaders|immodules|giomodule|mimeinfo)\.cache)$|^\/usr\/share\/mime\/(?!packages\/)/;

export interface Candidate {
  /** Where it would appear, with the system's links followed. */
  path: string;
  isFolder: boolean;
  /** What the system has there. */
  system?: 'folder' | 'file';
  /** `upgrade` is a signed, newer version of a package of the system's, and `set-up` what the set-up wrote. */
  origin: 'package' | 'upgrade' | 'set-up';
}

/** Gives the test of whether something may be in a layer. */
export function layerRules(): (candidate: Candidate) => boolean {
  const programs = systemPath();
  const closed = [...NEVER, ...BROWSERS.filter((folder) => existsSync(folder))];
  return ({ path, isFolder, system, origin }) => {
    const leadsTo = (other: string): boolean => isInside(other, path);
    if (!LAYERED.some((folder) => isInside(path, folder))) return isFolder && LAYERED.some(leadsTo);
    if (LOADED.test(path) || closed.some((folder) => isInside(path, folder))) return false;
    if (isFolder) return system !== 'file';
    // A link on the way to a guarded place would bring whatever it points at.
    if (system === 'folder' || [...closed, ...programs].some(leadsTo)) return false;
    if (programs.includes(dirname(path)))
      return !programs.some((folder) => existsSync(join(folder, basename(path))));
    if (!system) return true;
    return origin === 'upgrade' ? !isInside(path, '/etc') : origin === 'set-up' && INDEXES.test(path);
  };
}
