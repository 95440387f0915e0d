import type { Risk } from '../../shared/actions/verdicts.ts';
import type { Verdict } from '../approval/judge.ts';
import type { Needs } from '../approval/shell/needs.ts';
import type { Clearance } from '../tools/tool.ts';

/** To allow a command with one of these is to allow its connections, and the logins that they need. */
const CONNECTING: Risk[] = ['sends', 'publishes', 'installs'];

export interface Terms extends Pick<Clearance, 'rights' | 'shell'> {
  /** Which of its connections need no card. */
  passes?: 'all' | 'fetches';
}

export const UNRESTRICTED: Terms = { rights: 'desktop', shell: 'lasting' };

const risksOf = (verdict: Verdict): Risk[] =>
  verdict.decision === 'ask' ? verdict.findings.map(({ risk }) => risk) : (verdict.authority.risks ?? []);
export const mayConnect = (verdict: Verdict): boolean =>
  risksOf(verdict).some((risk) => CONNECTING.includes(risk));

/** What a command gets in a sandbox: what it needs, as far as that was harmless or has been allowed. */
export function termsFor(needs: Needs, verdict: Verdict, confines: boolean): Terms {
  const asked = verdict.decision === 'ask';
  // The reviewer may have settled it, and that lifts no rule on where it leads.
  const approved = asked && !verdict.reviewable;
  const risks = risksOf(verdict);
  const connects = mayConnect(verdict);
  const fetches = needs.fetches && needs.plain;
  const passes = connects || (fetches && approved) ? 'all' : fetches ? 'fetches' : undefined;
  if (!confines) return { ...UNRESTRICTED, passes };
  if (needs.desktop) {
    const shell = risks.length === 0 || needs.plain ? 'plain' : needs.state ? 'lasting' : 'fresh';
    return { rights: 'desktop', shell, passes };
  }
  const rights = connects || risks.includes('credential') ? 'credentials' : 'least';
  return { rights, shell: needs.plain && (fetches || rights !== 'least') ? 'plain' : 'lasting', passes };
}
