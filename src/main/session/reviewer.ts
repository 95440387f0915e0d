import type { BetaContentBlockParam, BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Description } from '../../shared/actions/actions.ts';
import type { Authority } from '../../shared/actions/verdicts.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Asking } from '../approval/judge.ts';
import {
  findingsAfter,
  INSTRUCTIONS,
  LONGEST_SUBJECT,
  questionAbout,
  REVIEW_SCHEMA,
  type Review,
  readReview,
  type Subject,
} from '../approval/review/question.ts';
import { wasHarmless } from '../approval/review/recorded.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelClient, ModelRequest } from '../model/client.ts';
import { costOf, estimateTokens, promptTokens, tokensOf } from '../model/cost.ts';
import type { ModelInfo } from '../model/models.ts';
import { takeScreenshot } from '../tools/computer/screenshot.ts';
import type { Limits } from './limits.ts';
import type { SessionLog } from './session-log.ts';

const PATIENCE_SECONDS = 15;
const MAX_TOKENS = 512;

interface Parts {
  log: SessionLog;
  limits: Limits;
  desktop: Desktop;
  /** The task's own model, in whose screenshots an action's mark is given. */
  model: ModelInfo;
  options(): TaskOptions;
  openClient(): Promise<ModelClient>;
}

/** Asks a second model about what nothing else can settle. Whatever goes wrong with that, the person is asked. */
export class Reviewer {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** For the step that was proposed last. Gives why it may run, or else the card. */
  async settle(action: Description, asking: Asking, signal: AbortSignal): Promise<Authority | Asking> {
    const { log, options } = this.#parts;
    const { routine, reviewer = true } = options();
    if (
      reviewer &&
      routine &&
      !(await this.#client()) &&
      (await wasHarmless(log.store, routine.id, log.session))
    )
      return { by: 'reviewer', reason: 'The reviewer found it harmless when it was recorded' };
    const review = await this.review({ action, doubts: asking.findings }, signal, 'target' in action.effect);
    signal.throwIfAborted();
    if (review?.verdict === 'harmless') return { by: 'reviewer', reason: `Reviewer: ${review.reason}` };
    const findings = findingsAfter(review, asking.findings);
    // Nobody should pay by a rule that they have forgotten.
    const offer =
      asking.offer && review?.risks.includes('pays')
        ? { ...asking.offer, scopes: ['task' as const] }
        : asking.offer;
    return { ...asking, reason: findings[0]?.reason ?? asking.reason, findings, offer };
  }

  /** Gives undefined when there is no verdict. It never rejects. */
  async review(subject: Subject, signal: AbortSignal, withScreen: boolean): Promise<Review | undefined> {
    const { log, limits, options } = this.#parts;
    const { reviewer = true } = options();
    const client = reviewer && limits.hasMoney ? await this.#client() : undefined;
    const model = client?.route.reviewer(client.route.model(options().model));
    if (!client || !model) return undefined;
    const { redact } = log.secrets;
    const text = JSON.stringify(questionAbout(log.personsWords.join('\n'), subject), (_, value) =>
      typeof value === 'string' ? redact(value) : value,
    );
    if (text.length > LONGEST_SUBJECT) return undefined;
    const seconds = Number(process.env.DESKHAND_REVIEW_SECONDS) || PATIENCE_SECONDS;
    try {
      const inTime = AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(seconds * 1000))]);
      const picture = withScreen ? [await this.#screen(inTime)] : [];
      const request = requestFor(model, [{ type: 'text', text }, ...picture]);
      const onPartial = (message: BetaMessage): void => this.#charge(model, request, message);
      const message = await client.stream(request, { signal: inTime, onPartial });
      this.#charge(model, request, message);
      const said = message.content.map((block) => (block.type === 'text' ? block.text : '')).join('');
      const review = message.stop_reason === 'end_turn' ? readReview(said) : undefined;
      if (review) return review;
    } catch {
      if (signal.aborted) return undefined;
    }
    const warning = `The reviewer (${model.id}) gave no usable answer in time, so Deskhand asks you instead.`;
    await log.warnOnce(warning).catch(() => {});
    return undefined;
  }

  /** A replay may be denied a model, or have no key for one. */
  async #client(): Promise<ModelClient | undefined> {
    const { options, openClient } = this.#parts;
    return options().routine?.useModel === false ? undefined : openClient().catch(() => undefined);
  }

  async #screen(signal: AbortSignal): Promise<BetaContentBlockParam> {
    const { mediaType, bytes } = await takeScreenshot(this.#parts.desktop, this.#parts.model, signal);
    const data = Buffer.from(bytes).toString('base64');
    return { type: 'image', source: { type: 'base64', media_type: mediaType, data } };
  }

  #charge(model: ModelInfo, request: ModelRequest, { usage }: BetaMessage): void {
    const reported = tokensOf(usage, '5m');
    const estimated = promptTokens(reported) === 0 || undefined;
    const tokens = estimated
      ? { ...reported, input: estimateTokens(request, model), output: MAX_TOKENS }
      : reported;
    const cost = costOf(tokens, model);
    this.#parts.limits.spend(cost);
    this.#parts.log.note({ type: 'usage', model: model.id, tokens, cost, estimated, reviewer: true });
  }
}

export function requestFor(model: ModelInfo, content: BetaContentBlockParam[]): ModelRequest {
  return {
    model: model.id,
    max_tokens: MAX_TOKENS,
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content }],
    thinking: { type: 'disabled' },
    output_config: { format: { type: 'json_schema', schema: REVIEW_SCHEMA } },
  };
}
