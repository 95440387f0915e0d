import { existsSync, readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import type { Problem } from '../../shared/problem.ts';
import { installAdvice } from '../util/distribution.ts';
import { realPath } from '../util/folders.ts';
import { isSystemPath, systemPath } from './system-folders.ts';

export interface App {
  id: string;
  /** As on the launcher. */
  label: string;
  /** The full path of the program, and its arguments. */
  command: [string, ...string[]];
  icon?: string;
}

interface Kind {
  id: string;
  label: string;
  /** Commands to look for, the best first. */
  commands: string[];
  icons: string[];
  flatpaks?: string[];
  /** How to get a build that works in the sandbox. */
  fix: string;
}

const install = (names: string): string => installAdvice(names.split(' '));

function office(id: string, label: string): Kind {
  return {
    id,
    label,
    commands: [`lo${id}`, `oo${id}`],
    icons: [`libreoffice-${id}`],
    fix: install(`libreoffice-${id} libreoffice-gtk3`),
  };
}

const KINDS: Kind[] = [
  {
    id: 'firefox',
    label: 'Firefox',
    commands: ['firefox-esr', 'firefox', '/opt/firefox/firefox'],
    icons: ['firefox-esr', 'firefox', 'web-browser'],
    flatpaks: ['org.mozilla.firefox'],
    fix: 'Install Mozilla’s own .deb (https://support.mozilla.org/kb/install-firefox-linux), or unpack its archive to /opt/firefox; on Debian, install firefox-esr.',
  },
  {
    id: 'chromium',
    label: 'Chromium',
    commands: ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'],
    icons: ['chromium', 'chromium-browser', 'google-chrome', 'web-browser'],
    flatpaks: ['org.chromium.Chromium', 'com.google.Chrome'],
    fix: 'Install the .deb of Google Chrome (https://www.google.com/chrome); on Debian, install chromium.',
  },
  {
    id: 'terminal',
    label: 'Terminal',
    commands: [
      'xfce4-terminal',
      'lxterminal',
      'mate-terminal',
      'xterm -fa Monospace -fs 11 -bg #1b1f27 -fg #e8eaee -b 6 -geometry 110x32',
      'konsole',
      'gnome-terminal',
    ],
    icons: ['utilities-terminal', 'org.gnome.Terminal', 'xterm-color'],
    fix: install('xterm'),
  },
  {
    id: 'editor',
    label: 'Text editor',
    commands: ['mousepad', 'xed', 'pluma', 'gedit', 'gnome-text-editor', 'featherpad', 'kwrite', 'kate'],
    icons: ['org.xfce.mousepad', 'accessories-text-editor', 'org.gnome.TextEditor', 'text-x-generic'],
    fix: install('mousepad'),
  },
  {
    id: 'files',
    label: 'Files',
    commands: [
      'pcmanfm .',
      'thunar .',
      'nemo .',
      'caja --no-desktop .',
      'pcmanfm-qt .',
      'nautilus .',
      'dolphin .',
    ],
    icons: ['system-file-manager', 'folder'],
    fix: install('pcmanfm'),
  },
  { ...office('writer', 'Writer'), flatpaks: ['org.libreoffice.LibreOffice'] },
  office('calc', 'Calc'),
  office('impress', 'Impress'),
];

const ICON_FOLDERS = [
  'hicolor/48x48/apps',
  'Adwaita/48x48/legacy',
  'Adwaita/48x48/places',
  'hicolor/128x128/apps',
  'hicolor/scalable/apps',
  'Adwaita/scalable/places',
  'Adwaita/scalable/mimetypes',
];
const FLATPAKS = ['/var/lib/flatpak', join(homedir(), '.local/share/flatpak')];

export interface AppSearch {
  folders?: string[];
  /** Whether the desktop can see a file. */
  isVisible?(path: string): boolean;
}

type AppProblem = Problem & Pick<App, 'id'>;

/** The programs for the launcher, and why any that are installed cannot be on it. */
export function findApps({ folders = searchPath(), isVisible = isSystemPath }: AppSearch = {}): {
  apps: App[];
  problems: AppProblem[];
} {
  const apps: App[] = [];
  const problems: AppProblem[] = [];
  for (const { id, label, commands, icons, flatpaks = [], fix } of KINDS) {
    const found = commands.flatMap((command) => {
      const [name = '', ...args] = command.split(' ');
      const paths = isAbsolute(name) ? [name] : folders.map((folder) => join(folder, name));
      return paths.filter(isProgram).map((path) => ({ path, args, obstacle: obstacleTo(path, isVisible) }));
    });
    const usable = found.find(({ obstacle }) => !obstacle);
    const isFlatpak = flatpaks.some((name) => FLATPAKS.some((root) => existsSync(join(root, 'app', name))));
    const obstacle = found[0]?.obstacle ?? (isFlatpak ? 'as a Flatpak' : undefined);
    if (usable) {
      const name = usable.path.includes('google-chrome') ? 'Chrome' : label;
      apps.push({ id, label: name, command: [usable.path, ...usable.args], icon: findIcon(icons) });
    } else if (obstacle) {
      problems.push({
        id,
        cause: `${label} is installed ${obstacle}, so it cannot start on a private desktop.`,
        fix,
      });
    }
  }
  return { apps, problems };
}

function searchPath(): string[] {
  return [...new Set([...systemPath(), ...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute)])];
}

function isProgram(path: string): boolean {
  return existsSync(path) && statSync(path).isFile() && (statSync(path).mode & 0o005) === 0o005;
}

function obstacleTo(path: string, isVisible: (path: string) => boolean): string | undefined {
  const real = realPath(path);
  // Ubuntu's /usr/bin/firefox is a short script that starts the Snap.
  const script = statSync(real).size < 16_384 ? readFileSync(real, 'latin1') : '';
  if (basename(real) === 'snap' || real.startsWith('/snap/') || /\/snap\/bin\/|\bsnap run\b/.test(script))
    return 'as a Snap';
  if (real.includes('/flatpak/') || /\bflatpak run\b/.test(script)) return 'as a Flatpak';
  return isVisible(path) && isVisible(real) ? undefined : `outside the system’s folders (${real})`;
}

function findIcon(names: string[]): string | undefined {
  return names
    .flatMap((name) =>
      ICON_FOLDERS.flatMap((folder) =>
        ['png', 'svg'].map((type) => `/usr/share/icons/${folder}/${name}.${type}`),
      ),
    )
    .find(existsSync);
}
