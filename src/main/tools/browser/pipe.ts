import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { z } from 'zod';

const Message = z.looseObject({
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
});
export type EventListener = (method: string, params: Record<string, unknown>) => void;

/** Chromium's debugging pipe carries JSON messages, each ended by a zero byte. `onEvent` sees events first. */
export function pipeTransport(
  input: Writable,
  output: Readable,
  onEvent: EventListener,
): ConnectOverCDPTransport {
  const transport: ConnectOverCDPTransport = {
    send(message) {
      // Playwright would have every tab believe that it is in front, and then none could say which really is.
      const pretends = Reflect.get(message, 'method') === 'Emulation.setFocusEmulationEnabled';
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
      if (message.method) onEvent(message.method, message.params ?? {});
      transport.onmessage?.(message);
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
