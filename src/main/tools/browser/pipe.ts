import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { z } from 'zod';

const Message = z.looseObject({
  id: z.number().optional(),
  error: z.unknown().optional(),
  sessionId: z.string().optional(),
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
});
export type Message = z.infer<typeof Message>;

/**
 * Chromium's debugging pipe carries JSON messages, each ended by a zero byte. `takes` sees each that arrives first,
 * and may keep it from Playwright. `rewrite` sees each that leaves.
 */
export function pipeTransport(
  input: Writable,
  output: Readable,
  takes: (message: Message) => boolean,
  rewrite = (command: Message): Message => command,
): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send(command) {
      const message = rewrite({ ...command });
      // Playwright would have every tab believe that it is in front, and then none could say which really is.
      const pretends = message.method === 'Emulation.setFocusEmulationEnabled';
      input.write(`${JSON.stringify(pretends ? { ...message, params: { enabled: false } } : message)}\0`);
    },
    close() {
      input.destroy();
      output.destroy();
    },
  };
  function deliver(text: string): void {
    try {
      const message = Message.parse(JSON.parse(text));
      if (!takes(message)) transport.onmessage?.(message);
    } catch {
      transport.close();
    }
  }
  let unfinished = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const parts = chunk.split('\0');
    parts[0] = unfinished + parts[0];
    unfinished = parts.pop() ?? '';
    // Playwright needs the promises of one message to settle before the next arrives.
    for (const part of parts) setImmediate(deliver, part);
  });
  output.once('close', () => setImmediate(() => transport.onclose?.()));
  return transport;
}
