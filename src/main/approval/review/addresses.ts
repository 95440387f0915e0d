import type { Rule } from '../../../shared/actions/rules.ts';
import type { Finding } from '../../../shared/actions/verdicts.ts';
import type { Reach } from '../../desktop/desktop.ts';
import { isGuarded } from '../desktop/addresses.ts';
import { quote } from '../desktop/judgement.ts';
import { isOnSite, siteOf, withScheme } from '../sites.ts';

const SITE = /^(?:[^.:]+(?:\.[^.:]+)+|localhost|\[[\da-f:]+\])(?::\d+)?$/i;

/** The words of a text that could name a site, each with its port if it has one. */
export function sitesIn(text: string): string[] {
  return (text.match(/\[[\da-f:]+\](?::\d+)?|[a-z\d\u00c0-\u052f.-]+(?::\d+)?/gi) ?? [])
    .map((word) => word.replace(/^[.-]+|(?<![.-])[.-]+$/g, '').replace(/^www\.(?=.+\.)/i, ''))
    .filter((word) => SITE.test(word));
}

/** An address can carry whatever Claude has seen, or be an act. A site that a rule allows counts as named. */
export function leaksOf(
  addresses: readonly string[],
  { namedSites, surroundings }: { namedSites: readonly string[]; surroundings: { reach: Reach } },
  rules: readonly Rule[],
): Finding[] {
  if (surroundings.reach.network === 'off') return [];
  const allowed = rules.flatMap(({ decision, match }) =>
    decision === 'allow'
      ? sitesIn(match.type === 'command' ? match.pattern : ('site' in match && match.site) || '')
      : [],
  );
  const reasons = addresses.map(withScheme).flatMap((url) => {
    const site = quote(siteOf(url) ?? url);
    if (![...namedSites, ...allowed].some((each) => isOnSite(url, each)))
      return `The model wrote this address for ${site}, a site that you did not name. An address can carry what the model has seen.`;
    return isGuarded(url)
      ? `This address has a token by which ${site} guards an act, so opening it may act.`
      : [];
  });
  return [...new Set(reasons)].map((reason) => ({ risk: 'unknown', reason, doubt: 'address' }));
}
