import type { Answer, Authority } from '../../shared/actions/verdicts.ts';
import { describeMatch } from '../../shared/wording/rules.ts';
import type { RuleBook } from '../approval/rule-book.ts';
import type { Offer } from '../approval/rule-matching.ts';
import { inTurn } from '../util/waiting.ts';
import type { ApprovalRequest, Controls } from './controls.ts';
import type { Cover, Matter } from './cover.ts';
import { NotRun } from './step-results.ts';

/** What a card says. It belongs to a step, or with none to the turn as a whole. */
export interface Card
  extends Pick<
      ApprovalRequest,
      'step' | 'summary' | 'reason' | 'findings' | 'picture' | 'sends' | 'connects'
    >,
    Partial<Pick<ApprovalRequest, 'next' | 'editable' | 'changes'>> {
  /** A few words by which the person's note refers to it. */
  title: string;
  offer?: Offer;
  /** What a routine's approval would have to take in, for this not to be asked again. */
  about?: readonly Matter[];
}

/** The one way to ask: before an action, from inside one, or at the end of a turn. */
export class Consent {
  /** Set for as long as a replay that was approved beforehand is in charge. */
  cover: Cover | undefined;
  readonly #session: string;
  readonly #controls: Controls;
  readonly #rules: RuleBook;
  readonly #oneCardAtATime = inTurn();

  constructor(session: string, controls: Controls, rules: RuleBook) {
    this.#session = session;
    this.#controls = controls;
    this.#rules = rules;
  }

  /** Why a matter needs no card, if it was approved beforehand. */
  async covers(matter: Matter): Promise<Authority | undefined> {
    return (await this.cover?.covers([matter]))?.[0];
  }

  /** Returns on approval, with the text or the choice that the person gave, if any. A denial throws. */
  async ask({
    title,
    offer,
    about,
    next = [],
    editable = false,
    ...card
  }: Card): Promise<Pick<Answer, 'text' | 'keep'>> {
    const extension = about && this.cover && (await this.cover.extension(about));
    const offered = extension
      ? { text: extension.text, scopes: [extension.scope] }
      : offer && { text: describeMatch({ decision: 'allow', match: offer.match }), scopes: offer.scopes };
    const answer = await this.#oneCardAtATime(() =>
      this.#controls.requestApproval({ ...card, next, editable, offer: offered }),
    );
    const note = answer.note?.trim();
    // An instruction inside a tool's result is taken for an injection, so a note goes as the person's own words.
    if (note) this.#controls.deliver([`About “${title}”: ${note}`]);
    if (answer.decision === 'deny')
      throw new NotRun('denied', 'The person denied this action.', { by: 'person', reason: 'You denied it' });
    if (extension && answer.remember) await extension.add();
    else if (offer && answer.remember) {
      const session = answer.remember === 'task' ? this.#session : undefined;
      await this.#rules.add({ decision: 'allow', match: offer.match, risks: offer.risks, session });
    }
    return { text: answer.text, keep: answer.keep };
  }
}
