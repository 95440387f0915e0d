import Anthropic from '@anthropic-ai/sdk';
import type {
  BetaMessage,
  MessageCreateParamsBase,
} from '@anthropic-ai/sdk/resources/beta/messages/messages';
import { Failure } from '../../shared/problem.ts';
import { bodyEncoder } from './body.ts';
import { classifyFault } from './faults.ts';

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
  return {
    baseUrl: baseURL,
    async stream(request, { signal, onText, onPartial }) {
      const headers = { 'content-type': 'application/json' };
      const stream = sdk.beta.messages.stream(request, { signal, headers, body: encode(request) });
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
        throw signal.aborted ? signal.reason : error;
      }
    },
    async test() {
      try {
        await sdk.models.list({ limit: 1 }, { timeout: KEY_TEST_TIMEOUT_MS });
      } catch (error) {
        const { cause, fix } = classifyFault(error, { baseUrl: baseURL }).problem;
        throw new Failure(cause, fix, { cause: error });
      }
    },
  };
}
