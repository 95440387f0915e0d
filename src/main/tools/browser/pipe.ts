import type { Readable, Writable } from 'node:stream';
import type { ConnectOverCDPTransport } from 'playwright-core';
import { z } from 'zod';
import { sleep } from '../../util/waiting.ts';
import { orAfter } from './deadline.ts';

const Message = z.looseObject({
  id: z.number().optional(),
  error: z.unknown().optional(),
  sessionId: z.string().optional(),
  method: z.string().optional(),
  params: z.record(z.string(), z.unknown()).optional(),
});
export type Message = z.infer<typeof Message>;

/** Chromium's debugging pipe carries JSON messages, each ended by a zero byte. `takes` sees each first, and may keep it from Playwright. */
export function pipeTransport(
  input: Writable,
  output: Readable,
  takes: (message: Message) => boolean,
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

const WAKE_MS = 15_000;
/** Far from the numbers that Playwright gives its requests. */
const FIRST_OWN_ID = 1e9;
const Targets = z.object({
  targetInfos: z.array(z.object({ targetId: z.string(), type: z.string() })),
});

/**
 * Chromium loads a restored tab only when it is first shown, and Playwright gives up for good on a tab that is
 * not loaded when it connects. Call this before it does.
 */
export async function wakeTabs(transport: ConnectOverCDPTransport): Promise<void> {
  const answers = new Map<unknown, (result: unknown) => void>();
  transport.onmessage = (message) =>
    answers.get(Reflect.get(message, 'id'))?.(Reflect.get(message, 'result'));
  function ask(method: string, params: object = {}, sessionId?: string): Promise<unknown> {
    const id = FIRST_OWN_ID + answers.size;
    transport.send({ id, method, params, sessionId });
    return orAfter(new Promise((resolve) => answers.set(id, resolve)), WAKE_MS, undefined);
  }
  let tabs: { targetId: string }[] = [];
  // The pipe answers before there is a window.
  for (
    const end = performance.now() + WAKE_MS;
    tabs.length === 0 && performance.now() < end;
    await sleep(25)
  ) {
    const targets = Targets.safeParse(await ask('Target.getTargets')).data?.targetInfos ?? [];
    tabs = targets.filter(({ type }) => type === 'page');
  }
  async function wake({ targetId }: { targetId: string }): Promise<void> {
    await ask('Target.activateTarget', { targetId });
    const { sessionId } = Object(await ask('Target.attachToTarget', { targetId, flatten: true }));
    // A tab answers this once it has a document.
    await ask('Page.getFrameTree', {}, sessionId);
    await ask('Target.detachFromTarget', { sessionId });
  }
  await Promise.all(tabs.map(wake));
}
