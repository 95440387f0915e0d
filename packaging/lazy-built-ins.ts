import type { Plugin } from 'vite';

const IMPORT = /^import (?:([\w$]+),? )?(?:(\{[^}]*\}) )?from ("node:[a-z_/]+"|"electron");$/gm;

function asRequire(
  _line: string,
  whole: string | undefined,
  names: string | undefined,
  name: string,
): string {
  const exported =
    name === '"electron"'
      ? `process.getBuiltinModule("node:module").createRequire(import.meta.url)(${name})`
      : `process.getBuiltinModule(${name})`;
  return [whole, names?.replaceAll(' as ', ': ')]
    .flatMap((target) => (target ? `var ${target} = ${exported};` : []))
    .join(' ');
}

/**
 * Importing a module of Node's or Electron's reads all its exports, which loads the parts that it would load only on
 * use. Requiring it reads just those that are named.
 */
export function lazyBuiltIns(): Plugin {
  return { name: 'lazy-built-ins', renderChunk: (code) => code.replace(IMPORT, asRequire) };
}
