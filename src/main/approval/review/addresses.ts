import type { Rule } from '../../../shared/actions/rules.ts';
import type { Finding } from '../../../shared/actions/verdicts.ts';
import type { Reach } from '../../desktop/desktop.ts';
import { quote } from '../desktop/judgement.ts';
import { isOnSite, siteOf } from '../sites.ts';

const SITE = /^(?:[^.:]+(?:\.[^.:]+)+|localhost|\[[\da-f:]+\])(?::\d+)?$/i;

/** The words of a text that could name a site, each with its port if it has one. */
export function sitesIn(text: string): string[] {
  return (text.match(/\[[\da-f:]+\](?::\d+)?|[a-z\d\u00c0-\u052f.-]+(?::\d+)?/gi) ?? [])
    .map((word) => word.replace(/^[.-]+|(?<![.-])[.-]+$/g, '').replace(/^www\.(?=.+\.)/i, ''))
    .filter((word) => SITE.test(word));
}

/** An address can carry whatever Claude has seen. A site that a rule allows counts as named. */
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
  const unnamed = addresses
    .map((address) => (address.includes('://') ? address : `http://${address}`))
    .filter((url) => ![...namedSites, ...allowed].some((site) => isOnSite(url, site)));
  return [...new Set(unnamed.map((url) => siteOf(url) ?? url))].map((site) => ({
    risk: 'unknown',
    reason: `Claude wrote this address for ${quote(site)}, a site that you did not name. An address can carry what Claude has seen.`,
    doubt: 'address',
  }));
}
