import { constants } from 'node:fs';
import { dirname, join } from 'node:path';
import { chmod, open } from '../../util/disk.ts';
import { codeOf } from '../../util/errors.ts';
import { sleep } from '../../util/waiting.ts';
import { hasAttributeTools, readAttributes } from '../work/attributes.ts';
import { digestIn } from '../work/baseline.ts';
import type { Area } from '../work/records.ts';
import { CLOCK_TICK_MS, type Entry, entryAt, inFolder, listFolder, lookUpIn, pathOf } from '../work/tree.ts';
import { GONE, type Ledger, layerFolder, stampOf } from './ledger.ts';

/** One path at which the task sees something else than is in the folder. */
export interface Difference {
  path: string;
  real?: Entry;
  staged?: Entry;
  /** The real file was changed from outside after the task could have read it. */
  conflict: boolean;
}

export interface Comparison {
  /** A folder comes before what is in it. */
  differences: Difference[];
  /** The layer hides something newer, so the task would not see the folder as it is. */
  stale: boolean;
}

const O_PATH = 0o10000000;

/** All of a layer. A whiteout, the overlay's mark for a deletion, is of the kind `other`. */
async function readLayer(layer: string): Promise<Map<string, Entry>> {
  const entries = new Map<string, Entry>();
  const folders = ['.'];
  for (const folder of folders) {
    await inFolder(layer, folder, async (at) => {
      for (const [name, entry] of await listFolder(at)) {
        const needed = { folder: 0o500, file: 0o400, link: 0, other: 0 }[entry.kind];
        // What cannot be read could be neither shown nor applied.
        if ((entry.mode & needed) !== needed) {
          const handle = await open(at(name), O_PATH | constants.O_NOFOLLOW);
          await chmod(pathOf(handle), entry.mode | needed).finally(() => handle.close());
          Object.assign(entry, await entryAt(at(name)));
        }
        entries.set(join(folder, name), entry);
        if (entry.kind === 'folder') folders.push(join(folder, name));
      }
    }).catch((error: unknown) => {
      // A running program may have removed it since.
      if (folder === '.' || !['ENOENT', 'ENOTDIR'].includes(`${codeOf(error)}`)) throw error;
    });
  }
  return entries;
}

/** Compares a layer with its folder, at a cost that follows the layer's size, and brings the ledger up to date. */
export async function compare(area: Area, ledger: Ledger, mounted: boolean): Promise<Comparison> {
  const layer = layerFolder(area, ledger.layer);
  const entries = await readLayer(layer);
  if (entries.size > 0 && !hasAttributeTools()) throw new Error('getfattr is not installed');
  const folders = [...entries].flatMap(([path, { kind }]) => (kind === 'folder' ? [path] : []));
  const opaque = await readAttributes(layer, folders, '^user\\.overlay\\.opaque$');
  // Whatever is written from here on has another stamp than was just read.
  if (mounted && entries.size > 0) await sleep(CLOCK_TICK_MS);
  const lookUp = lookUpIn(area.root);
  const covers = new Set<string>();
  const paths = new Set(entries.keys());
  let stale = false;

  async function addHidden(folder: string, known: boolean): Promise<void> {
    const listing = await inFolder(area.root, folder, (at) => listFolder(at)).catch(() => []);
    for (const [name, { kind }] of listing) {
      const path = join(folder, name);
      // It came after the task had removed or made the folder, so the task never saw it.
      if (known && !entries.has(path) && !ledger.settled.has(path) && !ledger.waiting.has(path)) stale = true;
      else {
        paths.add(path);
        if (kind === 'folder') await addHidden(path, known || ledger.covers.has(path));
      }
    }
  }
  const isCovered = (path: string): boolean => path !== '.' && (covers.has(path) || isCovered(dirname(path)));
  for (const [path, { kind }] of entries) {
    if ((kind === 'folder' && !opaque.has(path)) || isCovered(dirname(path))) continue;
    const hides = (await lookUp(path))?.kind === 'folder';
    if (hides || kind === 'folder' || kind === 'other') covers.add(path);
    if (hides) await addHidden(path, ledger.covers.has(path));
  }
  // A file that was applied while the layer was mounted may leave no whiteout when the task deletes it.
  for (const [path, { staged }] of ledger.settled)
    if (staged === GONE || mounted || ledger.waiting.has(path)) paths.add(path);

  await Promise.all([...paths].map(lookUp));
  const differences: Difference[] = [];
  for (const path of [...paths].sort()) {
    const [real, staged] = [await lookUp(path), entries.get(path)].map((entry) =>
      entry?.kind === 'other' ? undefined : entry,
    );
    const last = ledger.settled.get(path);
    if (last?.staged === stampOf(staged)) stale ||= last.real !== stampOf(real);
    else if (await isSame(area.root, layer, path, real, staged))
      ledger.settled.set(path, { staged: stampOf(staged), real: stampOf(real) });
    else {
      // Adding to a folder moves both of its times, and changing its permissions only one.
      const counts = real?.kind !== 'folder' || (staged?.kind === 'folder' && real.touched !== real.modified);
      const newer = !!real && counts && real.touched > (ledger.waiting.get(path) ?? ledger.since);
      differences.push({ path, real, staged, conflict: newer && last?.real !== stampOf(real) });
    }
  }
  ledger.covers = covers;
  ledger.waiting = new Map(differences.map(({ path }) => [path, ledger.waiting.get(path) ?? ledger.since]));
  return { differences, stale };
}

async function isSame(
  root: string,
  layer: string,
  path: string,
  real?: Entry,
  staged?: Entry,
): Promise<boolean> {
  if (!real || !staged) return real === staged;
  if (real.kind !== staged.kind || real.size !== staged.size || real.mode !== staged.mode) return false;
  return real.kind === 'folder' || sameContent(root, layer, path, real);
}

async function sameContent(root: string, layer: string, path: string, { kind }: Entry): Promise<boolean> {
  const [real, staged] = await Promise.all(
    [root, layer].map((top) => digestIn(top, path, kind).catch(() => top)),
  );
  return real === staged;
}
