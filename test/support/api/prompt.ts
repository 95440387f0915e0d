import { hash } from 'node:crypto';
import { type Model, TOOLSET } from './models.ts';
import { pictureTokens, type SentPicture } from './pictures.ts';

/** One tool, system block or content block, in the order in which the model reads them. */
export interface Unit {
  role: 'tools' | 'prompt' | 'user' | 'assistant' | 'system';
  path: string;
  block: any;
}

/** The checked picture of each image block of a request. */
export type Pictures = Map<object, SentPicture>;

export const blocksOf = (content: any): any[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
export const isThinking = (block: any) => block.type === 'thinking' || block.type === 'redacted_thinking';
export const digest = (...parts: string[]) => hash('sha1', parts.join('\0'));

export function unitsOf(body: any): Unit[] {
  const list = (role: Unit['role'], path: string, content: any): Unit[] =>
    blocksOf(content).map((block, index) => ({ role, path: `${path}.${index}`, block }));
  return [
    ...list('tools', 'tools', body.tools),
    ...list('prompt', 'system', body.system || []),
    ...body.messages.flatMap((message: any, index: number) =>
      list(message.role, `messages.${index}.content`, message.content),
    ),
  ];
}

/** The blocks inside a tool result. */
export function innerUnits({ role, path, block }: Unit): Unit[] {
  if (block.type !== 'tool_result' || !block.content) return [];
  return blocksOf(block.content).map((inner, index) => ({
    role,
    path: `${path}.content.${index}`,
    block: inner,
  }));
}

/** A block as text that ignores key order, cache markers and null fields. */
export function canonical(block: any, pictures: Pictures): string {
  return JSON.stringify(block, (_key, value) => {
    if (!value || typeof value !== 'object' || Array.isArray(value)) return value;
    const picture = pictures.get(value);
    if (picture) return picture.hash;
    const fields = Object.entries(value).filter(
      ([name, field]) => name !== 'cache_control' && field !== null,
    );
    return Object.fromEntries(fields.sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** An estimate: four bytes a token, and 30% more tokens from 4.7 on. Pictures are exact. */
export function countTokens(block: any, model: Model, pictures: Pictures): number {
  const ofText = (text: string) =>
    Math.ceil((Buffer.byteLength(text) / 4) * (model.version >= 4.7 ? 1.3 : 1));
  const picture = pictures.get(block);
  if (picture) return Math.min(pictureTokens(picture), model.imageTokens);
  switch (block.type) {
    case TOOLSET:
      return block.configs?.zoom?.enabled === false ? 4110 : 4520;
    case 'computer_20251124':
    case 'computer_20250124':
      return 1200;
    case 'bash_20250124':
      return 245;
    case 'text_editor_20250728':
      return 700;
    case 'text':
      return ofText(block.text);
    case 'thinking':
      return 10 + ofText(block.thinking);
    case 'compaction':
      return ofText(block.content ?? '');
    case 'tool_use':
      return 20 + ofText(block.name + JSON.stringify(block.input));
    case 'tool_result':
      return blocksOf(block.content).reduce((sum, inner) => sum + countTokens(inner, model, pictures), 10);
    default:
      return ofText(canonical(block, pictures));
  }
}
