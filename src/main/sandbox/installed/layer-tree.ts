import { dirname, join } from 'node:path';
import { link, lstat, mkdir, readdir, stat } from '../../util/disk.ts';
import { realPath } from '../../util/folders.ts';
import { type Candidate, layerRules } from './layer-rules.ts';

export interface Source {
  /** A folder that stands for /. Untrusted code may have filled it, so no link in it is followed. */
  root: string;
  origin: Candidate['origin'];
}

export interface Tree {
  folders: Set<string>;
  /** By their paths in the sandbox. */
  files: Map<string, { from: string; source: Source }>;
}

/** Merges the sources, as far as the rules allow. Of two with the same file, the first has its way. */
export async function mergeTrees(sources: Source[]): Promise<Tree> {
  const allows = layerRules();
  const tree: Tree = { folders: new Set(), files: new Map() };

  async function add(source: Source, from: string, place: string): Promise<void> {
    const entries = await readdir(from, { withFileTypes: true });
    const work = entries.map(async (entry) => {
      const isFolder = entry.isDirectory();
      // A device would be a whiteout, and hide one of the system's files.
      if (!isFolder && !entry.isFile() && !entry.isSymbolicLink()) return;
      const named = join(place, entry.name);
      const own = await lstat(named).catch(() => undefined);
      const target = own?.isSymbolicLink() ? await stat(named).catch(() => own) : own;
      const system = target && (target.isDirectory() ? 'folder' : 'file');
      // As /lib is, on a system that keeps everything in /usr.
      const path = isFolder && system === 'folder' && own?.isSymbolicLink() ? realPath(named) : named;
      if (tree.files.has(path) || !allows({ path, isFolder, system, origin: source.origin })) return;
      if (isFolder) {
        if (!system) tree.folders.add(path);
        await add(source, join(from, entry.name), path);
      } else if (!tree.folders.has(path)) tree.files.set(path, { from: join(from, entry.name), source });
    });
    await Promise.all(work);
  }

  for (const source of sources)
    if ((await lstat(source.root).catch(() => undefined))?.isDirectory()) await add(source, source.root, '/');
  return tree;
}

/** Lays the tree out in a folder. Its files are hard links, so this takes no room. */
export async function writeTree({ folders, files }: Tree, folder: string): Promise<void> {
  for (const path of new Set(['/', ...folders, ...files.keys().map((file) => dirname(file))]))
    await mkdir(join(folder, path), { recursive: true });
  await Promise.all(files.entries().map(([path, { from }]) => link(from, join(folder, path))));
}
