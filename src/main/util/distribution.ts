import { readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';

const COMMANDS = {
  apt: 'apt install',
  dnf: 'dnf install',
  pacman: 'pacman -S --needed',
  zypper: 'zypper install',
};
type Manager = keyof typeof COMMANDS;

const FAMILIES: [RegExp, Manager][] = [
  [/^(debian|ubuntu)$/, 'apt'],
  [/^(fedora|rhel|centos)$/, 'dnf'],
  [/^arch(linux)?$/, 'pacman'],
  [/suse|^sles$/, 'zypper'],
];

const everywhere = (name: string): Record<Manager, string> => ({
  apt: name,
  dnf: name,
  pacman: name,
  zypper: name,
});

/** The packages of programs and fonts, where they are not simply named after them. */
const PACKAGES: Record<string, Partial<Record<Manager, string>>> = {
  Xvfb: {
    apt: 'xvfb',
    dnf: 'xorg-x11-server-Xvfb',
    pacman: 'xorg-server-xvfb',
    zypper: 'xorg-x11-server-Xvfb',
  },
  bwrap: everywhere('bubblewrap'),
  mount: everywhere('util-linux'),
  nsenter: everywhere('util-linux'),
  getfattr: everywhere('attr'),
  unshare: everywhere('util-linux'),
  'dbus-daemon': { apt: 'dbus', pacman: 'dbus', zypper: 'dbus-1-daemon' },
  'dbus-send': { apt: 'dbus', dnf: 'dbus-tools', pacman: 'dbus', zypper: 'dbus-1-tools' },
  'secret-tool': { apt: 'libsecret-tools', dnf: 'libsecret', pacman: 'libsecret' },
  'fc-list': everywhere('fontconfig'),
  'fonts-cjk': {
    apt: 'fonts-noto-cjk',
    dnf: 'google-noto-sans-cjk-fonts',
    pacman: 'noto-fonts-cjk',
    zypper: 'google-noto-sans-cjk-fonts',
  },
  'fonts-arabic': {
    apt: 'fonts-noto-core',
    dnf: 'google-noto-sans-arabic-fonts',
    pacman: 'noto-fonts',
    zypper: 'google-noto-sans-arabic-fonts',
  },
  'fonts-emoji': {
    apt: 'fonts-noto-color-emoji',
    dnf: 'google-noto-color-emoji-fonts',
    pacman: 'noto-fonts-emoji',
    zypper: 'google-noto-coloremoji-fonts',
  },
};

export interface Distribution {
  /** Undefined where Deskhand does not know the package manager. */
  manager?: Manager;
  /** Its browser packages only install Snaps. */
  snapBrowsers: boolean;
  asRoot: boolean;
}

function readOsRelease(): string {
  for (const path of ['/etc/os-release', '/usr/lib/os-release']) {
    try {
      return readFileSync(path, 'utf8');
    } catch {
      // The second is the standard fallback, and a system with neither is an unknown one.
    }
  }
  return '';
}

export function findDistribution(
  osRelease = readOsRelease(),
  asRoot = process.getuid?.() === 0,
): Distribution {
  const { ID = '', ID_LIKE = '' } = parseEnv(osRelease);
  const ids = [ID, ...ID_LIKE.split(' ')];
  const [manager] = ids.flatMap((id) =>
    FAMILIES.filter(([family]) => family.test(id)).map(([, name]) => name),
  );
  return { manager, snapBrowsers: ids.includes('ubuntu') && !['linuxmint', 'pop'].includes(ID), asRoot };
}

/** The command that installs these programs, or undefined for none, or for an unknown package manager. */
export function installCommand(
  programs: string[],
  { manager, asRoot } = findDistribution(),
): string | undefined {
  if (!manager || programs.length === 0) return undefined;
  const packages = new Set(programs.map((program) => PACKAGES[program]?.[manager] ?? program));
  return `${asRoot ? '' : 'sudo '}${COMMANDS[manager]} ${[...packages].join(' ')}`;
}

/** The same as a sentence, for the fix of a Failure. It has an answer for every system. */
export function installAdvice(programs: string[], distribution = findDistribution()): string {
  const command = installCommand(programs, distribution);
  return command ? `Run “${command}”.` : `Install ${programs.join(', ')} with your system’s package manager.`;
}
