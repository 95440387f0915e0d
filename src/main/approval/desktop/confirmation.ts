import type { Effect } from '../../../shared/actions/effects.ts';
import type { Authority, Finding, Risk } from '../../../shared/actions/verdicts.ts';
import { siteOf } from '../sites.ts';

export interface ApprovedAct {
  effect: Effect;
  /** What its card showed. */
  findings: readonly Finding[];
}

export const CONFIRMS: Authority = { by: 'judge', reason: 'It confirms what you approved just before' };

/** A box about one of these may be the first to name the amount, or what is handed over. */
const ASKED_AGAIN: readonly Risk[] = ['pays', 'credential', 'consents'];

function pressesOnce(effect: Effect): boolean {
  if (effect.type === 'pointer') return effect.gesture === 'click' && effect.count === 1;
  return (
    effect.type === 'keys' && effect.repeat <= 1 && /^(Return|KP_Enter|space)$/.test(effect.chord.join('+'))
  );
}

/** Whether an action only answers the box that an approved one brought up, with no risk that its card did not show. */
export function confirms(
  effect: Effect,
  findings: readonly Finding[],
  approved: ApprovedAct | undefined,
): boolean {
  if (!approved || !('target' in approved.effect) || !('target' in effect) || !pressesOnce(effect))
    return false;
  const [first, box] = [approved.effect.target, effect.target];
  // A browser's own box has no address.
  const samePlace = first.program === box.program && (!box.url || siteOf(box.url) === siteOf(first.url));
  const shown = approved.findings
    .map(({ risk }) => risk)
    .filter((risk) => risk !== 'unknown' && !ASKED_AGAIN.includes(risk));
  return (
    samePlace &&
    first.dialog === undefined &&
    box.dialog !== undefined &&
    findings.every(({ risk, doubt }) => !doubt && shown.includes(risk))
  );
}
