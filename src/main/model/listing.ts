import { z } from 'zod';
import { Failure } from '../../shared/problem.ts';
import type { ModelInfo } from './models.ts';

/** A gateway may answer with anything, so each field stands or falls alone. */
const Listing = z
  .object({
    max_input_tokens: z.int().min(16_000).optional().catch(undefined),
    max_tokens: z.int().min(1024).optional().catch(undefined),
    lifecycle: z.string().optional().catch(undefined),
    retires_at: z.iso.datetime({ offset: true }).optional().catch(undefined),
  })
  .catch({});

/** The model with the limits that the API lists for it, and a warning if it is on its way out. A retired one throws. */
export function asListed(model: ModelInfo, answer: unknown): { model: ModelInfo; warning?: string } {
  const { max_input_tokens, max_tokens, lifecycle, retires_at } = Listing.parse(answer);
  if (lifecycle === 'retired')
    throw new Failure(`${model.name} has been retired.`, 'Choose another model, then continue the task.');
  const when = retires_at ? `retires on ${retires_at.slice(0, 10)}` : 'is going to be retired';
  return {
    model: {
      ...model,
      contextTokens: max_input_tokens ?? model.contextTokens,
      maxOutputTokens: max_tokens ?? model.maxOutputTokens,
    },
    warning:
      lifecycle === 'deprecated' ? `${model.name} ${when}. Choose another model before then.` : undefined,
  };
}
