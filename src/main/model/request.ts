import type {
  BetaContentBlockParam,
  BetaMessageParam,
  BetaThinkingConfigParam,
  BetaToolUnion,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { Effort } from '../../shared/tasks/tasks.ts';
import type { ModelRequest } from './client.ts';
import type { CacheTtl } from './cost.ts';
import { effortFor, type ModelInfo } from './models.ts';

const TOOL_BETAS: Record<string, string> = {
  computer_20251124: 'computer-use-2025-11-24',
  computer_20250124: 'computer-use-2025-01-24',
};
const COMPACTION_BETA = 'compact-2026-09-04';
const THINKING_BINDING_BETA = 'thinking-binding-controls-2026-08-01';
/** Without it, a model with a thinking budget thinks once a task, and never about a tool's result. */
const INTERLEAVING_BETA = 'interleaved-thinking-2025-05-14';
export const FIRST_MAX_TOKENS = 32_000;
/** The cache looks back 20 blocks from a marker. A turn that nears this needs a marker before it too. */
const LONG_TURN_BLOCKS = 16;

const THINKING_BUDGETS: Record<Effort, number> = {
  low: 1024,
  medium: 4096,
  high: 8192,
  xhigh: 16_384,
  max: 16_384,
};

export interface WireMessage {
  role: 'user' | 'assistant';
  content: BetaContentBlockParam[];
}

export interface RequestParts {
  model: ModelInfo;
  effort: Effort;
  system: string;
  tools: readonly BetaToolUnion[];
  messages: readonly WireMessage[];
  /** Null for a request that no later one will build on. */
  ttl: CacheTtl | null;
  /** Asks the API to drop thinking whose signature no longer fits, where it would otherwise reject it. */
  unbound: boolean;
  maxTokens?: number;
  /** With these instructions, it asks the API to compact the conversation. */
  compaction?: string;
}

/** Markers are added to copies: the conversation itself is never changed. */
export function buildRequest(parts: RequestParts): ModelRequest {
  const { model, tools, messages, ttl, unbound, compaction } = parts;
  const marker = ttl && model.caches ? { cache_control: { type: 'ephemeral', ttl } as const } : null;
  const effort = effortFor(model, parts.effort);
  const betas = new Set(tools.flatMap(({ type }) => TOOL_BETAS[type ?? ''] ?? []));
  if (model.thinking === 'budget') betas.add(INTERLEAVING_BETA);
  if (unbound) betas.add(THINKING_BINDING_BETA);
  if (compaction || messages[0]?.content[0]?.type === 'compaction') betas.add(COMPACTION_BETA);
  // Bedrock refuses a marker on the request as a whole, and every host takes one on a block.
  const marked = [longTurnStart(messages), messages.findLastIndex(({ role }) => role === 'user')];
  return {
    model: model.id,
    max_tokens: Math.min(parts.maxTokens ?? FIRST_MAX_TOKENS, model.maxOutputTokens),
    // The tools' marker serves the next task, and the system prompt's outlives a compaction.
    tools: markLast(tools, marker),
    system: [{ type: 'text', text: parts.system, ...marker }],
    messages: messages.map(
      (message, index) =>
        (marked.includes(index)
          ? { ...message, content: markLast(message.content, marker) }
          : message) as BetaMessageParam,
    ),
    thinking: thinkingFor(parts),
    ...(effort && { output_config: { effort } }),
    ...(compaction && { compaction: { type: 'summarize', instructions: compaction } }),
    ...(betas.size > 0 && { betas: [...betas] }),
  };
}

/** How long the request asks the cache to keep it. */
export function ttlOf({ system }: ModelRequest): CacheTtl {
  return (Array.isArray(system) && system.at(-1)?.cache_control?.ttl) || '5m';
}

function markLast<Item extends object>(items: readonly Item[], marker: object | null): Item[] {
  return items.map((item, index) => (index === items.length - 1 ? { ...item, ...marker } : item));
}

/** The index of the message that the previous request ended with, if a long turn has followed it. */
function longTurnStart(messages: readonly WireMessage[]): number | undefined {
  const reply = messages.findLastIndex(({ role }) => role === 'assistant');
  if (messages[reply - 1]?.role !== 'user') return undefined;
  const blocks = messages.slice(reply).reduce((count, { content }) => count + content.length, 0);
  return blocks > LONG_TURN_BLOCKS ? reply - 1 : undefined;
}

function thinkingFor({ model, effort, unbound }: RequestParts): BetaThinkingConfigParam {
  const binding = unbound && { block_binding: { prefix_mismatch_behavior: 'drop_block' } as const };
  if (model.thinking === 'budget')
    return { type: 'enabled', budget_tokens: THINKING_BUDGETS[effort], ...binding };
  // On current models the commentary between calls is thinking, which is hidden by default.
  return { type: 'adaptive', display: 'summarized', ...binding };
}
