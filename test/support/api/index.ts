/**
 * A stand-in for the Claude API, on loopback. It refuses what the service is documented to refuse, and shares
 * no code or table with src/, so that a mistake there is not repeated here.
 *
 *   const api = await startApi();
 *   api.script(
 *     (request) => calls(think('There it is.'), computer('left_click', { coordinate: request.find('#ff00aa') })),
 *     fail(529),
 *     say('Done.'),
 *   );
 *   // Run something with api.env, then look at api.requests, and expect api.rejections to be empty.
 */
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import type { Limits } from './check-pictures.ts';
import { describeModel, findModel, MODELS } from './models.ts';
import { demand, Refusal } from './refusal.ts';
import { REVIEWS, relayTo } from './relay.ts';
import { fail, type Reply, stopWith } from './replies.ts';
import { ApiRequest } from './request.ts';
import { openScript } from './script.ts';
import { type CompactionMode, openService, parseBody } from './service.ts';
import { sendError, sendEvent, sendJson, sendMessage, waitOut } from './wire.ts';

export type { SentPicture } from './pictures.ts';
export * from './replies.ts';
export type { SentResult } from './request.ts';
export type { Turn } from './script.ts';
export type { ApiRequest, Limits };
export type Api = Awaited<ReturnType<typeof startApi>>;

export interface ApiOptions {
  key?: string;
  limits?: Limits;
  compaction?: CompactionMode;
  /** Ids to accept besides those that start with `claude-`. */
  models?: string[];
  /** With false, a request keeps its figures and newest text once answered, but no body or pictures. */
  retainBodies?: boolean;
  /** A folder through which someone answers as the model, in place of the script. See relay.ts. */
  relay?: string;
}

export async function startApi(options: ApiOptions = {}) {
  const { key = 'sk-ant-stand-in-0123456789abcdef', retainBodies = true } = options;
  const script = openScript();
  const relay = options.relay ? relayTo(options.relay) : undefined;
  const reviewRelay = options.relay ? relayTo(join(options.relay, REVIEWS)) : undefined;
  let skipped = 0;

  const server = createServer((incoming, response) =>
    route(incoming, response).catch((error) => {
      if (response.closed) return;
      const refusal =
        error instanceof Refusal ? error : new Refusal(`The stand-in or its script threw: ${error.stack}`);
      const { status, message, errorCode } = refusal;
      // Asking after one model is only a question, and no is an answer.
      if (!incoming.url!.startsWith('/v1/models/')) api.rejections.push(message);
      sendError(response, status, { message, errorCode });
    }),
  );
  // Closing an idle connection would race with a client that is about to use it.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const api = {
    url,
    key,
    env: {
      ANTHROPIC_API_KEY: key,
      ANTHROPIC_BASE_URL: url,
      ...(relay && { DESKHAND_REVIEW_SECONDS: '280' }),
    },
    /** Every request to /v1/messages, refused ones too, but for the reviewer's. */
    requests: [] as ApiRequest[],
    /** Those that ask for a format, as only the reviewer does. */
    reviews: [] as ApiRequest[],
    /** Why the stand-in refused requests. Scripted faults are not listed. */
    rejections: [] as string[],
    /** US dollars so far, at the documented prices. */
    cost: 0,
    /** These three, and `key`, can be changed at any time. */
    limits: { ...options.limits },
    compaction: options.compaction ?? ('supported' as CompactionMode),
    models: options.models ?? [],
    /** What /v1/models says of every model, over the usual. */
    listing: {} as Record<string, unknown>,
    ...script.controls,
    /** Moves the prompt cache's clock on. */
    advanceClock(ms: number) {
      skipped += ms;
    },
    async stop() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
  const accept = openService(api, () => Date.now() + skipped);

  function checkHeaders({ headers, method }: IncomingMessage) {
    const given = headers['x-api-key'] ?? headers.authorization?.replace(/^Bearer /, '');
    if (given !== api.key) throw new Refusal('invalid API key', { status: 401 });
    demand(headers['anthropic-version'], 'anthropic-version: header is required');
    // The window sends its requests through Chromium, which must not make them look like a page's.
    if (headers.origin) throw new Refusal('CORS requests are not allowed', { status: 401 });
    const isJson = headers['content-type']?.startsWith('application/json');
    demand(method !== 'POST' || isJson, 'content-type: must be application/json');
  }

  async function route(incoming: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(incoming.url!, url);
    if (incoming.method === 'POST' && pathname === '/v1/messages') return postMessage(incoming, response);
    checkHeaders(incoming);
    const match = incoming.method === 'GET' && /^\/v1\/models(?:\/([^/]+))?$/.exec(pathname);
    if (!match) throw new Refusal(`Not found: ${incoming.method} ${pathname}`, { status: 404 });
    const compacts = api.compaction !== 'unsupported';
    if (match[1]) {
      return sendJson(response, 200, {
        ...describeModel(findModel(decodeURIComponent(match[1]), api.models), compacts),
        ...api.listing,
      });
    }
    const start = MODELS.findIndex(({ id }) => id === searchParams.get('after_id')) + 1;
    const end = start + Number(searchParams.get('limit') ?? 20);
    const data = MODELS.slice(start, end).map((model) => describeModel(model, compacts));
    const ends = { first_id: data[0]?.id ?? null, last_id: data.at(-1)?.id ?? null };
    sendJson(response, 200, { data, has_more: end < MODELS.length, ...ends });
  }

  async function chooseReply(request: ApiRequest, response: ServerResponse): Promise<Reply> {
    if (request.kind === 'compaction') {
      if (api.compaction === 'failing') return fail(529, { errorCode: 'compaction_unavailable' });
      if (api.compaction === 'empty') return stopWith('max_tokens');
    }
    if (reviewRelay && request.kind === 'review') return reviewRelay(request);
    if (!relay) return script.answer(request);
    // Whoever answers may take longer than the client waits for a silent stream.
    const pings = setInterval(() => request.body?.stream && sendEvent(response, { type: 'ping' }), 5000);
    return relay(request).finally(() => clearInterval(pings));
  }

  async function postMessage(incoming: IncomingMessage, response: ServerResponse) {
    const request = new ApiRequest(incoming.headers);
    response.once('close', () => {
      request.finishedAt ??= performance.now();
      request.abandoned = !response.writableFinished;
    });
    const bytes = Buffer.concat(await incoming.toArray());
    request.bytes = bytes.length;
    api.requests.push(request);
    try {
      if (bytes.length > (api.limits.bodyBytes ?? 128e6)) {
        throw new Refusal('Request exceeds the maximum allowed number of bytes', { status: 413 });
      }
      request.body = parseBody(bytes.toString());
      if (request.body?.output_config?.format) api.reviews.push(api.requests.pop()!);
      checkHeaders(incoming);
      const toMessage = await accept(request);
      const reply = await chooseReply(request, response);
      request.status = reply.error?.status ?? 200;
      if (reply.error) {
        if (reply.hold) await waitOut(reply.hold, response);
        return sendError(response, reply.error.status, reply.error);
      }
      request.reply = toMessage(reply);
      api.cost += request.cost;
      await sendMessage(response, request.reply, reply, request.body.stream);
    } catch (error) {
      request.status = error instanceof Refusal ? error.status : 400;
      throw error;
    } finally {
      request.finishedAt ??= performance.now();
      if (!retainBodies) request.shed();
    }
  }

  return api;
}
