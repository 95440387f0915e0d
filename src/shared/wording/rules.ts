import type { Rule } from '../actions/rules.ts';
import { RISK_LABELS } from './labels.ts';

function place({ program, site }: { program?: string; site?: string }): string {
  if (site) return ` on ${site}`;
  return program ? ` in ${program}` : '';
}

/** What a rule is about, to follow "Allow", "Always ask before" or "Block". */
export function describeMatch({ decision, match }: Pick<Rule, 'decision' | 'match'>): string {
  switch (match.type) {
    case 'command':
      return `running “${match.pattern}”`;
    case 'control':
      return `pressing “${match.name}”${match.dialog ? ` in the dialog “${match.dialog}”` : ''}${place(match)}`;
    case 'keys':
      return `pressing ${match.chord}${match.name ? ` in “${match.name}”` : ''}${place(match)}`;
    case 'program':
      return decision === 'allow'
        ? `everything in ${match.program} that Deskhand cannot read, including sending and paying`
        : `any input to ${match.program}`;
    case 'site':
      return `anything on ${match.site}`;
    case 'tool':
      return `using the tool “${match.tool}” of the connector “${match.connector}”${decision === 'allow' ? ', unless it changes' : ''}`;
    case 'path':
      return decision === 'allow' ? `using the file ${match.path}` : `using ${match.path} or anything in it`;
  }
}

export function describeRule(rule: Pick<Rule, 'decision' | 'match' | 'risks'>): string {
  const verb = { allow: 'Allow', ask: 'Always ask before', block: 'Block' }[rule.decision];
  const named =
    rule.match.type === 'path' ? rule.risks?.map((risk) => RISK_LABELS[risk].toLowerCase()) : undefined;
  return `${verb} ${describeMatch(rule)}${named ? ` (${named.join(', ')})` : ''}`;
}
