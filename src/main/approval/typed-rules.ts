import { Failure } from '../../shared/problem.ts';
import type { RuleMatch } from '../../shared/rules.ts';
import { KEYSYM_NAMES, keysymNamed, keysymOf, nameOf } from '../desktop/x11/keysyms.ts';
import { parseCommandPattern } from './shell/command-rules.ts';
import { siteOf } from './sites.ts';

const MODIFIERS = ['ctrl', 'alt', 'shift', 'super'];
/** What keyboards and menus call the keys that X names otherwise. */
const KEY_CAPS = new Map([
  ['control', 'ctrl'],
  ['win', 'super'],
  ['meta', 'super'],
  ['enter', 'return'],
  ['esc', 'escape'],
  ['del', 'delete'],
]);

/** A rule that the person typed must be able to match something. */
export function checkedMatch(match: RuleMatch): RuleMatch {
  if (match.type === 'command') return { ...match, pattern: parseCommandPattern(match.pattern) };
  if (match.type === 'path' && !/^(\/|~\/|~$)/.test(match.path)) {
    throw new Failure(`“${match.path}” is not a full path.`, 'Start it with / or ~/.');
  }
  if (match.type === 'keys') return { ...match, chord: chordNamed(match.chord) };
  if (!('site' in match) || !match.site) return match;
  const site = siteOf(match.site.includes('://') ? match.site : `http://${match.site.replace(/^\*\./, '')}`);
  if (!site) throw new Failure(`“${match.site}” is not a site.`, 'Give one such as example.com.');
  return { ...match, site };
}

/** Names the keys as an action's effect does, in lower case: “Del+Control” is ctrl+delete. */
function chordNamed(given: string): string {
  const keys = given
    .replace(/(^|\+)\s*\+$/, '$1plus')
    .split('+')
    .map(keyNamed);
  const others = keys.filter((key) => !MODIFIERS.includes(key));
  return [...MODIFIERS.filter((modifier) => keys.includes(modifier)), ...others].join('+');
}

function keyNamed(given: string): string {
  const written = given.trim().toLowerCase();
  const wanted = (KEY_CAPS.get(written) ?? written).replace(/[\s_]/g, '');
  if (MODIFIERS.includes(wanted)) return wanted;
  const name = KEYSYM_NAMES.find((known) => known.toLowerCase().replaceAll('_', '') === wanted);
  const keysym = [...written].length === 1 ? keysymOf(written) : keysymNamed(name ?? '');
  if (keysym === undefined) {
    throw new Failure(
      `There is no key named “${given.trim()}”.`,
      'Give keys such as ctrl+s, Enter or Page Down.',
    );
  }
  return nameOf(keysym).toLowerCase();
}
