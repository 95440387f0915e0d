import { homedir } from 'node:os';
import { isAbsolute, join, resolve } from 'node:path';

export interface Paths {
  /** The database, pictures, locks, private desktops' homes, skills and the secrets file. */
  data: string;
  /** Holds the work folders that tasks get by default. */
  work: string;
}

export function findPaths(env: NodeJS.ProcessEnv = process.env): Paths {
  if (env.DESKHAND_HOME) {
    const data = resolve(env.DESKHAND_HOME);
    return { data, work: join(data, 'work') };
  }
  const home = env.HOME || homedir();
  const xdg = env.XDG_DATA_HOME;
  const shared = xdg && isAbsolute(xdg) ? xdg : join(home, '.local', 'share');
  return { data: join(shared, 'deskhand'), work: join(home, 'Deskhand') };
}

/** True for the folder itself too. Both paths are absolute and normal. */
export function isInside(path: string, folder: string): boolean {
  return folder !== '' && `${path}/`.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}
