import { readFileSync } from 'node:fs';

export interface Mount {
  point: string;
  /** The part of its file system that it shows. */
  root: string;
  source: string;
  writable: boolean;
}

const unescaped = (path: string): string =>
  path.replace(/\\([0-7]{3})/g, (_, code) => String.fromCharCode(Number.parseInt(code, 8)));

/** A process's mounts, but for those that another has been put over. */
export function mountsIn(processFolder: string): Mount[] {
  const lines = readFileSync(`${processFolder}/mountinfo`, 'utf8').split('\n').filter(Boolean);
  const all = lines.map((line) => {
    const [id = '', parent = '', , root = '', point = '', options = ''] = line.split(' ');
    const source = line.split(' - ')[1]?.split(' ')[1] ?? '';
    return { id, parent, root, point: unescaped(point), source, writable: options.startsWith('rw') };
  });
  const byId = new Map(all.map((mount) => [mount.id, mount]));
  const onTop = all.filter(({ id, parent, point }) => id !== parent && byId.get(parent)?.point === point);
  const coveredBy = new Map(onTop.map(({ id, parent }) => [parent, id]));
  function isReached(id: string, from?: string): boolean {
    const mount = byId.get(id);
    if (!mount || id === from) return true;
    return (coveredBy.get(id) ?? from) === from && isReached(mount.parent, id);
  }
  return all.filter(({ id }) => isReached(id));
}
