import { constants } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { mkdir, mkdtemp, open, rename } from '../../util/disk.ts';
import { childEnvironment } from '../../util/environment.ts';
import { codeOf } from '../../util/errors.ts';
import type { Paths } from '../../util/paths.ts';
import { runProgram } from '../../util/run-program.ts';
import { giveAttributes } from './attributes.ts';
import { withNote } from './originals.ts';
import { below, type Entry, entryAt, pathOf } from './tree.ts';

/** Gives a new file or folder the owner, ACL and attributes of the one that it stands for, and that entry's mode. */
export async function giveRights(
  path: Buffer,
  { kind, mode, owner }: Pick<Entry, 'kind' | 'mode' | 'owner'>,
  attributes: string[] = [],
  inherited = false,
): Promise<void> {
  if (kind === 'link') return;
  const handle = await open(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    // Only root can give a file away, and some file systems have neither owners nor modes.
    if (owner) await handle.chown(...owner).catch(() => {});
    await giveAttributes(pathOf(handle), attributes, inherited);
    const now = (await handle.stat()).mode;
    if ((now & 0o777) !== mode) await handle.chmod((now & 0o7000) | mode);
  } finally {
    await handle.close();
  }
}

/** A folder among the person's own for what would otherwise be lost. It is made when first needed. */
export class SetAside {
  folder: string | undefined;
  readonly #start: string;

  constructor(paths: Paths, root: string) {
    this.#start = join(paths.work, `set-aside-from-${basename(root).slice(0, 40)}-`);
  }

  /** A free name in it for a raw path. */
  async placeFor(path: string): Promise<Buffer> {
    await mkdir(dirname(this.#start), { recursive: true });
    this.folder ??= await mkdtemp(this.#start);
    let free = '.';
    for (const [index, name] of path.split('/').entries()) {
      const isLast = index === path.split('/').length - 1;
      for (let attempt = 1; ; attempt++) {
        const next = join(free, attempt === 1 ? name : withNote(name, `${attempt}`));
        const there = await entryAt(below(this.folder, next));
        if (there && (isLast || there.kind !== 'folder')) continue;
        if (!there && !isLast) await mkdir(below(this.folder, next));
        free = next;
        break;
      }
    }
    return below(this.folder, free);
  }

  async move(from: Buffer, path: string): Promise<void> {
    const to = await this.placeFor(path);
    try {
      await rename(from, to);
    } catch (error) {
      if (codeOf(error) !== 'EXDEV') throw error;
      // Between file systems, mv copies links as links and removes the source only once the copy is whole.
      await runProgram('mv', ['-T', '--', `${from}`, `${to}`], {
        env: childEnvironment(),
        extendEnv: false,
        timeout: 3_600_000,
      });
    }
  }
}
