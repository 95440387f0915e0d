import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { mkdir, rm } from '../../util/disk.ts';
import { digestIn } from '../work/baseline.ts';
import type { SetAside } from '../work/placing.ts';
import type { Area } from '../work/records.ts';
import { copyEntry, digestOf, entryAt, inFolder } from '../work/tree.ts';
import type { Difference } from './compare.ts';
import type { Ledger } from './ledger.ts';
import { isFile } from './sorting.ts';

// What the person saves lies in the task's layer until it is applied, and the task can write over it there.

const savesFolder = (area: Area): string => join(area.records, 'saves');
const copyOf = (area: Area, path: string): Buffer =>
  Buffer.from(join(savesFolder(area), createHash('sha256').update(path).digest('hex')));

/** The files that were last written while the person had the desktop, and whether they had it `alone`. */
export function savedByPerson(
  ledger: Ledger,
  differences: Difference[],
  stillOpen: boolean,
): Map<string, Difference & { alone: boolean }> {
  const saves = new Map<string, Difference & { alone: boolean }>();
  for (const difference of differences) {
    const { path, staged } = difference;
    if (!isFile(staged)) continue;
    const time = staged.touched;
    const visits = ledger.visits.filter(({ from, to = time }) => time >= from && time <= to);
    if (visits.length === 0) continue;
    ledger.saved.add(path);
    saves.set(path, { ...difference, alone: visits.some(({ shared }) => !shared) });
  }
  ledger.visits = ledger.visits.filter(({ to }) => stillOpen && to === undefined);
  return saves;
}

/** Copies those of the new saves that have not been applied. */
export async function keepSaves(area: Area, ledger: Ledger, layer: string, saves: Iterable<Difference>) {
  for (const { path, staged } of saves) {
    const copy = copyOf(area, path);
    await rm(copy, { force: true });
    if (!staged || !ledger.waiting.has(path)) continue;
    await mkdir(savesFolder(area), { recursive: true, mode: 0o700 });
    await inFolder(layer, dirname(path), (at) => copyEntry(at(basename(path)), copy, staged.kind));
  }
}

/** Of the saves that no longer wait, sets aside each that is not what the folder now has. */
export async function releaseSaves(area: Area, ledger: Ledger, aside: SetAside): Promise<void> {
  for (const path of [...ledger.saved].filter((each) => !ledger.waiting.has(each))) {
    const copy = copyOf(area, path);
    const kind = (await entryAt(copy))?.kind;
    if (kind && (await digestOf(copy, kind)) !== (await digestIn(area.root, path, kind).catch(() => '')))
      await aside.move(copy, path);
    await rm(copy, { force: true });
    ledger.saved.delete(path);
  }
}
