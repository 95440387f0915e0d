import { homedir, userInfo } from 'node:os';
import { posix } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { lookOf } from '../files/names.ts';
import { ANY } from './paths.ts';

const WILDCARD = /[*?]|\[.+\]|\{.*,.*\}/;
const HOME = /^(~|\$HOME|\$\{HOME\})(?=\/|$)/;

const namesIn = (path: string): string[] => path.toLowerCase().split('/').map(lookOf).filter(Boolean);

/** A path as people copy one from a terminal, a file manager or a browser, starting with / or ~ if it is a full one. */
function plainPath(given: string): string {
  const unquoted = given
    .trim()
    .replace(/^["“„‘'`](.*)["”“’'`]$/s, '$1')
    .replace(/(?<=^|\/)(["'])(.*?)\1(?=\/|$)/g, '$2')
    .replace(/\\([ '"()&])/g, '$1');
  const address = /^file:(?:\/\/(?:localhost)?)?(\/(?!\/).*|~.*)/is.exec(unquoted)?.[1];
  const path = address?.replace(/(%[\da-f]{2})+/gi, decoded) ?? unquoted;
  return path.replace(HOME, '~').replace(/^~([^/]+)/, (whole, user) => (isMe(user) ? '~' : whole));
}

const decoded = (escapes: string): string => Buffer.from(escapes.replaceAll('%', ''), 'hex').toString();

function isMe(user: string): boolean {
  try {
    return user === userInfo().username;
  } catch {
    // A container's user may have no name.
    return false;
  }
}

/** The path of a new rule, which must be able to match something. */
export function checkedPath(given: string): string {
  const path = plainPath(given);
  const refuse = (why: string, fix: string) => new Failure(`“${given}” ${why}.`, fix);
  const variable = /\$\{?[A-Za-z_]\w*\}?(?=\/|$)/.exec(path)?.[0];
  if (variable && (path.startsWith(variable) || path.includes(`/${variable}`)))
    throw refuse(`holds ${variable}, which a rule cannot look up`, 'Write that part out, or use * for it.');
  if (path.includes('\\')) throw refuse('holds a backslash', 'Put / between the folders.');
  if (!/^(\/|~\/|~$)/.test(path)) {
    const rest = path.replace(/^(\.\.?\/|~)+/, '');
    const example = /^[\w+.-]+:/.test(path)
      ? ''
      : `, as in ~/${rest}, or ~/**/${rest} for any folder in your home`;
    throw refuse('is not a full path on this computer', `Start it with / or ~/${example}.`);
  }
  if (/\{[^}]*\/[^}]*\}/.test(path)) throw refuse('has a / between braces', 'Add one rule for each path.');
  if (/[,;] *~\/|[,;] +\/| ~\//.test(path)) throw refuse('holds several paths', 'Add one rule for each.');
  return path.replace(/(?<=.)\/+$/, '');
}

/** The absolute form of a rule's path. */
export function inHome(rulePath: string, home = homedir()): string {
  return posix.normalize(plainPath(rulePath).replace(/^~(?=\/|$)/, () => home));
}

/** Splits a rule's absolute path before its first name with a wildcard. */
export function fixedPart(pattern: string): [fixed: string, rest: string] {
  const names = pattern.split('/');
  const first = names.findIndex((name) => WILDCARD.test(name));
  return first < 0 ? [pattern, ''] : [names.slice(0, first).join('/') || '/', names.slice(first).join('/')];
}

/** Whether one name could fit both a rule's pattern and a command's. A name such as “[old]” also stands for itself. */
function mayBe(pattern: string, name: string): boolean {
  if (pattern === name) return true;
  // The letter in front makes a wildcard stand for a leading dot too.
  if (!name.includes(ANY)) return WILDCARD.test(pattern) && posix.matchesGlob(`x${name}`, `x${pattern}`);
  const [ours, theirs] = [pattern.split(new RegExp(WILDCARD, 'g')), name.split(/[\uFDD0-\uFDEF]/)];
  const agree = (a = '', b = '', side: 'startsWith' | 'endsWith'): boolean =>
    a[side](b) || (ours.length > 1 && b[side](a));
  return agree(ours[0], theirs[0], 'startsWith') && agree(ours.at(-1), theirs.at(-1), 'endsWith');
}

/**
 * Whether a path is or lies in what a rule's absolute path names, or else is a folder that may hold it. `**` stands for
 * any folders. Names that read the same match, whatever their capitals.
 */
export function standing(path: string, pattern: string): 'inside' | 'holds' | undefined {
  // Everything in a folder is as good as the folder.
  const wanted = namesIn(pattern.replace(/\/\*\/?$/, ''));
  const withSkips = (places: number[]): number[] => {
    const all = new Set(places);
    for (const at of all) if (wanted[at] === '**') all.add(at + 1);
    return [...all];
  };
  let places = withSkips([0]);
  for (const name of namesIn(path)) {
    // Two wildcards in a row stand for any run of folders.
    if (places.length > 0 && name.includes(ANY + ANY)) places = [wanted.length];
    if (places.includes(wanted.length)) break;
    places = withSkips(
      places.flatMap((at) => (wanted[at] === '**' ? at : mayBe(wanted[at] ?? '', name) ? at + 1 : [])),
    );
  }
  if (places.length === 0 || !path.startsWith('/')) return undefined;
  return places.includes(wanted.length) ? 'inside' : 'holds';
}
