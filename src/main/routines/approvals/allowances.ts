import { basename } from 'node:path';
import { RISK_ORDER } from '../../../shared/actions/verdicts.ts';
import type { Covered } from '../../../shared/routines/approvals.ts';
import type { Routine } from '../../../shared/routines/routines.ts';
import { stepWords } from '../../../shared/routines/step-words.ts';
import { textsOf } from '../../../shared/routines/texts.ts';
import { secretNamesIn } from '../../../shared/secrets.ts';
import { domainOf } from '../../../shared/wording/approvals.ts';
import type { Allowance } from './stored.ts';

export const ofType = <Type extends Allowance['type']>(allows: readonly Allowance[], type: Type) =>
  allows.filter((each): each is Extract<Allowance, { type: Type }> => each.type === type);

/** The site of a page, a request or a socket. One whose host is not known yet has none. */
export function originOf(address: string | undefined): string | undefined {
  const url = URL.parse(address?.replace(/^ws/, 'http') ?? '');
  return url && /^https?:$/.test(url.protocol) && !url.host.includes('{') ? url.origin : undefined;
}

/** A site takes in its subdomains, with the same scheme and port. */
export function isWithin(origin: string, site: string): boolean {
  const [own, wanted] = [new URL(origin), new URL(site)];
  const domain = domainOf(site);
  return own.protocol === wanted.protocol && (own.host === domain || own.host.endsWith(`.${domain}`));
}

/** Each thing once, and each step once with all its risks. */
export function merged(allows: readonly Allowance[]): Allowance[] {
  const steps = [...Map.groupBy(ofType(allows, 'step'), ({ index }) => index)]
    .sort(([a], [b]) => a - b)
    .map(([index, all]) => ({
      type: 'step' as const,
      index,
      risks: RISK_ORDER.filter((risk) => all.some(({ risks }) => risks.includes(risk))),
    }));
  const others = allows.filter(({ type }) => type !== 'step');
  return [...steps, ...new Map(others.map((each) => [JSON.stringify(each), each])).values()];
}

export const before = (allows: readonly Allowance[], end: number | undefined): Allowance[] =>
  allows.filter((each) => end === undefined || !('index' in each) || (each.index ?? -1) < end);

export function inWords({ steps }: Routine, allows: readonly Allowance[]): Covered {
  const listed = ofType(allows, 'step').flatMap(({ index, risks }) => {
    const step = steps[index];
    return step ? { step, number: index + 1, risks } : [];
  });
  return {
    steps: listed.map(({ step, number, risks }) => {
      const { title, detail } = stepWords(step);
      const known = risks.filter((risk) => risk !== 'unknown');
      const isCut = detail !== undefined && !title.includes(detail);
      return { number, title, detail: isCut ? detail : undefined, risks: known.length > 0 ? known : risks };
    }),
    sites: ofType(allows, 'site').map(({ site }) => site),
    secrets: [...new Set(listed.flatMap(({ step }) => textsOf(step, 'input').flatMap(secretNamesIn)))],
    connections: ofType(allows, 'connection').map(
      ({ index, program = '', address }) =>
        `${index === undefined ? basename(program) : `step ${index + 1}`} to ${address}`,
    ),
    files: ofType(allows, 'file').map(({ path }) => path),
  };
}
