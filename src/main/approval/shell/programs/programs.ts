import { posix } from 'node:path';
import { byName, words } from '../call.ts';
import { builtins } from './builtins.ts';
import { desktop } from './desktop.ts';
import { files } from './files.ts';
import { find } from './find.ts';
import { git } from './git.ts';
import { hints, packageTools } from './hints.ts';
import { network } from './network.ts';
import { reading } from './reading.ts';
import { SHELLS, wrappers } from './wrappers.ts';

/** Every program that is understood. Any other asks, unless the sandbox contains it. */
export const PROGRAMS = byName({
  ...builtins,
  ...desktop,
  ...files,
  ...hints,
  ...network,
  ...packageTools,
  ...reading,
  ...wrappers,
  find,
  git,
});

/** Programs and libraries that click and type, as they would be named in a script. */
export const DISPLAY_DRIVERS =
  /\b(xdotool|ydotool|xte|xvkbd|pyautogui|pynput|pyatspi|atspi|dogtail|xlib|xtest|robotjs|nut-js)\b/i;

const INTERPRETERS = words(
  `${SHELLS} python node nodejs deno bun ruby perl php lua Rscript java pwsh powershell fish eval source su`,
);
const ON_DESKTOP = byName(desktop);
const PACKAGE_TOOLS = byName(packageTools);
const IN_TERMINAL = /^(nano|n?vim?)$/;

export const withoutVersion = (name: string) =>
  name.replace(/(?<=^(python|pip|perl|ruby|php|lua))[\d.]+$/, '');
export const isInterpreter = (program: string) =>
  INTERPRETERS.includes(withoutVersion(posix.basename(program)));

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
  return PACKAGE_TOOLS.has(withoutVersion(name)) || IN_TERMINAL.test(name);
}
