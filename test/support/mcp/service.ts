import { createHash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';

export async function listen(answer: RequestListener) {
  const server = createServer(answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url, stop: () => server.close().closeAllConnections() };
}

const json = (response: ServerResponse, body: object, status = 200) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/** An MCP server of the current revision that wants a token, and an authorization server that gives one. */
export async function startService() {
  const state = {
    accessTokens: new Set<string>(),
    /** Each works once. */
    refreshTokens: new Set<string>(),
    refreshes: 0,
    /** What the authorization server was sent. */
    headers: [] as object[],
    /** Parameters that replace those of the browser's return. */
    returnWith: {} as Record<string, string>,
    registers: true,
    /** Answers a call in place of the server. */
    onCall: undefined as ((response: ServerResponse) => void) | undefined,
  };
  const clients = new Map<string, string[]>();
  const codes = new Map<string, URLSearchParams>();

  function grant(response: ServerResponse, form: URLSearchParams) {
    const asked = codes.get(form.get('code') ?? '');
    codes.delete(form.get('code') ?? '');
    const challenge = createHash('sha256')
      .update(form.get('code_verifier') ?? '')
      .digest('base64url');
    const renews = state.refreshTokens.delete(form.get('refresh_token') ?? '');
    const proven =
      asked?.get('code_challenge') === challenge && asked.get('redirect_uri') === form.get('redirect_uri');
    if (!(renews || proven) || form.get('resource') !== url)
      return json(response, { error: 'invalid_grant' }, 400);
    if (renews) state.refreshes++;
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    state.accessTokens.add(access_token);
    state.refreshTokens.add(refresh_token);
    json(response, { access_token, refresh_token, token_type: 'Bearer' });
  }

  const authority = await listen(async (request, response) => {
    state.headers.push(request.headers);
    const { pathname, searchParams: query } = new URL(request.url!, authority.url);
    const body = await text(request);
    if (pathname === '/token') return grant(response, new URLSearchParams(body));
    if (pathname === '/register') {
      const [client_id, client] = [randomUUID(), JSON.parse(body)];
      if (client.application_type !== 'native') return json(response, { error: 'invalid_redirect_uri' }, 400);
      clients.set(client_id, client.redirect_uris);
      return json(response, { ...client, client_id }, 201);
    }
    if (pathname === '/authorize') {
      const [client, back, code] = [query.get('client_id')!, query.get('redirect_uri')!, randomUUID()];
      if (client !== 'registered-by-hand' && !clients.get(client)?.includes(back))
        return json(response, {}, 400);
      codes.set(code, query);
      const answer = { code, state: query.get('state')!, iss: authority.url, ...state.returnWith };
      return response.writeHead(302, { location: `${back}?${new URLSearchParams(answer)}` }).end();
    }
    json(response, {
      issuer: authority.url,
      authorization_endpoint: `${authority.url}/authorize`,
      token_endpoint: `${authority.url}/token`,
      registration_endpoint: state.registers ? `${authority.url}/register` : undefined,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
    });
  });

  async function serve(request: IncomingMessage, response: ServerResponse) {
    if (request.url === '/about')
      return json(response, { resource: url, authorization_servers: [authority.url] });
    if (request.url !== '/mcp') return json(response, {}, 404);
    const token = request.headers.authorization?.replace('Bearer ', '') ?? '';
    const challenge = { 'www-authenticate': `Bearer resource_metadata="${resource.url}/about"` };
    if (!state.accessTokens.has(token)) return response.writeHead(401, challenge).end();
    const body = await text(request);
    if (state.onCall && body.includes('tools/call')) return state.onCall(response);
    const handler = createMcpHandler(() => {
      const server = new McpServer({ name: 'mail', version: '1' });
      server.registerTool('whoami', {}, () => ({ content: [{ type: 'text', text: `Ada, by ${token}` }] }));
      return server;
    });
    const { method, headers } = request;
    const answer = await handler.fetch(
      new Request(url, { method, headers: headers as any, body: body || undefined }),
    );
    response.writeHead(answer.status, Object.fromEntries(answer.headers)).end(await answer.text());
  }
  const resource = await listen(serve);
  const url = `${resource.url}/mcp`;

  return Object.assign(state, {
    url,
    stop() {
      authority.stop();
      resource.stop();
    },
  });
}
