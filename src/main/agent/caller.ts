import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import type { Tokens } from '../../shared/sessions/events.ts';
import { formatDuration } from '../../shared/text.ts';
import type { ModelClient, ModelRequest } from '../model/client.ts';
import { costOf, estimateTokens, promptTokens, tokensOf } from '../model/cost.ts';
import { classifyFault, type Fault } from '../model/faults.ts';
import { ttlOf } from '../model/request.ts';
import { retryDelay } from '../model/retry.ts';
import type { Session } from '../session/driver.ts';
import { sleep } from '../util/waiting.ts';

/** A fault that retrying has not cured, or cannot. */
export class ApiFailure extends Failure {
  readonly kind: Fault['kind'];

  constructor({ kind, problem }: Fault, cause: unknown) {
    super(problem.cause, problem.fix, { ...problem, cause });
    this.kind = kind;
  }
}

export interface Reply {
  message: BetaMessage;
  tokens: Tokens;
  requestId?: string;
}

interface Sent {
  request: ModelRequest;
  id?: string;
}

export interface SendOptions {
  /** For a request of Deskhand's own: nothing of it is shown. */
  aside?: boolean;
  /** For one that the task can do without, and that is not worth a long wait. */
  optional?: boolean;
}

const OPTIONAL_RETRIES = 2;

/** Sends requests within the session's limits, waits out passing faults, and records what each cost. */
export class Caller {
  readonly #client: ModelClient;
  readonly #session: Session;
  #everAnswered = false;

  constructor(client: ModelClient, session: Session) {
    this.#client = client;
    this.#session = session;
  }

  async send(request: ModelRequest, { aside = false, optional = false }: SendOptions = {}): Promise<Reply> {
    const { log, controls, limits } = this.#session;
    for (let attempt = 1; ; attempt++) {
      await limits.beforeRequest();
      const sent: Sent = { request };
      try {
        return await this.#attempt(sent, aside);
      } catch (error) {
        controls.signal.throwIfAborted();
        const { baseUrl, route } = this.#client;
        const fault = classifyFault(error, {
          provider: route.provider,
          baseUrl,
          model: route.wireId(request.model),
          requestId: sent.id,
        });
        const delay = retryDelay(fault, attempt, this.#everAnswered);
        if (delay === undefined || (optional && attempt > OPTIONAL_RETRIES))
          throw new ApiFailure(fault, error);
        const until = Date.now() + delay;
        const { cause, requestId } = fault.problem;
        await log.append({ type: 'retry_scheduled', cause, attempt, until, requestId });
        await sleep(Math.max(0, until - Date.now()), controls.signal);
      }
    }
  }

  async #attempt(sent: Sent, aside: boolean): Promise<Reply> {
    const { log, controls } = this.#session;
    const commentary = log.liveText((text) => ({ type: 'commentary_delta', text }));
    log.live({ type: 'request_sent' });
    let partial: BetaMessage | undefined;
    try {
      const message = await this.#client
        .stream(sent.request, {
          signal: controls.signal,
          onText: aside ? undefined : commentary.write,
          onRequestId: (id) => Object.assign(sent, { id }),
          onPartial(message) {
            partial = message;
          },
          onSilence(silentMs, limitMs) {
            const text = `The API has sent nothing of its reply for ${formatDuration(silentMs)}. Deskhand gives it ${formatDuration(limitMs)}.`;
            log.note({ type: 'notice', level: 'warning', text });
          },
        })
        .finally(commentary.end);
      return { message, tokens: await this.#charge(sent, message), requestId: sent.id };
    } finally {
      if (partial) await this.#charge(sent, partial);
    }
  }

  /** Counts what the API did not report by an estimate, so that the cost limit holds. Gives what it reported. */
  async #charge({ request, id: requestId }: Sent, message: BetaMessage): Promise<Tokens> {
    const { log, limits } = this.#session;
    this.#everAnswered = true;
    const model = this.#client.route.model(request.model);
    const reported = tokensOf(message.usage, ttlOf(request));
    const unreported = promptTokens(reported) === 0;
    // The output is reported last, so a reply that broke off has only its first token counted.
    const uncounted = message.content.length > 0 && (reported.output === 0 || !message.stop_reason);
    const tokens = {
      ...reported,
      ...(unreported && { input: estimateTokens(request, model) }),
      ...(uncounted && { output: Math.min(estimateTokens(message.content, model), request.max_tokens) }),
    };
    const cost = costOf(tokens, model);
    limits.spend(cost);
    const estimated = unreported || uncounted || !model.listed || undefined;
    log.note({ type: 'usage', model: request.model, tokens, cost, estimated, requestId });
    if (!model.listed)
      await log.warnOnce(
        `The price of ${model.id} is not known, so it is counted at the dearest listed prices.`,
      );
    if (unreported)
      await log.warnOnce(
        'The API does not say how many tokens it used, so the cost is an estimate that errs high.',
      );
    return reported;
  }
}
