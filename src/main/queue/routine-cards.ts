import type { CardAnswer, RoutineCard } from '../../shared/routines/approvals.ts';
import type { BodyOf } from '../../shared/sessions/events.ts';
import { cardTitle, STILL_ASKS } from '../../shared/wording/approvals.ts';
import { cardText } from '../../shared/wording/routine-card.ts';
import type { OpenCard } from './open-cards.ts';

/** What “yes” to a card means. */
export const plainYes = ({ batch }: RoutineCard): CardAnswer['scope'] => (batch ? 'batch' : 'always');

/** In the form of any other request, so that a program which answers those answers this too. */
function requestFor(card: RoutineCard): BodyOf<'approval_requested'> & { routine: RoutineCard } {
  const findings = card.steps.flatMap(({ number, title, risks }) =>
    risks.map((risk) => ({ risk, reason: `Step ${number}: ${title}.` })),
  );
  const offers = card.batch && !card.notForGood;
  return {
    ...{
      type: 'approval_requested',
      id: card.id,
      summary: cardTitle(card),
      findings,
      next: [],
      editable: false,
    },
    reason: findings[0]?.reason ?? STILL_ASKS,
    offer: offers ? { text: 'this routine from now on', scopes: ['always'] } : undefined,
    routine: card,
  };
}

/** The card as other processes get it. There only a plain yes can be given, and the rows cannot be asked for. */
export function openCardOf(card: RoutineCard): OpenCard {
  const text = cardText({ ...card, ...(card.batch && { values: [], notForGood: undefined }) }, Infinity);
  return { request: { ...requestFor(card), at: Date.now() }, title: card.name, text };
}
