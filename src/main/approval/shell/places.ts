import { posix } from 'node:path';
import { ANY, type Place, type Surroundings } from '../paths.ts';
import { isHidden } from './call.ts';

/** Finds where a path leads. */
export function locate(text: string, cwd: string, surroundings: Surroundings): Place {
  const absolute = text.startsWith('/');
  if (isHidden(text) || (!absolute && !cwd)) return { path: text, realPath: text, exists: undefined };
  let path = '/';
  // The parent of a link is the parent of what it leads to.
  for (const name of (absolute ? text : `${cwd}/${text}`).split('/'))
    path = name === '..' ? posix.dirname(look(path, surroundings).realPath) : posix.join(path, name);
  return look(path, surroundings);
}

function look(path: string, { resolve }: Surroundings): Place {
  const wild = path.indexOf(ANY);
  const fixed = wild < 0 ? path : posix.dirname(`${path.slice(0, wild)}x`);
  const facts = resolve(fixed);
  const realPath = posix.join(facts?.realPath ?? fixed, path.slice(fixed.length));
  const exists = facts?.exists ? wild < 0 || undefined : facts?.exists;
  return { path, realPath, exists, isFolder: wild < 0 ? facts?.isFolder : undefined };
}
