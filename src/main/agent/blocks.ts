import type { PictureRef } from '../../shared/pictures.ts';
import type { BodyOf, ResultPart, StoredBlock } from '../../shared/sessions/events.ts';
import { isComputerCall, type ToolCall } from '../tools/tool.ts';

export type Message = Omit<BodyOf<'message'>, 'type'>;

export function textBlock(text: string): StoredBlock {
  return { type: 'text', text };
}

export function pictureBlock(picture: PictureRef): StoredBlock {
  return { type: 'image', source: { type: 'stored', picture } };
}

export function pictureOf(block: StoredBlock): PictureRef | undefined {
  return block.type === 'image' ? (block.source as { picture?: PictureRef }).picture : undefined;
}

/** The blocks inside a tool result; none for any other block. */
export function innerBlocks(block: StoredBlock): StoredBlock[] {
  return block.type === 'tool_result' && Array.isArray(block.content) ? block.content : [];
}

/** The API takes only text in an error, and no empty text anywhere. */
export function resultBlock(call: ToolCall, parts: readonly ResultPart[], isError: boolean): StoredBlock {
  const content = parts.flatMap((part) => {
    if (part.type === 'picture') return isError ? [] : [pictureBlock(part.picture)];
    return part.text.trim() ? [textBlock(part.text)] : [];
  });
  return {
    type: 'tool_result',
    tool_use_id: call.id,
    ...(call.toolset && { toolset_name: call.toolset }),
    content: content.length > 0 ? content : [textBlock(isError ? 'It failed.' : '(no output)')],
    ...(isError && { is_error: true }),
  };
}

export function callsIn(content: readonly StoredBlock[]): ToolCall[] {
  return content
    .filter((block) => block.type === 'tool_use')
    .map(({ id, name, toolset_name: toolset, input }) => ({
      id: String(id),
      name: String(name),
      toolset: typeof toolset === 'string' ? toolset : undefined,
      input,
    }));
}

/** The words of the blocks of these types, in order. */
export function wordsIn(content: readonly StoredBlock[], ...types: ('text' | 'thinking')[]): string {
  return content
    .flatMap((block) =>
      (types as string[]).includes(block.type) ? [String(block[block.type] ?? '').trim()] : [],
    )
    .filter(Boolean)
    .join('\n\n');
}

/** The model is trained on this exact wording for a computer call that follows a failure. */
export function skippedText(call: ToolCall): string {
  return `Not executed: an earlier ${isComputerCall(call) ? 'computer ' : ''}action in this turn failed.`;
}
