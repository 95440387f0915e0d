import type { Effect } from '../../../shared/actions/effects.ts';
import { type Authority, type Finding, type Risk, risksIn } from '../../../shared/actions/verdicts.ts';
import { siteOf } from '../sites.ts';

export interface ApprovedAct {
  effect: Effect;
  /** What its card showed. */
  findings: readonly Finding[];
}

export const CONFIRMS: Authority = { by: 'judge', reason: 'It confirms what you approved just before' };

/** A box about one of these may be the first to name the act, the amount, or what is handed over. */
const ASKED_AGAIN: readonly Risk[] = ['unknown', 'pays', 'credential', 'consents'];
/** An access key does not show which button it presses. */
const ANSWERING_KEY = /^(Return|KP_Enter|space)$/;

function pressesOnce(effect: Effect): boolean {
  if (effect.type === 'pointer') return effect.gesture === 'click' && effect.count === 1;
  return effect.type === 'keys' && effect.repeat <= 1 && ANSWERING_KEY.test(effect.chord.join('+'));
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
  // LibreOffice's boxes have another class than its windows, and a browser's own box has no address.
  const [from, to] = [first, box].map(({ program }) =>
    program.replace(/^libreoffice.*|^soffice$/i, 'office'),
  );
  const samePlace = from === to && (!box.url || siteOf(box.url) === siteOf(first.url));
  const shown = risksIn(approved.findings).filter((risk) => !ASKED_AGAIN.includes(risk));
  return (
    samePlace &&
    first.dialog === undefined &&
    box.dialog !== undefined &&
    findings.every(({ risk, doubt }) => !doubt && shown.includes(risk))
  );
}
