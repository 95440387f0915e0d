import type { MessageCreateParamsBase } from '@anthropic-ai/sdk/resources/beta/messages/messages';

/**
 * Gives a function that encodes streaming requests. Each holds the whole conversation, megabytes of it, and
 * encoding that afresh would stall the window at every step. Messages never change, so each is encoded once.
 */
export function bodyEncoder(): (request: MessageCreateParamsBase) => Uint8Array {
  const encoded = new WeakMap<object, Buffer>();
  const comma = Buffer.from(',');
  return ({ messages, betas: _sentAsHeader, ...rest }) => {
    const parts = messages.flatMap((message, index) => {
      const bytes = encoded.get(message) ?? Buffer.from(JSON.stringify(message));
      encoded.set(message, bytes);
      return index === 0 ? [bytes] : [comma, bytes];
    });
    const head = JSON.stringify({ ...rest, stream: true, messages: [] }).slice(0, -']}'.length);
    return Buffer.concat([Buffer.from(head), ...parts, Buffer.from(']}')]);
  };
}
