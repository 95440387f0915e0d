import type { BetaMessage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Tokens } from '../../shared/events.ts';
import { Failure } from '../../shared/problem.ts';
import type { ModelClient, ModelRequest } from '../model/client.ts';
import { costOf, tokensOf } from '../model/cost.ts';
import { classifyFault, type Fault } from '../model/faults.ts';
import { modelInfo } from '../model/models.ts';
import { retryDelay } from '../model/retry.ts';
import { sleep } from '../util/waiting.ts';
import type { Controls } from './controls.ts';
import type { Limits } from './limits.ts';
import type { SessionLog } from './session-log.ts';

/** A fault that retrying has not cured, or cannot. */
export class ApiFailure extends Failure {
  readonly kind: Fault['kind'];

  constructor({ kind, problem }: Fault, cause: unknown) {
    super(problem.cause, problem.fix, { cause });
    this.kind = kind;
  }
}

export interface Reply {
  message: BetaMessage;
  tokens: Tokens;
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
  readonly #log: SessionLog;
  readonly #controls: Controls;
  readonly #limits: Limits;
  #everAnswered = false;

  constructor(client: ModelClient, log: SessionLog, controls: Controls, limits: Limits) {
    this.#client = client;
    this.#log = log;
    this.#controls = controls;
    this.#limits = limits;
  }

  async send(request: ModelRequest, { aside = false, optional = false }: SendOptions = {}): Promise<Reply> {
    const { signal } = this.#controls;
    for (let attempt = 1; ; attempt++) {
      await this.#limits.beforeRequest();
      try {
        return await this.#attempt(request, aside);
      } catch (error) {
        signal.throwIfAborted();
        const fault = classifyFault(error, { baseUrl: this.#client.baseUrl, model: request.model });
        const delay = retryDelay(fault, attempt, this.#everAnswered);
        if (delay === undefined || (optional && attempt > OPTIONAL_RETRIES))
          throw new ApiFailure(fault, error);
        const until = Date.now() + delay;
        await this.#log.append({ type: 'retry_scheduled', cause: fault.problem.cause, attempt, until });
        await sleep(Math.max(0, until - Date.now()), signal);
      }
    }
  }

  async #attempt(request: ModelRequest, aside: boolean): Promise<Reply> {
    const commentary = this.#log.liveText((text) => ({ type: 'commentary_delta', text }));
    this.#log.live({ type: 'request_sent' });
    const message = await this.#client
      .stream(request, {
        signal: this.#controls.signal,
        onText: aside ? undefined : commentary.write,
        onPartial: (partial) => this.#charge(request, partial),
      })
      .finally(commentary.end);
    return { message, tokens: this.#charge(request, message) };
  }

  #charge(request: ModelRequest, message: BetaMessage): Tokens {
    this.#everAnswered = true;
    const tokens = tokensOf(message.usage, request.cache_control?.ttl ?? '5m');
    const cost = costOf(tokens, modelInfo(request.model));
    this.#limits.spend(cost ?? 0);
    this.#log.note({ type: 'usage', model: request.model, tokens, cost });
    return tokens;
  }
}
