import type { Description } from '../../shared/actions/actions.ts';
import type { Outgoing } from '../../shared/actions/verdicts.ts';
import { LONGEST_SUBJECT, type Review } from '../approval/review/question.ts';
import type { Reviewer } from './reviewer.ts';

const MOST_VERDICTS = 500;

type Verdict = Promise<Review | undefined>;

/** The step that a request is taken to come from. */
interface Cause {
  description: Description;
}

/** Messages of one socket that wait for the review of an earlier one. */
interface Burst {
  cause?: Cause;
  messages: Outgoing[];
  length: number;
  started: boolean;
  verdict: Verdict;
}

/** Takes held requests to the reviewer, as seldom as is safe. */
export class RequestReviews {
  readonly #reviewer: Reviewer;
  readonly #verdicts = new Map<string, { cause?: Cause; verdict: Verdict }>();
  /** The latest of each socket, until it has its verdict. */
  readonly #bursts = new Map<string, Burst>();

  constructor(reviewer: Reviewer) {
    this.#reviewer = reviewer;
  }

  /** A terminal's Enter is the same message after `ls` as after `rm`, so what was said of one act holds for no other. */
  known(key: string, cause: Cause | undefined): Verdict | undefined {
    const known = this.#verdicts.get(key);
    return known?.cause && cause && known.cause !== cause ? undefined : known?.verdict;
  }

  review(key: string, request: Outgoing, cause: Cause | undefined, signal: AbortSignal): Verdict {
    const ask = (subject: object): Verdict =>
      this.#reviewer.review({ action: cause?.description, request: subject }, signal, cause !== undefined);
    const isMessage = request.method === 'WebSocket';
    const verdict = isMessage ? this.#inBurst(request, cause, ask) : ask(request);
    if (this.#verdicts.size >= MOST_VERDICTS) this.#verdicts.clear();
    this.#verdicts.set(key, { cause, verdict });
    void verdict.then((review) => {
      if (!review) this.#verdicts.delete(key);
      // Pressing a form's button again earns no second opinion.
      else if (review.verdict !== 'harmless' && !isMessage) this.#verdicts.set(key, { verdict });
    });
    return verdict;
  }

  /** A socket keeps its order anyway, and may send a message for each key that is typed. */
  async #inBurst(message: Outgoing, cause: Cause | undefined, ask: (subject: object) => Verdict): Verdict {
    const { method, url } = message;
    const length = JSON.stringify(message.fields).length;
    const before = this.#bursts.get(url);
    const joins =
      before?.started === false && before.cause === cause && before.length + length < LONGEST_SUBJECT / 2;
    const burst: Burst = joins
      ? before
      : {
          cause,
          messages: [],
          length: 0,
          started: false,
          verdict: Promise.resolve(before?.verdict).then(async () => {
            burst.started = true;
            const messages = burst.messages.map(({ fields }) => fields);
            const review = await ask(messages.length > 1 ? { method, url, messages } : message);
            if (this.#bursts.get(url) === burst) this.#bursts.delete(url);
            return review;
          }),
        };
    burst.messages.push(message);
    burst.length += length;
    this.#bursts.set(url, burst);
    const review = await burst.verdict;
    // A denied message stays blocked, which must not befall a heartbeat for the company that it kept.
    return review && review.verdict !== 'harmless' && burst.messages.length > 1 ? ask(message) : review;
  }
}
