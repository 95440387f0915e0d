import { posix } from 'node:path';
import type { Reach } from '../desktop/desktop.ts';
import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import type { Entry } from '../sandbox/mounts.ts';
import { isSystemPath } from '../sandbox/system-folders.ts';
import { isInside } from '../util/paths.ts';
import { fixedPart, standing } from './ruled-paths.ts';

const depthOf = (path: string): number => path.split('/').filter(Boolean).length;

/** Drops what lies in another of the entries. */
export function outermost<Each extends Entry>(entries: readonly Each[]): Each[] {
  const kept: Each[] = [];
  for (const entry of entries.toSorted((a, b) => a.path.length - b.path.length))
    if (!kept.some(({ path }) => isInside(entry.path, path))) kept.push(entry);
  return kept;
}

/** The files and folders in a sandbox that rules' absolute paths name. */
export async function blockedEntries(
  patterns: readonly string[],
  { workFolder, home, earlierFolders = [] }: Reach,
  programs: Programs,
  signal: AbortSignal,
): Promise<Entry[]> {
  const found: Entry[] = [];
  const folders = [workFolder, ...earlierFolders.map(({ path }) => path)];
  for (const pattern of new Set(patterns)) {
    const above = posix.dirname(fixedPart(pattern)[0]);
    const roots = [...folders, home, ...(isSystemPath(above) ? [above] : [])];
    // A rule on all of the work folder, added while a task runs, hides all of it.
    for (const path of folders)
      if (standing(path, pattern) === 'inside') found.push({ path, isFolder: true });
    for (const root of roots.filter((each) => standing(each, pattern) === 'holds')) {
      const depth = pattern.includes('**') ? 4096 : depthOf(pattern) - depthOf(root);
      const list = String.raw`find "$1" -maxdepth "$2" ! -type l -printf '%y%p\0'`;
      const { stdout } = await runScript(programs, list, [root, String(depth)], { signal });
      for (const line of stdout.toString().split('\0')) {
        const path = line.slice(1);
        if (standing(path, pattern) === 'inside') found.push({ path, isFolder: line.startsWith('d') });
      }
    }
  }
  return outermost(found);
}
