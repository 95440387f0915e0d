import { randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { link, lstat } from '../../util/disk.ts';
import type { Area } from './records.ts';
import { sealing } from './sealed-files.ts';
import { copyEntry, Entry, withFile } from './tree.ts';

/** What was at a path before the session changed it. The first for each path is what Restore puts back. */
const Earlier = z.object({
  path: z.string(),
  /** Unset when nothing was there. */
  entry: Entry.optional(),
  /** Unset when they were not recorded. */
  attributes: z.array(z.string()).optional(),
  /** The name of its copy. */
  copy: z
    .string()
    .regex(/^[\w-]+$/)
    .optional(),
});
export type Earlier = z.infer<typeof Earlier>;

export const earlierList = (area: Area): string => join(area.records, 'earlier.jsonl');
export const earlierFolder = (area: Area): string => join(area.records, 'earlier');
export const copyPath = (area: Area, copy: string): Buffer => Buffer.from(join(earlierFolder(area), copy));

export function readEarlier(area: Area): Earlier[] {
  if (!existsSync(earlierList(area))) return [];
  return readFileSync(earlierList(area), 'utf8')
    .split('\n')
    .flatMap((line) => {
      try {
        return [Earlier.parse(JSON.parse(line))];
      } catch {
        // A line that a crash cut short. Its change was not made.
        return [];
      }
    });
}

export function firstOfEach(lines: Earlier[]): Map<string, Earlier> {
  return new Map(lines.toReversed().map((line) => [line.path, line]));
}

/** Call it before the change is made. */
export function noteEarlier(area: Area, lines: Earlier[]): void {
  const text = lines.map((line) => `\n${JSON.stringify(line)}`).join('');
  appendFileSync(earlierList(area), text, { mode: 0o600, flush: lines.some(({ copy }) => copy) });
}

export function newCopy(area: Area): string {
  mkdirSync(earlierFolder(area), { recursive: true, mode: 0o700 });
  return randomUUID();
}

/** Keeps a file or link that is about to lose its name. Where a second name for it will do, nothing is copied. */
export async function keepCopy(
  area: Area,
  from: Buffer,
  { kind }: Entry,
  secrets: SecretSet,
): Promise<string> {
  const copy = newCopy(area);
  const to = copyPath(area, copy);
  const recode = sealing(secrets);
  const plain = kind === 'link' || !(await withFile(from, (file, { size }) => recode(file, size)));
  const linked =
    plain &&
    (await lstat(from)).nlink === 1 &&
    (await link(from, to).then(
      () => true,
      () => false,
    ));
  if (linked) return copy;
  await copyEntry(from, to, kind, { recode, newMode: 0o600 });
  if (kind === 'file') await withFile(to, (file) => file.sync());
  return copy;
}
