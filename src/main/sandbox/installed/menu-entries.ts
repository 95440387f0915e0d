import { readFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute } from 'node:path';
import { shorten } from '../../../shared/text.ts';
import { existsSync, lstat } from '../../util/disk.ts';
import type { App } from '../apps.ts';
import type { Source, Tree } from './layer-tree.ts';

const COMMAND_FOLDERS = ['/usr/local/bin', '/usr/bin', '/usr/games'];
const ICON_FOLDERS = [
  ...['48x48', '64x64', '128x128', '256x256', '32x32', 'scalable'].map(
    (size) => `/usr/share/icons/hicolor/${size}/apps`,
  ),
  '/usr/share/pixmaps',
];
/** With these ids, a browser gets the profile and settings that the system's would. */
const BROWSERS: Record<string, string> = {
  chromium: 'chromium',
  'google-chrome-stable': 'chromium',
  firefox: 'firefox',
  'firefox-esr': 'firefox',
};
const MOST_BUTTONS = 3;
const MOST_BYTES = 200_000;

/** The words of an Exec line, without the places for files. */
function wordsOf(line: string): string[] {
  const words = [...line.replaceAll('\\\\', '\\').matchAll(/"((?:[^"\\]|\\.)*)"|(\S+)/g)];
  return words
    .map(([, quoted, plain = '']) => quoted?.replace(/\\(.)/g, '$1') ?? plain)
    .filter((word) => !/%[a-zA-Z]/.test(word.replaceAll('%%', '')))
    .map((word) => word.replaceAll('%%', '%'));
}

/** The launcher buttons for the menu entries that a package has. `whole` also holds what the set-up made. */
export async function buttonsOf(whole: Tree, { files }: Tree, source: Source): Promise<App[]> {
  const exists = (path: string): boolean => whole.files.has(path) || existsSync(path);
  const buttons: App[] = [];
  for (const [path, file] of [...files]
    .filter(([, file]) => file.source === source)
    .sort(([a], [b]) => a.length - b.length)) {
    if (dirname(path) !== '/usr/share/applications' || !path.endsWith('.desktop')) continue;
    const facts = await lstat(file.from);
    if (!facts.isFile() || facts.size > MOST_BYTES) continue;
    const group = (await readFile(file.from, 'utf8'))
      .split(/^\[/m)
      .find((part) => part.startsWith('Desktop Entry]'));
    const value = (key: string): string =>
      new RegExp(`^${key} *=(.*)`, 'm').exec(group ?? '')?.[1]?.trim() ?? '';
    if (['NoDisplay', 'Hidden', 'Terminal'].some((key) => value(key) === 'true')) continue;
    const [name = '', ...args] = wordsOf(value('Exec'));
    const program = (isAbsolute(name) ? [name] : COMMAND_FOLDERS.map((folder) => `${folder}/${name}`)).find(
      exists,
    );
    const label = shorten(value('Name').replace(/\p{C}/gu, ''), 24);
    if (!name || !program || !label) continue;
    const picture = value('Icon');
    const icons = ICON_FOLDERS.flatMap((folder) =>
      ['.png', '.svg', '.xpm', ''].map((type) => `${folder}/${picture}${type}`),
    );
    buttons.push({
      id: BROWSERS[basename(program)] ?? `added-${basename(path, '.desktop').replace(/[^\w.-]/g, '_')}`,
      label,
      command: [program, ...args],
      icon: picture ? (isAbsolute(picture) ? [picture] : icons).find(exists) : undefined,
    });
  }
  return buttons.slice(0, MOST_BUTTONS);
}

/** The commands that a package has put in the tree, as they are typed. */
export function commandsOf({ files }: Tree, source: Source): string[] {
  return [...files]
    .filter(([path, file]) => file.source === source && COMMAND_FOLDERS.includes(dirname(path)))
    .map(([path]) => (dirname(path) === '/usr/games' ? path : basename(path)))
    .sort();
}
