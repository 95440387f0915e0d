import { join } from 'node:path';
import { counted } from '../../shared/text.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { Layer } from '../files/staging/stage.ts';
import { lstat, opendir } from '../util/disk.ts';

/** A task that has written more than this is building something, and a list would not help it. */
const MOST_ENTRIES = 300;
const MOST_NAMED = 8;
/** Locks, backups and unfinished downloads. */
const PASSING = /^[.~#]|(~|\.(tmp|part|crdownload))$/;

interface File {
  size: number;
  modified: number;
  stamp: string;
}

/** Each staged file's size and time, or null for one that was removed. */
type Listing = Map<string, File | null>;

async function listed(layer: string): Promise<Listing | undefined> {
  const files: Listing = new Map();
  const folders = [''];
  for (const folder of folders) {
    for await (const { name } of await opendir(join(layer, folder))) {
      if (files.size + folders.length > MOST_ENTRIES) return undefined;
      if (PASSING.test(name)) continue;
      const path = join(folder, name);
      const info = await lstat(join(layer, path));
      if (info.isDirectory()) folders.push(path);
      else if (info.isFile())
        files.set(path, { size: info.size, modified: info.mtimeMs, stamp: `${info.size} ${info.ctimeMs}` });
      // That is how an overlay marks a removal.
      else if (info.isCharacterDevice()) files.set(path, null);
    }
  }
  return files;
}

/** An overlay copies a file, with its time, as soon as a program opens it with the right to write. */
async function isMereCopy({ root }: Layer, path: string, { size, modified }: File): Promise<boolean> {
  const real = await lstat(join(root, path)).catch(() => undefined);
  return real?.size === size && real.mtimeMs === modified;
}

function sentence(heading: string, names: string[]): string[] {
  const more = names.length > MOST_NAMED ? `, and ${names.length - MOST_NAMED} more` : '';
  return names.length > 0 ? [`${heading}: ${names.slice(0, MOST_NAMED).join(', ')}${more}.`] : [];
}

async function changes(layer: Layer, folder: string, before: Listing, now: Listing): Promise<string[]> {
  const paths = [...new Set([...before.keys(), ...now.keys()])].sort();
  const saved: string[] = [];
  for (const path of paths) {
    const file = now.get(path);
    if (!file || file.stamp === before.get(path)?.stamp) continue;
    if (!before.has(path) && (await isMereCopy(layer, path, file))) continue;
    saved.push(`${JSON.stringify(path)} (${counted(file.size, 'byte')})`);
  }
  const gone = paths.filter((path) => !now.get(path) && before.get(path) !== null);
  return [
    ...sentence(`Written in ${folder}`, saved),
    ...sentence(
      `Gone from ${folder}`,
      gone.map((path) => JSON.stringify(path)),
    ),
  ];
}

/** Tells what programs have saved in the staged work folders, which Claude would otherwise take a turn to look up. */
export class FileNews {
  readonly #desktop: Desktop;
  readonly #last = new Map<string, Listing | undefined>();

  constructor(desktop: Desktop) {
    this.#desktop = desktop;
  }

  /** What has happened since the last call, if anything has. */
  async take(): Promise<string> {
    const layers = this.#desktop.stage?.workLayers() ?? [];
    const news = layers.map(async (layer, index) => {
      const before = this.#last.get(layer.root);
      const now = await listed(layer.upper).catch(() => undefined);
      this.#last.set(layer.root, now);
      const folder = index === 0 ? 'the work folder' : JSON.stringify(layer.root);
      return before && now ? changes(layer, folder, before, now) : [];
    });
    return (await Promise.all(news)).flat().join(' ');
  }
}
