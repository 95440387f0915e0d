import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { Area } from '../work/records.ts';
import { readable, readHead } from '../work/tree.ts';
import type { Difference } from './compare.ts';

const LONGEST_LOG = 2 ** 22;
const LARGEST_FILE = 2 ** 28;
/** Lists what the index holds and the last commit does not. It starts no other program and fetches nothing. */
const UNCOMMITTED = `--git-dir=.git -c core.fsmonitor=false -c protocol.allow=never --no-optional-locks
  diff --cached --raw -z --no-abbrev --no-renames --ignore-submodules --diff-filter=AMT`.split(/\s+/);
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

/** Whether a new index drops content that is in neither the last commit nor the person's file. In doubt, it does. */
export async function dropsIndexed(area: Area, layer: string, top: string): Promise<boolean> {
  try {
    const { stdout } = await promisify(execFile)('git', UNCOMMITTED, {
      cwd: join(area.root, readable(dirname(top))),
      env: { PATH: process.env.PATH },
      encoding: 'latin1',
      maxBuffer: LARGEST_FILE,
      timeout: 30_000,
    });
    if (!stdout) return false;
    const index = await readHead(layer, `${top}/index`, LARGEST_FILE);
    for (const [, id = '', path = ''] of stdout.matchAll(/ (\w+) [AMT]\0([^\0]+)\0/g)) {
      if (index.includes(id, 0, 'hex')) continue;
      const file = await readHead(area.root, join(dirname(top), path), LARGEST_FILE);
      const hash = createHash(id.length === 40 ? 'sha1' : 'sha256').update(`blob ${file.length}\0`);
      if (hash.update(file).digest('hex') !== id) return true;
    }
    return false;
  } catch {
    return true;
  }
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
