import type { Covered, RoutineCard } from '../routines/approvals.ts';
import { counted } from '../text.ts';

const MOST_NAMED = 50;

const named = (all: string[]): string =>
  all.slice(0, MOST_NAMED).join(', ') +
  (all.length > MOST_NAMED ? ` and ${all.length - MOST_NAMED} more` : '');

/** The host that an approved site stands for, with its subdomains. */
export const domainOf = (site: string): string => new URL(site).host.replace(/^www\.(?=.+\.)/, '');

export function siteWords(site: string): string {
  const { protocol, hostname } = new URL(site);
  return /^[\d.]+$|^\[|^localhost$/.test(hostname)
    ? site
    : `${protocol}//${domainOf(site)} and its subdomains`;
}

export const cardTitle = ({ name, batch }: RoutineCard): string =>
  batch
    ? `Run “${name}” for ${counted(batch.count, 'row')} of ${batch.name}`
    : `Let “${name}” do this from now on`;

/** What an approval covers besides steps, each with its heading. */
export function coveredFacts({ sites, secrets, connections, files }: Covered): [string, string][] {
  const facts = {
    'Acts on, and sends to': sites.map(siteWords),
    'Uses the secrets': secrets,
    Connects: connections,
    'May overwrite or delete': files,
  };
  return Object.entries(facts).flatMap(([heading, all]) => (all.length > 0 ? [[heading, named(all)]] : []));
}

export const STILL_ASKS =
  'Anything else asks as usual, and so does all that follows once Claude takes over. Editing the routine ends the approval.';
