import Anthropic, { BadRequestError, NotFoundError } from '@anthropic-ai/sdk';
import type {
  BetaMessage,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import { classifyFault, wrongAddress } from './faults.ts';
import { type ReplyHooks, readReply } from './reply.ts';

const DEFAULT_BASE_URL = 'https://api.anthropic.com';
const KEY_TEST_TIMEOUT_MS = 15_000;

export interface ApiAccess {
  apiKey: string;
  baseUrl: string;
  /** The window passes Electron's, which follows the system's proxy settings. */
  fetch?: typeof fetch;
}

export type ModelRequest = MessageCreateParamsBase;

export interface StreamHooks extends ReplyHooks {
  signal: AbortSignal;
  /** Gets the id by which the API's support knows the request. */
  onRequestId?(id: string): void;
}

export interface ModelClient {
  baseUrl: string;
  /** Gives a complete reply or throws. It never retries. */
  stream(request: ModelRequest, hooks: StreamHooks): Promise<BetaMessage>;
  /** Checks the key and the address without spending anything. Throws a Failure. */
  test(): Promise<void>;
}

export function createClient({ apiKey, baseUrl, fetch }: ApiAccess): ModelClient {
  const baseURL = baseUrl || DEFAULT_BASE_URL;
  // Retries happen in the loop, where the person can see them.
  const sdk = new Anthropic({ apiKey, authToken: null, baseURL, fetch, maxRetries: 0, logLevel: 'off' });
  let named: string | undefined;

  function notTheApi(): Failure {
    return Failure.of(wrongAddress(baseURL));
  }

  /** A website answers any path with a page, which the SDK takes for an empty reply. */
  function assertApi(response: Response | null | undefined): void {
    if (response?.headers.get('content-type')?.includes('html')) throw notTheApi();
  }

  async function listModels(): Promise<void> {
    const listing = sdk.models.list({ limit: 1 }, { timeout: KEY_TEST_TIMEOUT_MS });
    assertApi((await listing.withResponse()).response);
  }

  /** Some gateways pass on only messages. An empty one is free, and is called invalid only once the key is accepted. */
  async function askNothing(): Promise<void> {
    try {
      await sdk.post('/v1/messages', { body: {}, timeout: KEY_TEST_TIMEOUT_MS });
    } catch (error) {
      if (error instanceof BadRequestError && error.type === 'invalid_request_error') return;
      throw error;
    }
    throw notTheApi();
  }

  return {
    baseUrl: baseURL,
    async stream(request, { signal, onRequestId, ...hooks }) {
      const { betas, ...body } = { ...request, stream: true as const };
      // The SDK reads the model here only to warn that it retires, and once is enough.
      const params = { ...body, betas, model: named === body.model ? '' : body.model };
      named = body.model;
      const cancel = new AbortController();
      const abort = (): void => cancel.abort(signal.reason);
      signal.throwIfAborted();
      signal.addEventListener('abort', abort);
      try {
        const response = await sdk.beta.messages.create(params, { body, signal: cancel.signal }).asResponse();
        const id = response.headers.get('request-id');
        if (id) onRequestId?.(id);
        assertApi(response);
        return await readReply(sdk, response, body.max_tokens, cancel, hooks);
      } finally {
        signal.removeEventListener('abort', abort);
        cancel.abort();
      }
    },
    async test() {
      try {
        await listModels().catch((error: unknown) => {
          if (!(error instanceof NotFoundError)) throw error;
          return askNothing();
        });
      } catch (error) {
        throw Failure.of(classifyFault(error, { baseUrl: baseURL }).problem, { cause: error });
      }
    },
  };
}
