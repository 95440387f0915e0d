import Anthropic, { BadRequestError, NotFoundError } from '@anthropic-ai/sdk';
import type {
  BetaMessage,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import { bodyEncoder } from './body.ts';
import { classifyFault, wrongAddress } from './faults.ts';

const DEFAULT_BASE_URL = 'https://api.anthropic.com';
const KEY_TEST_TIMEOUT_MS = 15_000;

export interface ApiAccess {
  apiKey: string;
  baseUrl: string;
  /** The window passes Electron's, which follows the system's proxy settings. */
  fetch?: typeof fetch;
}

export type ModelRequest = MessageCreateParamsBase;

export interface StreamHooks {
  signal: AbortSignal;
  /** Gets the model's thinking and text as they arrive. */
  onText?(text: string): void;
  /** Gets what had arrived of a reply that broke off, which is still charged for. */
  onPartial?(message: BetaMessage): void;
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
  const encode = bodyEncoder();
  let named: string | undefined;

  function notTheApi(): Failure {
    const { cause, fix } = wrongAddress(baseURL);
    return new Failure(cause, fix);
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
    async stream(request, { signal, onText, onPartial }) {
      const headers = { 'content-type': 'application/json' };
      // The body is sent as given. The SDK reads the model only to warn that it retires, and once is enough.
      const params = named === request.model ? { ...request, model: '' } : request;
      named = request.model;
      const stream = sdk.beta.messages.stream(params, { signal, headers, body: encode(request) });
      let separator = '';
      const pass = (text: string): void => {
        if (!text) return;
        onText?.(separator + text);
        separator = '';
        spoke = true;
      };
      let spoke = false;
      let partial: BetaMessage | undefined;
      stream.on('thinking', pass).on('text', pass);
      stream.on('streamEvent', (event, snapshot) => {
        partial = snapshot;
        if (event.type === 'content_block_stop' && spoke) separator = '\n\n';
      });
      try {
        return await stream.finalMessage();
      } catch (error) {
        if (partial) onPartial?.(partial);
        signal.throwIfAborted();
        if (!partial) assertApi(stream.response);
        throw error;
      }
    },
    async test() {
      try {
        await listModels().catch((error: unknown) => {
          if (!(error instanceof NotFoundError)) throw error;
          return askNothing();
        });
      } catch (error) {
        const { cause, fix } = classifyFault(error, { baseUrl: baseURL }).problem;
        throw new Failure(cause, fix, { cause: error });
      }
    },
  };
}
