import { posix } from 'node:path';
import { isInside } from '../../util/paths.ts';
import { ANY, type Place, type Surroundings } from '../paths.ts';
import { isHidden, type Leftover } from './call.ts';

/** Finds where paths lead, allowing for what earlier parts of the same command will have done. */
export class Places {
  readonly #surroundings: Surroundings;
  readonly #left = new Map<string, Leftover>();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  leave(text: string, cwd: string, what: Leftover): void {
    const { path, realPath } = this.locate(text, cwd);
    for (const key of what.type === 'link' ? [path, realPath] : [realPath]) this.#left.set(key, what);
  }

  locate(text: string, cwd: string): Place {
    const absolute = text.startsWith('/');
    if (isHidden(text) || (!absolute && !cwd)) return { path: text, realPath: text, exists: undefined };
    let names: string[] = [];
    for (const name of (absolute ? text : `${cwd}/${text}`).split('/')) {
      // The parent of a link is the parent of what it leads to.
      if (name === '..')
        names = this.#look(`/${names.join('/')}`)
          .realPath.split('/')
          .slice(1, -1);
      else if (name && name !== '.') names.push(name);
    }
    return this.#look(`/${names.join('/')}`);
  }

  #look(path: string): Place {
    const link = [...this.#left].findLast(([at, what]) => what.type === 'link' && isInside(path, at));
    const led = link?.[1].type === 'link' ? link[1].target + path.slice(link[0].length) : path;
    const wild = led.indexOf(ANY);
    const fixed = wild < 0 ? led : posix.dirname(`${led.slice(0, wild)}x`);
    const facts = fixed.startsWith('/') ? this.#surroundings.resolve(fixed) : undefined;
    const place: Place =
      wild < 0
        ? { realPath: led, exists: undefined, ...facts, path }
        : {
            path,
            realPath: posix.join(facts?.realPath ?? fixed, led.slice(fixed.length)),
            exists: facts?.exists === false ? false : undefined,
          };
    for (const [at, what] of this.#left) {
      if (what.type === 'moved' && (isInside(place.realPath, at) || (wild >= 0 && isInside(at, fixed)))) {
        return { ...place, exists: place.exists || undefined, madeByTask: false };
      }
    }
    return this.#left.get(place.realPath)?.type === 'folder' ? { ...place, isFolder: true } : place;
  }
}
