import { dirname, join } from 'node:path';
import { chmod, link, mkdir, readdir, stat } from '../../util/disk.ts';
import { childEnvironment } from '../../util/environment.ts';
import { removeTree } from '../../util/folders.ts';
import { runProgram } from '../../util/run-program.ts';
import type { Area } from '../work/records.ts';
import { below, lookUpIn } from '../work/tree.ts';
import type { Difference } from './compare.ts';
import { type Ledger, layerFolder, layersFolder, writeLedger } from './ledger.ts';
import { foldersAbove, isFile } from './sorting.ts';

/** Fewer than the names that one file may have. */
const NAMES_A_WHITEOUT = 30_000;

const run = (program: string, ...args: string[]) =>
  runProgram(program, args, { env: childEnvironment(), extendEnv: false, timeout: 600_000 });

export async function makeLayer(area: Area, number: number): Promise<string> {
  const layer = layerFolder(area, number);
  await mkdir(layer, { recursive: true, mode: 0o700 });
  await mkdir(join(dirname(layer), 'work'), { recursive: true });
  await chmod(layer, ((await stat(area.root)).mode & 0o777) | 0o700);
  return layer;
}

/**
 * Replaces a layer that is not mounted with one that has only the changes that still wait. The ledger names the
 * layer in use, so writing it is the one step that switches.
 */
export async function renewLayer(area: Area, ledger: Ledger, waiting: Difference[]): Promise<void> {
  const old = layerFolder(area, ledger.layer);
  await removeOthers(area, ledger.layer);
  const layer = await makeLayer(area, ledger.layer + 1);
  const lookUp = lookUpIn(area.root);
  const modes = new Map<string, number>();
  const covers = new Set<string>();
  let whiteouts = 0;
  for (const { path, staged } of waiting.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    if (foldersAbove(path).some((folder) => covers.has(folder))) continue;
    for (const folder of foldersAbove(path).filter((folder) => !modes.has(folder))) {
      await mkdir(below(layer, folder));
      const real = await lookUp(folder);
      modes.set(folder, real?.kind === 'folder' ? real.mode : 0o755);
    }
    if (staged?.kind === 'folder') {
      await mkdir(below(layer, path));
      modes.set(path, staged.mode);
      continue;
    }
    covers.add(path);
    const whiteout = join(dirname(layer), `whiteout-${Math.floor(whiteouts / NAMES_A_WHITEOUT)}`);
    if (!staged && whiteouts++ % NAMES_A_WHITEOUT === 0) await run('mknod', whiteout, 'c', '0', '0');
    await link(isFile(staged) ? below(old, path) : whiteout, below(layer, path));
  }
  for (const [folder, mode] of [...modes].reverse()) await chmod(below(layer, folder), mode);
  // What was applied must be on the disk before its staged copy goes.
  await run('sync', '-f', area.root, layer);
  Object.assign(ledger, { layer: ledger.layer + 1, settled: new Map(), covers });
  writeLedger(area, ledger);
  await removeOthers(area, ledger.layer);
}

async function removeOthers(area: Area, layer: number): Promise<void> {
  for (const name of await readdir(layersFolder(area)))
    if (name !== `${layer}`) await removeTree(join(layersFolder(area), name));
}
