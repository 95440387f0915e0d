import { randomUUID } from 'node:crypto';
import { Failure } from '../../shared/problem.ts';
import { Rule, type RuleMatch } from '../../shared/rules.ts';
import type { Store } from '../store/store.ts';
import { sameMatch } from './rule-matching.ts';
import { parseCommandPattern } from './shell/command-rules.ts';
import { siteOf } from './sites.ts';

/** The person's rules. They are read afresh for each action, so that a change holds at once in every process. */
export interface RuleBook {
  list(): Promise<Rule[]>;
  add(rule: Omit<Rule, 'id' | 'createdAt'>): Promise<void>;
  remove(id: string): Promise<void>;
}

export function openRuleBook(store: Store): RuleBook {
  const rules = store.documents('rules', Rule);
  return {
    list: rules.list,
    async add(given) {
      const match = given.decision === 'allow' ? given.match : checked(given.match);
      const same = (await rules.list()).find(
        (rule) =>
          rule.decision === given.decision && rule.session === given.session && sameMatch(rule.match, match),
      );
      const id = same?.id ?? randomUUID();
      const risks = given.risks && [...new Set([...(same?.risks ?? []), ...given.risks])];
      await rules.put(id, { ...given, match, risks, id, createdAt: same?.createdAt ?? Date.now() });
    },
    remove: async (id) => void (await rules.delete(id)),
  };
}

/** A rule that the person typed must be able to match something. */
function checked(match: RuleMatch): RuleMatch {
  if (match.type === 'command') return { ...match, pattern: parseCommandPattern(match.pattern) };
  if (match.type === 'path' && !/^(\/|~\/|~$)/.test(match.path)) {
    throw new Failure(`“${match.path}” is not a full path.`, 'Start it with / or ~/.');
  }
  if (match.type === 'keys') {
    const order = ['ctrl', 'alt', 'shift', 'super'];
    const rank = (key: string): number => (order.includes(key) ? order.indexOf(key) : order.length);
    const keys = match.chord.split('+').map((key) =>
      key
        .trim()
        .toLowerCase()
        .replace(/^enter$/, 'return'),
    );
    return { ...match, chord: keys.sort((a, b) => rank(a) - rank(b)).join('+') };
  }
  if (!('site' in match) || !match.site) return match;
  const site = siteOf(match.site.includes('://') ? match.site : `http://${match.site.replace(/^\*\./, '')}`);
  if (!site) throw new Failure(`“${match.site}” is not a site.`, 'Give one such as example.com.');
  return { ...match, site };
}
