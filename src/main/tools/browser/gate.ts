import { z } from 'zod';
import type { Message } from './pipe.ts';
import type { Wire } from './wire.ts';

/** The longest that a PDF may take to arrive. */
const BODY_MS = 600_000;

/** Pictures, scripts and the like are only ever read, and need not stop on their way. */
const PATTERNS = [
  { urlPattern: 'file:*' },
  ...['Document', 'XHR', 'Fetch', 'Ping', 'Other'].map((resourceType) => ({
    urlPattern: 'http*',
    resourceType,
  })),
  { urlPattern: 'http*', resourceType: 'Document', requestStage: 'Response' },
];

const Facts = z.object({
  requestId: z.string(),
  redirectedRequestId: z.string().optional(),
  resourceType: z.string(),
  frameId: z.string().optional(),
  request: z.object({
    url: z.string(),
    method: z.string(),
    headers: z.record(z.string(), z.string()),
    hasPostData: z.boolean().optional(),
    postDataEntries: z.array(z.object({ bytes: z.string().optional() })).optional(),
  }),
  responseErrorReason: z.string().optional(),
  responseStatusCode: z.number().optional(),
  responseHeaders: z.array(z.object({ name: z.string(), value: z.string() })).optional(),
});
const Body = z.object({ body: z.string(), base64Encoded: z.boolean() });

/** A request, or a page's response, that the browser has stopped. Each answer gives false if nobody waits for it any more. */
export interface Paused extends z.infer<typeof Facts> {
  pass(): Promise<boolean>;
  fail(errorReason: 'Aborted' | 'AccessDenied'): Promise<boolean>;
  responseBody(): Promise<Buffer | undefined>;
}

/**
 * Has the browser stop its requests, and hands each to `onPaused`. Chromium never stops those of a page or a worker
 * that was there before, so this must be the first thing that it is told.
 */
export function openGate(wire: Wire, ms: number, onPaused: (paused: Paused) => void) {
  const opened = wire.ask(undefined, 'Fetch.enable', { patterns: PATTERNS }, ms);
  return {
    isOpen: async (): Promise<boolean> => 'result' in (await opened),
    takes({ method, params, sessionId }: Message): boolean {
      if (method !== 'Fetch.requestPaused' || sessionId) return false;
      const facts = Facts.parse(params);
      const ask = (command: string, more = {}, patience?: number): Promise<Message> =>
        wire.ask(undefined, command, { requestId: facts.requestId, ...more }, patience);
      onPaused({
        ...facts,
        pass: async () => !(await ask('Fetch.continueRequest')).error,
        fail: async (errorReason) => !(await ask('Fetch.failRequest', { errorReason })).error,
        async responseBody() {
          const got = Body.safeParse((await ask('Fetch.getResponseBody', {}, BODY_MS)).result).data;
          return got && Buffer.from(got.body, got.base64Encoded ? 'base64' : 'utf8');
        },
      });
      return true;
    },
  };
}
