import { APIError, BadRequestError, NotFoundError } from '@anthropic-ai/sdk';
import type {
  BetaMessage,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { ModelInfo as Listing } from '@anthropic-ai/sdk/resources/models';
import { Failure } from '../../shared/problem.ts';
import { type ApiAccess, connect } from './connect.ts';
import { classifyFault, wrongAddress } from './faults.ts';
import { plainRequest } from './plain-request.ts';
import { type ReplyHooks, readReply } from './reply.ts';
import { requestBytes } from './request-bytes.ts';
import type { Route } from './route.ts';

const KEY_TEST_TIMEOUT_MS = 15_000;
const LOOK_UP_TIMEOUT_MS = 2000;
/** A model on the person's own machine may be silent for long, however short its reply. */
const LOCAL_PATIENCE_TOKENS = 32_000;

export type ModelRequest = MessageCreateParamsBase;

export interface StreamHooks extends ReplyHooks {
  signal: AbortSignal;
  /** Gets the id by which the API's support knows the request. */
  onRequestId?(id: string): void;
}

export interface ModelClient {
  route: Route;
  baseUrl: string;
  /** Gives a complete reply or throws. It never retries. */
  stream(request: ModelRequest, hooks: StreamHooks): Promise<BetaMessage>;
  /** What the API says of a model, where it says anything. It never rejects. */
  lookUp(model: string, signal?: AbortSignal): Promise<Partial<Listing> | undefined>;
  /** Checks the key and the address without spending anything. A cloud's address includes the model. Throws a Failure. */
  test(model: string): Promise<void>;
}

export async function createClient(access: ApiAccess): Promise<ModelClient> {
  const { route } = access;
  const { provider } = route;
  const sdk = await connect(access);
  const baseUrl = sdk.baseURL;
  let named: string | undefined;

  function notTheApi(): Failure {
    return Failure.of(wrongAddress({ provider, baseUrl }));
  }

  /** A website answers any path with a page, which the SDK takes for an empty reply. */
  function assertApi(response: Response | null | undefined): void {
    if (response?.headers.get('content-type')?.includes('html')) throw notTheApi();
  }

  async function listModels(): Promise<void> {
    const listing = sdk.get('/v1/models', { query: { limit: 1 }, timeout: KEY_TEST_TIMEOUT_MS });
    assertApi((await listing.withResponse()).response);
  }

  /** Clouds and some gateways pass on only messages. An empty one is free, and is called invalid only once the key is accepted. */
  async function askNothing(body: object): Promise<void> {
    try {
      await sdk.post('/v1/messages', { body, timeout: KEY_TEST_TIMEOUT_MS });
    } catch (error) {
      if (error instanceof BadRequestError && error.type === 'invalid_request_error') return;
      // Other servers each have their own words for it.
      const invalid = provider === 'local' ? [400, 422, 500] : [400];
      if (provider !== 'anthropic' && error instanceof APIError && invalid.includes(error.status)) return;
      throw error;
    }
    throw notTheApi();
  }

  return {
    route,
    baseUrl,
    async stream(request, { signal, onRequestId, ...hooks }) {
      const isLocal = provider === 'local';
      const model = route.model(request.model);
      const fitting = isLocal ? plainRequest(request, model) : request;
      const { betas, ...body } = { ...fitting, model: route.wireId(model.id), stream: true as const };
      // The SDK reads the model here only to warn that it retires, and once is enough.
      const params = { ...body, betas, model: named === body.model ? '' : body.model };
      named = body.model;
      // The clouds' clients rewrite the body, so they need it as an object.
      const sent =
        isLocal || provider === 'anthropic'
          ? { body: requestBytes(body), headers: { 'content-type': 'application/json' } }
          : { body };
      const cancel = new AbortController();
      const abort = (): void => cancel.abort(signal.reason);
      signal.throwIfAborted();
      signal.addEventListener('abort', abort);
      try {
        const response = await sdk.beta.messages
          .create(params, { ...sent, signal: cancel.signal })
          .asResponse();
        const id = response.headers.get('request-id') ?? response.headers.get('x-amzn-requestid');
        if (id) onRequestId?.(id);
        assertApi(response);
        const longest = Math.max(body.max_tokens, isLocal ? LOCAL_PATIENCE_TOKENS : 0);
        return await readReply(sdk, response, longest, cancel, hooks);
      } finally {
        signal.removeEventListener('abort', abort);
        cancel.abort();
      }
    },
    async lookUp(model, signal) {
      if (provider !== 'anthropic') return undefined;
      const path = `/v1/models/${encodeURIComponent(model)}`;
      const inTime = AbortSignal.any([AbortSignal.timeout(LOOK_UP_TIMEOUT_MS), ...(signal ? [signal] : [])]);
      return sdk.get<Listing>(path, { signal: inTime }).catch(() => undefined);
    },
    async test(id) {
      const model = provider === 'anthropic' ? undefined : route.wireId(route.model(id).id);
      try {
        if (model) return await askNothing({ model });
        await listModels().catch((error: unknown) => {
          if (!(error instanceof NotFoundError)) throw error;
          return askNothing({});
        });
      } catch (error) {
        const { problem } = classifyFault(error, { provider, baseUrl, model, testing: true });
        throw Failure.of(problem, { cause: error });
      }
    },
  };
}
