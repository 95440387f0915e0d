import type { Tokens } from '../../shared/sessions/events.ts';
import { CACHE_WRITE_FACTOR, type CacheTtl, promptTokens } from '../model/cost.ts';
import type { ModelInfo } from '../model/models.ts';
import type { ConversationSize } from './conversation.ts';

/** A stray 413 on a small request must not make every turn end in a summary. */
const LOWEST_BYTE_LIMIT = 1_000_000;
/** A conversation is compacted at this share of any limit, which leaves room for one more turn. */
const HEADROOM = 0.75;
const SUMMARY_TOKENS = 1500;
const FRESH_SCREEN_TOKENS = 1500;
/**
 * The cheapest moment to compact is when carrying the history has cost as much as compacting would.
 * Compacting also takes time and loses detail, and the task may be about to end, so this waits longer.
 */
const PATIENCE = 3;
/** How many replies go by before a summary that could not be had is asked for again. */
const RESPITE = 10;

/** Decides when a conversation should be compacted. It has no effects. */
export class CompactionPolicy {
  readonly #model: ModelInfo;
  #byteLimit: number;
  /** The API's count less our estimate, as of the last reply. */
  #correction = 0;
  #firstPrompt: number | undefined;
  /** History tokens read again, summed over this conversation's requests. */
  #carried = 0;
  #respite = 0;

  constructor(model: ModelInfo) {
    this.#model = model;
    this.#byteLimit = model.bodyBytes;
  }

  /** `size` is that of the conversation as it was sent. */
  sawReply(size: ConversationSize, tokens: Tokens): void {
    const prompt = promptTokens(tokens);
    this.#correction = prompt > 0 ? prompt - size.tokens : 0;
    this.#firstPrompt ??= prompt;
    this.#carried += Math.max(0, prompt - this.#firstPrompt);
    this.#respite = Math.max(0, this.#respite - 1);
  }

  sawNoSummary(): void {
    this.#respite = RESPITE;
  }

  /** Something between here and the API has a lower limit than expected. */
  sawTooLarge(size: ConversationSize): void {
    this.#byteLimit = Math.min(this.#byteLimit, Math.max(size.bytes, LOWEST_BYTE_LIMIT));
  }

  sawNewConversation(): void {
    this.#correction = 0;
    this.#firstPrompt = undefined;
    this.#carried = 0;
    this.#respite = 0;
  }

  /** Whether the API can still be sent the whole conversation. */
  fits(size: ConversationSize): boolean {
    return this.#fullness(size) < 1;
  }

  isDue(size: ConversationSize, ttl: CacheTtl): boolean {
    if (this.#respite > 0) return !this.fits(size);
    const tokens = size.tokens + this.#correction;
    const { prices } = this.#model;
    if (this.#fullness(size) >= HEADROOM) return true;
    const dearFrom = (prices.surcharge?.above ?? Number.POSITIVE_INFINITY) * HEADROOM;
    // A conversation that began above the surcharge, as with a very long task, would only do so again.
    if (tokens >= dearFrom && (this.#firstPrompt ?? 0) < dearFrom) return true;
    const compacting =
      tokens * prices.cacheRead +
      SUMMARY_TOKENS * prices.output +
      (SUMMARY_TOKENS + FRESH_SCREEN_TOKENS) * prices.input * CACHE_WRITE_FACTOR[ttl];
    return this.#carried * prices.cacheRead > compacting * PATIENCE;
  }

  #fullness({ bytes, pictures, tokens }: ConversationSize): number {
    return Math.max(
      bytes / this.#byteLimit,
      pictures / this.#model.images.perRequest,
      (tokens + this.#correction) / this.#model.contextTokens,
    );
  }
}
