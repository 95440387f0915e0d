import { costOf, findBreakpoints, positionsOf, promptCache, usageOf } from './cache.ts';
import { checkMessages } from './check-messages.ts';
import { checkPictures, type Limits } from './check-pictures.ts';
import { BINDING_BETA, checkSettings, checkTopLevel } from './check-settings.ts';
import { compose, newId } from './compose.ts';
import { findModel } from './models.ts';
import { pictureCache } from './pictures.ts';
import { canonical, countTokens } from './prompt.ts';
import { demand } from './refusal.ts';
import type { Reply } from './replies.ts';
import type { ApiRequest } from './request.ts';
import { checkThinking, signSummary } from './signing.ts';

/** `unsupported` is a 400 and a capability that is off, `failing` a 529, and `empty` a 200 with no summary. */
export type CompactionMode = 'supported' | 'unsupported' | 'failing' | 'empty';

export interface Behaviour {
  limits: Limits;
  compaction: CompactionMode;
  /** Further model ids, which act like the newest model. */
  models: string[];
}

/** A lone surrogate reaches the wire as an escape, which is rare enough to look for before walking the body. */
export function parseBody(text: string) {
  const wellFormed = (_key: string, value: unknown) => {
    if (typeof value === 'string' && !value.isWellFormed()) throw new Error('unpaired surrogate in string');
    return value;
  };
  try {
    return JSON.parse(text, text.includes('\\ud') || text.includes('\\uD') ? wellFormed : undefined);
  } catch (error: any) {
    demand(false, `The request body is not valid JSON: ${error.message}`);
  }
}

function compactionContent({ parts, stopReason }: Reply) {
  const content = parts.flatMap((part) => (part.kind === 'text' ? [part.text] : [])).join('\n');
  if (!content || stopReason !== 'end_turn') return [];
  return [{ type: 'compaction', content, encrypted_content: null, signature: signSummary(content) }];
}

/** The Messages API without its transport: it checks a request, and then makes a reply into a message. */
export function openService(behaviour: Behaviour, now: () => number) {
  const knownPictures = pictureCache();
  const useCache = promptCache();
  const paused = new Set<string>();
  const lastOf = (content: any[]) => canonical(content.at(-1) ?? '', new Map());

  return async function accept(request: ApiRequest) {
    const { body, betas } = request;
    const startedAt = now();
    checkTopLevel(body, betas);
    const model = findModel(body.model, behaviour.models);
    checkSettings(body, model, betas);
    const compacts = behaviour.compaction !== 'unsupported' && model.version >= 4.6;
    demand(!body.compaction || compacts, `compaction: '${model.id}' does not support on-demand compaction`);
    const units = checkMessages(body, model, betas, (content) => paused.has(lastOf(content)));
    const pictures = await checkPictures(units, model, behaviour.limits, knownPictures);
    const marks = findBreakpoints(body, units);
    const { dropped, signReply } = checkThinking(body, units, model, pictures);
    const kept = units.filter((unit) => !dropped.includes(unit));
    const positions = positionsOf(body, kept, model, pictures, marks);
    const { tokens } = positions.at(-1)!;
    const most = behaviour.limits.contextTokens ?? model.contextTokens;
    demand(tokens <= most, `prompt is too long: ${tokens} tokens > ${most} maximum`);
    request.read(pictures);

    return function toMessage(reply: Reply) {
      const content = body.compaction ? compactionContent(reply) : compose(reply, body, model);
      signReply(content);
      if (reply.stopReason === 'pause_turn') paused.add(lastOf(content));
      const usage = useCache(positions, model, startedAt);
      usage.output_tokens = content.reduce((sum, block) => sum + countTokens(block, model, pictures), 1);
      request.usage = usage;
      request.cost = costOf(usage, model);
      const drops = dropped.map(({ path }) => ({
        type: 'thinking_dropped',
        path,
        reason: 'prefix_binding_mismatch',
      }));
      return {
        id: newId('msg'),
        type: 'message',
        role: 'assistant',
        model: body.model,
        content,
        stop_reason: body.compaction && content.length > 0 ? 'compaction' : reply.stopReason,
        stop_sequence: reply.stopReason === 'stop_sequence' ? (body.stop_sequences?.[0] ?? null) : null,
        stop_details: reply.stopDetails ?? null,
        container: null,
        diagnostics: null,
        usage: body.compaction ? { ...usageOf(), iterations: [{ type: 'compaction', ...usage }] } : usage,
        ...(betas.includes(BINDING_BETA) ? { input_transformations: drops } : {}),
      };
    };
  };
}
