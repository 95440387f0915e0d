import { randomBytes } from 'node:crypto';
import { type Model, TOOLSET } from './models.ts';
import { demand } from './refusal.ts';
import type { Part, Reply } from './replies.ts';

export const newId = (prefix: string) => `${prefix}_${randomBytes(12).toString('hex')}`;

function callBlock({ kind, name, input }: Extract<Part, { name: string }>, tools: any[]) {
  const call = { type: 'tool_use', id: newId('toolu'), name, input, caller: { type: 'direct' } };
  if (kind === 'tool') return call;
  if (tools.some(({ type }) => type === TOOLSET)) return { ...call, toolset_name: 'computer' };
  demand(
    tools.some((tool) => tool.name === 'computer'),
    `The script calls ${name}, but the request declares no computer tool`,
  );
  return { ...call, name: 'computer', input: { action: name, ...input } };
}

/** The reply's content blocks, unsigned. With thinking on, a thinking block opens it and precedes each call. */
export function compose({ parts }: Reply, body: any, model: Model): any[] {
  const thinks = body.thinking ? body.thinking.type !== 'disabled' : model.version >= 5;
  const shown = (body.thinking?.display ?? (model.version >= 4.7 ? 'omitted' : 'summarized')) !== 'omitted';
  const thought = (text: string) => ({ type: 'thinking', thinking: shown ? text : '', signature: '' });
  return parts.flatMap((part, index): any[] => {
    const isCall = 'name' in part;
    const lead = thinks && (index === 0 || isCall) && parts[index - 1]?.kind !== 'think' ? [thought('')] : [];
    if (isCall) return [...lead, callBlock(part, body.tools ?? [])];
    if (part.kind === 'block') return [...lead, part.block];
    if (part.kind === 'think' && thinks) return [thought(part.text)];
    return part.text ? [...lead, { type: 'text', text: part.text }] : [];
  });
}
