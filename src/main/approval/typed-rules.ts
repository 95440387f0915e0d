import type { RuleMatch } from '../../shared/actions/rules.ts';
import { Failure } from '../../shared/problem.ts';
import { parseChord } from '../screen/x11/key-names.ts';
import { checkedPath } from './ruled-paths.ts';
import { parseCommandPattern } from './shell/command-rules.ts';
import { siteOf } from './sites.ts';

/** A rule that the person typed must be able to match something. */
export function checkedMatch(match: RuleMatch): RuleMatch {
  if (match.type === 'command') return { ...match, pattern: parseCommandPattern(match.pattern) };
  if (match.type === 'path') return { ...match, path: checkedPath(match.path) };
  if (match.type === 'keys') return { ...match, chord: chordNamed(match.chord) };
  if (!('site' in match) || !match.site) return match;
  const site = siteOf(match.site.includes('://') ? match.site : `http://${match.site.replace(/^\*\./, '')}`);
  if (!site) throw new Failure(`“${match.site}” is not a site.`, 'Give one such as example.com.');
  return { ...match, site };
}

/** Names the keys as an action's effect does, in lower case: “Del+Control” is ctrl+delete. */
function chordNamed(given: string): string {
  const noSuchKey = (key: string): Failure =>
    new Failure(`There is no key named “${key}”.`, 'Give keys such as ctrl+s, Enter or Page Down.');
  return parseChord(given.toLowerCase(), noSuchKey).join('+').toLowerCase();
}
