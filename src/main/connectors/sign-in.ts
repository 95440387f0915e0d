import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { auth, IssuerMismatchError, OAuthError, UnauthorizedError } from '@modelcontextprotocol/client';
import { Failure, messageOf } from '../../shared/problem.ts';
import { shorten } from '../../shared/text.ts';
import { unlessAborted } from '../util/waiting.ts';
import { type ConnectionParts, newClient } from './connection.ts';
import { isSafeAddress, revealed } from './credentials.ts';
import { faultOf, timeoutOf } from './faults.ts';
import { reachServer } from './http.ts';
import { type Grant, providerFor } from './login.ts';

const PATIENCE_MS = 5 * 60_000;

export interface SignInOptions {
  /** Shows the service's page to the person. */
  open(url: string): unknown;
  signal?: AbortSignal;
}

/** Listens on this computer for the browser's return. Only a request that knows `state` counts. */
async function awaitReturn(port: number | undefined, state: string) {
  const { promise: returned, resolve } = Promise.withResolvers<URLSearchParams>();
  const listener = createServer(({ url = '' }, response) => {
    const query = URL.parse(url, 'http://127.0.0.1')?.searchParams;
    const isOurs = query?.get('state') === state;
    response.writeHead(isOurs ? 200 : 400, {
      'content-type': 'text/plain; charset=utf-8',
      connection: 'close',
    });
    const words = isOurs
      ? 'You can close this page and go back to Deskhand.'
      : 'Deskhand does not wait for this.';
    response.end(words, () => isOurs && resolve(query));
  }).listen(port ?? 0, '127.0.0.1');
  await once(listener, 'listening').catch(() => {
    throw new Failure(
      `Port ${port} is in use, and the sign-in returns there.`,
      'Close the program that has it.',
    );
  });
  // A port that is fixed belongs to an address that the person registered, and such addresses name localhost.
  const redirect = `http://${port ? 'localhost' : '127.0.0.1'}:${(listener.address() as AddressInfo).port}/callback`;
  return { redirect, returned, close: () => listener.close().closeAllConnections() };
}

/** Has the person sign in with OAuth in their own browser. An earlier sign-in stays until this one has worked. */
export async function signIn(
  { connector, secrets, login, fetch }: ConnectionParts,
  { open, signal }: SignInOptions,
): Promise<void> {
  const failure = (why: string, fix = 'Try again.') =>
    new Failure(`Signing in to “${connector.name}” did not work: ${why}.`, fix);
  const server = revealed(connector, secrets);
  if (server.type !== 'http')
    throw failure('it is a program on this computer', 'Give it a token in a variable.');
  if (!isSafeAddress(server.url)) throw failure('its address is not encrypted', 'Use its https address.');
  const { clientId, clientSecret, callbackPort } = server.oauth ?? {};
  const state = randomUUID();
  const back = await awaitReturn(callbackPort, state);
  const client = clientId ? { client_id: clientId, client_secret: clientSecret } : undefined;
  const grant: Grant = { redirect: back.redirect, client };
  const pages: URL[] = [];
  const provider = providerFor(grant, state, (url) => void pages.push(url));
  const line = reachServer(server, fetch, provider);
  const late = AbortSignal.timeout(PATIENCE_MS);
  const stop = AbortSignal.any([late, ...(signal ? [signal] : [])]);

  const flow = async (): Promise<void> => {
    // The server's refusal says where to sign in, and for what. Some refuse only a call.
    await newClient('auto')
      .connect(line.transport, { timeout: timeoutOf(connector) })
      .catch((error: unknown) => {
        if (!(error instanceof UnauthorizedError)) throw error;
      });
    const fetchFn: typeof fetch = (to, init) => fetch(to, { ...init, signal: stop });
    if (pages.length === 0) await auth(provider, { serverUrl: server.url, fetchFn });
    const [page] = pages;
    if (!page || !isSafeAddress(page.href)) throw failure('its sign-in page has no https address', '');
    stop.throwIfAborted();
    await open(page.href);
    await line.transport.finishAuth(await back.returned);
  };

  try {
    await unlessAborted(flow(), stop);
    await login.save(grant);
  } catch (error) {
    if (stop.aborted)
      throw failure(late.aborted ? 'it was not finished within 5 minutes' : 'it was cancelled');
    if (error instanceof IssuerMismatchError)
      throw failure('the answer came from another service than was asked');
    if (error instanceof OAuthError)
      throw failure(`the service said “${shorten(secrets.redact(messageOf(error)), 200)}”`);
    if (!grant.client && /regist/i.test(messageOf(error))) {
      throw failure(
        'the service does not let Deskhand register itself',
        'Register a client there and add the connector again with its id, or use a token.',
      );
    }
    throw faultOf(error, connector, secrets.redact);
  } finally {
    back.close();
    await line.close();
  }
}
