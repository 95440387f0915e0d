import type { Area } from '../work/records.ts';
import { readHead } from '../work/tree.ts';
import type { Difference } from './compare.ts';

const LONGEST_LOG = 2 ** 22;
/** Git writes these anew as it works. Even `git status` does the index. */
const SCRATCH = /^(index|COMMIT_EDITMSG)$/;
/** A log's line for a new commit, a new branch or a change of branch. Amending and resetting read otherwise. */
const ADDS = /^\S+ (\S+) [^\t]*\t(commit( \((initial|merge)\))?: |checkout: moving |branch: Created )/;

/** Whether a new file moves a tag that Git had packed. Tags have no log to say so. */
export async function movesTag(area: Area, path: string): Promise<boolean> {
  const [, top, tag] = /^((?:.*\/)?\.git)\/(refs\/tags\/.+)$/s.exec(path) ?? [];
  const packed = tag && (await readHead(area.root, `${top}/packed-refs`, LONGEST_LOG).catch(() => ''));
  return !!packed && packed.toString('latin1').includes(` ${tag}\n`);
}

/** Whether changes to a repository's records only add to its history, by the account of its own logs. */
export async function onlyAdds(
  area: Area,
  layer: string,
  top: string,
  changes: Difference[],
): Promise<boolean> {
  const read = (root: string, name: string): Promise<string> =>
    readHead(root, `${top}/${name}`, LONGEST_LOG).then((bytes) => bytes.toString('latin1'));

  async function adds({ path, staged, conflict }: Difference): Promise<boolean> {
    const name = path.slice(top.length + 1);
    if (conflict || staged?.kind !== 'file') return false;
    if (SCRATCH.test(name)) return true;
    const ref = name.replace(/^logs\//, '');
    if (!/^(HEAD$|refs\/heads\/)/.test(ref)) return false;
    const [before, after] = await Promise.all([read(area.root, `logs/${ref}`), read(layer, `logs/${ref}`)]);
    const added = after.slice(before.length).trimEnd().split('\n');
    if (!after.startsWith(before) || !added.every((line) => ADDS.test(line))) return false;
    const last = ADDS.exec(added.at(-1) ?? '')?.[1];
    return (
      name !== ref ||
      new RegExp(`^(${ref === 'HEAD' ? 'ref: refs/heads/.*|' : ''}${last?.replace(/\W/g, '')})\n$`).test(
        await read(layer, ref),
      )
    );
  }
  return (await Promise.all(changes.map((change) => adds(change).catch(() => false)))).every(Boolean);
}
