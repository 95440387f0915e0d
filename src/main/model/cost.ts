import type { BetaUsage } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Tokens } from '../../shared/sessions/events.ts';
import type { ModelInfo } from './models.ts';

export type CacheTtl = '5m' | '1h';

/** What writing to the cache costs, as a multiple of the input price. */
export const CACHE_WRITE_FACTOR: Record<CacheTtl, number> = { '5m': 1.25, '1h': 2 };

export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite5m: 0, cacheWrite1h: 0 };

/** `ttl` is what the request asked for, in case the reply does not split its cache writes. */
export function tokensOf(usage: BetaUsage, ttl: CacheTtl): Tokens {
  // A compaction is reported only among the iterations.
  const compactions = (usage.iterations ?? []).filter((iteration) => iteration.type === 'compaction');
  const total = { ...NO_TOKENS };
  for (const part of [usage, ...compactions]) {
    const written = part.cache_creation_input_tokens ?? 0;
    const forAnHour = part.cache_creation?.ephemeral_1h_input_tokens ?? (ttl === '1h' ? written : 0);
    total.input += part.input_tokens ?? 0;
    total.output += part.output_tokens ?? 0;
    total.cacheRead += part.cache_read_input_tokens ?? 0;
    total.cacheWrite1h += forAnHour;
    total.cacheWrite5m += Math.max(0, written - forAnHour);
  }
  return total;
}

export function promptTokens({ input, cacheRead, cacheWrite5m, cacheWrite1h }: Tokens): number {
  return input + cacheRead + cacheWrite5m + cacheWrite1h;
}

/** Errs high: three bytes a token, and each picture at the largest size. */
export function estimateTokens(content: unknown, { images }: ModelInfo): number {
  let pictures = 0;
  const text = JSON.stringify(content, (_, value) => (value?.type === 'image' ? ++pictures : value));
  return Math.ceil(Buffer.byteLength(text) / 3) + pictures * images.tokens;
}

/** In US dollars. */
export function costOf(tokens: Tokens, { prices }: ModelInfo): number {
  const written =
    tokens.cacheWrite5m * CACHE_WRITE_FACTOR['5m'] + tokens.cacheWrite1h * CACHE_WRITE_FACTOR['1h'];
  const perMillion =
    (tokens.input + written) * prices.input +
    tokens.cacheRead * prices.cacheRead +
    tokens.output * prices.output;
  const factor =
    prices.surcharge && promptTokens(tokens) > prices.surcharge.above ? prices.surcharge.factor : 1;
  return (perMillion * factor) / 1e6;
}
