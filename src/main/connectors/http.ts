import { ReadableStream } from 'node:stream/web';
import {
  type AuthProvider,
  type FetchLike,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client';
import type { ServerOf } from '../../shared/connectors.ts';
import { unlessAborted } from '../util/waiting.ts';
import { FLOOD, type Line, MAX_BYTES } from './line.ts';

const GOODBYE_MS = 1000;

/** A line to a server at an address. The headers go to that server alone, and not to where it has people sign in. */
export function reachServer(
  { url, headers }: ServerOf<'http'>,
  send: typeof fetch,
  authProvider?: AuthProvider | OAuthClientProvider,
): Line & { transport: StreamableHTTPClientTransport } {
  const address = new URL(url);
  const broken = new AbortController();

  async function* bounded(body: AsyncIterable<Uint8Array>, { method, signal }: RequestInit) {
    let received = 0;
    try {
      for await (const chunk of body) {
        received += chunk.length;
        if (received > MAX_BYTES) return broken.abort(FLOOD);
        yield chunk;
      }
    } catch (error) {
      // The SDK would wait for the rest until its time was up.
      if (method === 'POST' && !signal?.aborted) broken.abort({ cause: 'broke off its answer.', fix: '' });
      throw error;
    }
  }

  const limited: FetchLike = async (to, init = {}) => {
    const all = new Headers(init.headers);
    if (new URL(to).origin === address.origin)
      for (const [name, value] of Object.entries(headers)) if (!all.has(name)) all.set(name, value);
    const signal = AbortSignal.any([broken.signal, ...(init.signal ? [init.signal] : [])]);
    const response = await send(to, { ...init, headers: all, signal });
    return response.ok && response.status !== 200
      ? response
      : new Response(
          response.body && (ReadableStream.from(bounded(response.body, init)) as BodyInit),
          response,
        );
  };

  const transport = new StreamableHTTPClientTransport(address, { fetch: limited, authProvider });
  return {
    transport,
    broken: broken.signal,
    log: () => '',
    async close() {
      await unlessAborted(transport.terminateSession(), AbortSignal.timeout(GOODBYE_MS)).catch(() => {});
      broken.abort({ cause: 'was disconnected.', fix: '' });
    },
  };
}
