import { join } from 'node:path';
import { z } from 'zod';
import { type Area, readJson, writeJson } from '../work/records.ts';
import type { Entry } from '../work/tree.ts';

const mapOf = <T extends z.ZodType>(value: T) =>
  z.array(z.tuple([z.string(), value])).transform((pairs) => new Map(pairs as [string, z.output<T>][]));
const paths = z.array(z.string()).transform((list) => new Set(list));

/**
 * What is known about a layer besides its files. A mounted layer must not be changed from outside, so what has
 * been applied or discarded stays in it, and is noted here.
 */
const Ledger = z.object({
  version: z.literal(1),
  /** The number of the layer in use. */
  layer: z.int(),
  /** When the latest turn began. */
  since: z.number(),
  /** For each path with a change that waits, when the turn that made it began. */
  waiting: mapOf(z.number()),
  /** The stamps of both sides when a path was last settled. */
  settled: mapOf(z.object({ staged: z.string(), real: z.string() })),
  /** The look of each file that the task itself put in the folder. */
  own: mapOf(z.string()),
  /** Paths of the layer that hid all that is below them, when it was last read. */
  covers: paths,
  /** When the person had the desktop. In a `shared` visit the task's code was running too. */
  visits: z.array(z.object({ from: z.number(), to: z.number().optional(), shared: z.boolean().optional() })),
  /** What they saved then, and could not be applied at once. */
  saved: paths,
});
export type Ledger = z.output<typeof Ledger>;

const NAME = 'staged.json';
export const GONE = 'gone';
export const DISCARDED = 'discarded';

export function readLedger(area: Area): Ledger | undefined {
  return readJson(join(area.records, NAME), Ledger);
}

export function newLedger(): Ledger {
  const lists = { waiting: [], settled: [], own: [], covers: [], visits: [], saved: [] };
  return Ledger.parse({ version: 1, layer: 1, since: 0, ...lists });
}

export function writeLedger(area: Area, ledger: Ledger): void {
  const plain = Object.entries(ledger).map(([key, value]) => [
    key,
    typeof value === 'number' ? value : [...value],
  ]);
  writeJson(area.records, NAME, Object.fromEntries(plain));
}

export const layersFolder = (area: Area): string => join(area.records, 'staged');
/** The overlay's upper folder. */
export const layerFolder = (area: Area, layer: number): string =>
  join(layersFolder(area), `${layer}`, 'files');

/** The same for as long as nobody writes to a file, though it is moved. */
export function lookOf(entry: Entry | undefined): string {
  if (!entry) return GONE;
  return entry.kind === 'folder' ? `folder ${entry.mode}` : `${entry.size} ${entry.mode} ${entry.modified}`;
}

/** Unlike a look, no program can forge it. */
export function stampOf(entry: Entry | undefined): string {
  return entry && entry.kind !== 'folder' ? `${lookOf(entry)} ${entry.touched}` : lookOf(entry);
}
