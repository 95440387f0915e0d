import { posix } from 'node:path';
import { byName, words } from '../call.ts';
import { archives } from './archives.ts';
import { builtins } from './builtins.ts';
import { desktop } from './desktop.ts';
import { development, INTERPRETERS } from './development.ts';
import { documents } from './documents.ts';
import { files } from './files.ts';
import { find } from './find.ts';
import { git } from './git.ts';
import { network } from './network.ts';
import { reading } from './reading.ts';
import { system } from './system.ts';
import { textScripts } from './text-scripts.ts';
import { SHELLS, wrappers } from './wrappers.ts';

/** Every program that is understood. Any other asks, unless the sandbox contains it. */
export const PROGRAMS = byName({
  ...archives,
  ...builtins,
  ...desktop,
  ...development,
  ...documents,
  ...files,
  ...network,
  ...reading,
  ...system,
  ...textScripts,
  ...wrappers,
  find,
  git,
});

/** Programs and libraries that click and type, as they would be named in a script. */
export const DISPLAY_DRIVERS =
  /\b(xdotool|ydotool|xte|xvkbd|pyautogui|pynput|pyatspi|atspi|dogtail|xlib|xtest|robotjs|nut-js)\b/i;

const ON_DESKTOP = byName(desktop);
const DEVELOPMENT = byName(development);
const IN_TERMINAL = /^(nano|n?vim?)$/;

/** Each of these takes a program's name and its arguments. */
export function needsDesktop([name = '', ...args]: string[]): boolean {
  const hasNoWindow = IN_TERMINAL.test(name) || args.some((arg) => /^--?(headless|convert-to)/.test(arg));
  return ON_DESKTOP.has(name) && !hasNoWindow;
}

export function fetches([name, verb]: string[]): boolean {
  return name === 'curl' || name === 'wget' || (name === 'git' && verb === 'clone');
}

export function loadsCode(tokens: string[]): boolean {
  const [name = ''] = tokens;
  if (name === 'git') return !fetches(tokens);
  return DEVELOPMENT.has(name.replace(/[\d.]+$/, '')) || DEVELOPMENT.has(name) || IN_TERMINAL.test(name);
}

export function isInterpreter(program: string): boolean {
  const name = posix.basename(program).replace(/[\d.]+$/, '');
  return words(`${INTERPRETERS} ${SHELLS} python eval source su`).includes(name);
}
