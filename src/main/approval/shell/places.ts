import { posix } from 'node:path';
import { ANY, type Place, type Surroundings, takesIn } from '../paths.ts';
import { isHidden } from './call.ts';

/** Finds where paths lead, allowing for what the same command has moved there. */
export class Places {
  readonly #surroundings: Surroundings;
  readonly #arrived: string[] = [];

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  arrive(text: string, cwd: string): void {
    this.#arrived.push(this.locate(text, cwd).realPath);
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
    const wild = path.indexOf(ANY);
    const fixed = wild < 0 ? path : posix.dirname(`${path.slice(0, wild)}x`);
    const facts = this.#surroundings.resolve(fixed);
    const realPath = posix.join(facts?.realPath ?? fixed, path.slice(fixed.length));
    const mayHaveCome = this.#arrived.some(
      (at) => takesIn(at, realPath, true) || takesIn(realPath, at, true),
    );
    const exists = facts?.exists ? wild < 0 || undefined : mayHaveCome ? undefined : facts?.exists;
    return {
      path,
      realPath,
      exists,
      isFolder: wild < 0 && exists !== undefined ? facts?.isFolder : undefined,
    };
  }
}
