import type { Description } from '../../shared/actions/actions.ts';
import type { Target } from '../../shared/actions/effects.ts';
import type { Rule } from '../../shared/actions/rules.ts';
import { type Authority, type Finding, risksIn } from '../../shared/actions/verdicts.ts';
import type { ApprovalSettings } from '../../shared/tasks/tasks.ts';
import { KIND_LABELS } from '../../shared/wording/labels.ts';
import { describeRule } from '../../shared/wording/rules.ts';
import { assess, type Facts } from './assess.ts';
import { CONFIRMS, confirms } from './desktop/confirmation.ts';
import { signInNotice, signsIn } from './desktop/sign-in.ts';
import { leaksOf } from './review/addresses.ts';
import { allowanceFor, blockedInReach, type Offer, offerFor, restricts, sameMatch } from './rule-matching.ts';

export interface Policy {
  approval: ApprovalSettings;
  rules: readonly Rule[];
}

export interface Asking {
  decision: 'ask';
  reason: string;
  findings: Finding[];
  offer?: Offer;
  /** The password field whose form an approval also allows to be handed in, as `reason` says. */
  signIn?: Target;
  /** An approval of this text also allows the Enter after it, as `reason` says. */
  coversEnter?: boolean;
  /** It asks only because of doubts, which the reviewer may settle. */
  reviewable?: boolean;
  /** Nothing that was allowed beforehand covers it. */
  insists?: boolean;
}

interface Decided {
  decision: 'allow' | 'block';
  authority: Authority;
  /** The person has agreed to it beforehand, and so to the requests that it causes. */
  agreed?: boolean;
  /** It is unknown, and runs only because its requests are held. This is what a card about them may offer. */
  deferred?: { offer?: Offer };
}

export type Verdict = Decided | Asking;

/** The one decision on whether an action runs. It is pure, and the strictest applicable setting wins. */
export function judge({ kind, effect }: Description, facts: Facts, { approval, rules }: Policy): Verdict {
  if (kind === 'look') return { decision: 'allow', authority: { by: 'judge', reason: 'Only looks' } };

  const assessment = assess(effect, facts);
  const { findings } = assessment;
  const hints = findings.filter(({ doubt }) => !doubt);
  const risks = hints.length > 0 ? risksIn(hints) : undefined;
  const decided =
    (decision: 'allow' | 'block') =>
    (by: Authority['by'], reason: string): Decided => ({ decision, authority: { by, reason, risks } });
  const [allow, block] = [decided('allow'), decided('block')];
  const subject = { effect, assessment, surroundings: facts.surroundings };
  const ask = (otherwise: string, offer?: Offer, notice?: string, shown = hints): Asking => ({
    decision: 'ask',
    reason: [shown[0]?.reason ?? otherwise, notice].filter(Boolean).join(' '),
    findings: shown,
    offer,
  });
  const insist = (...args: Parameters<typeof ask>): Asking => ({ ...ask(...args), insists: true });
  const ruleThat = (decision: Rule['decision']): Rule | undefined =>
    rules.find((rule) => rule.decision === decision && restricts(rule.match, subject, decision));

  if (assessment.forbidden) return block('guard', assessment.forbidden);
  if (approval.kinds[kind] === 'block')
    return block('mode', `“${KIND_LABELS[kind]}” is blocked for this task.`);
  const blocking = ruleThat('block');
  if (blocking) return block('rule', `Rule: ${describeRule(blocking)}.`);

  // Where the person has asked to be asked, no allowance applies and none is offered.
  const asking = ruleThat('ask');
  if (asking) return insist(`Your rule: ${describeRule(asking)}.`);
  const inReach = blockedInReach(rules, subject);
  if (inReach)
    return insist(
      '',
      undefined,
      `It could reach a ${inReach} that you blocked, and no sandbox hides that here.`,
    );
  if (approval.kinds[kind] === 'ask')
    return insist(`You chose always to be asked about “${KIND_LABELS[kind]}”.`);
  if (approval.mode === 'every') return insist('You chose to be asked before every action.');
  // A screenshot that has been sent cannot be taken back, so no allowance covers this.
  if (assessment.exposes && !(assessment.exposes.foreseen && approval.mode === 'never')) return insist('');
  if (approval.mode === 'never') return allow('mode', 'Set to never ask');

  const leaks = leaksOf(assessment.addresses ?? [], facts, rules);
  const review = (doubts: Finding[], offer?: Offer): Asking => ({
    ...ask('', offer, undefined, doubts),
    reviewable: true,
  });
  if (findings.length === 0) return leaks.length > 0 ? review(leaks) : allow('judge', assessment.harmless);
  if (signsIn(effect, facts.approvedPassword) && findings.every(({ risk }) => risk === 'credential'))
    return { ...allow('judge', 'You approved signing in, along with the password'), agreed: true };
  // Trusting a program that cannot be read is no word on what its pages send.
  const isTrust = assessment.concern === 'unreadable';
  const allowance = allowanceFor(rules, subject);
  if (allowance)
    return leaks.length > 0
      ? review(leaks)
      : { ...allow('rule', `Rule: ${describeRule(allowance)}`), agreed: !isTrust };
  if (confirms(effect, findings, facts.approvedAct))
    return { decision: 'allow', authority: { ...CONFIRMS, risks }, agreed: true };
  const offer = offerFor(subject);
  const leavesPage = effect.type === 'pointer' && effect.dropTarget?.readable === false;
  // Not every effect of a page is held, so what has no name at all is looked at first.
  if (facts.requestsHeld && !isTrust && !leavesPage && findings.every(({ doubt }) => doubt === 'control'))
    return { ...allow('judge', 'Whatever it sends is held'), deferred: { offer } };
  if (hints.length === 0) return review([...findings, ...leaks], offer);
  if (offer?.match.type === 'tool' && rules.some(({ match }) => sameMatch(match, offer.match)))
    return insist('', offer, 'It has changed since you allowed it.');
  const notice = signInNotice(effect);
  const signIn = notice && 'target' in effect ? effect.target : undefined;
  return { ...ask('', offer, notice), signIn };
}
