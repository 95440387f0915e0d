import { randomUUID } from 'node:crypto';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { afterEach, beforeEach, expect, test } from 'vitest';
import type { Connectors } from '../../../src/main/connectors/connectors.ts';
import { type Core, openCore } from '../../../src/main/core.ts';
import { listen, startService } from '../../support/mcp/service.ts';
import { tempFolder } from '../../support/temp.ts';

let core: Core;
let connectors: Connectors;
let service: Awaited<ReturnType<typeof startService>>;
beforeEach(async () => {
  [core, service] = await Promise.all([openCore({ env: { DESKHAND_HOME: tempFolder() } }), startService()]);
  connectors = await core.connectors();
});
afterEach(async () => {
  service.stop();
  await core.close();
});

const signal = new AbortController().signal;
const browser = { open: (url: string) => fetch(url) };

async function add(url: string, ...pairs: string[]) {
  await connectors.add({ name: 'mail', text: url, pairs });
  return connectors.check('mail');
}

async function call(name: string, input = {}) {
  const connection = await connectors.connect(await connectors.get('mail'), await core.secrets.load());
  try {
    const tool = (await connection.offering(signal)).tools.find((each) => each.name === name)!;
    return connection.redact(((await connection.call(tool, input, signal)).content[0] as any).text);
  } finally {
    await connection.close();
  }
}

test('the reference server works over HTTP in the previous revision, and its session is ended', async () => {
  const sessions = new Map<unknown, any>();
  const host = await listen(async (request, response) => {
    let transport = sessions.get(request.headers['mcp-session-id']);
    if (!transport) {
      transport = new StreamableHTTPServerTransport({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: (id: string) => void sessions.set(id, transport),
        onsessionclosed: (id: string) => void sessions.delete(id),
      });
      const { server, cleanup } = createEverything();
      transport.onclose = cleanup;
      await server.connect(transport);
    }
    await transport.handleRequest(request, response);
  });
  expect((await add(host.url)).about).toContain('MCP 2025-11-25');
  expect([await call('get-sum', { a: 2, b: 3 }), sessions.size]).toEqual([
    expect.stringContaining('is 5'),
    0,
  ]);
  host.stop();
  expect(await connectors.check('mail')).toMatchObject({
    state: 'failed',
    problem: { cause: expect.stringContaining('could not be reached') },
    tools: expect.arrayContaining([expect.objectContaining({ name: 'echo' })]),
  });
});

test('a token comes from a stored secret, unless that is tied to another site', async () => {
  const save = (value: string, site: string) =>
    core.secrets.save({ name: 'key', value, site, place: 'memory' });
  const header = 'Authorization: Bearer {{secret:key}}';
  service.accessTokens.add('token-4471');
  expect((await add(service.url, header)).problem?.cause).toContain('“key”, which is not stored');
  await save('token-4471', 'other.example');
  expect((await connectors.check('mail')).problem?.cause).toContain('only for other.example');
  await save('token-0000', '127.0.0.1');
  expect((await connectors.check('mail')).problem?.cause).toContain('refused its credentials');
  await save('token-4471', '127.0.0.1');
  expect((await connectors.check('mail')).about).toBe('mail 1 · MCP 2026-07-28');
  expect(await call('whoami')).toBe('Ada, by {{secret:key}}');
  expect((await add(`${service.url}/old`, header)).problem?.cause).toContain('HTTP 404');
});

test('an answer that floods or breaks off is an error at once', async () => {
  service.accessTokens.add('token-4471');
  await add(service.url, 'Authorization: Bearer token-4471');
  const stream = { 'content-type': 'text/event-stream' };
  service.onCall = (response) => response.writeHead(200, stream).write(`data: ${'x'.repeat(17_000_000)}`);
  await expect(call('whoami')).rejects.toThrow('sent more than 16 MB');
  service.onCall = (response) => response.writeHead(200, stream).write('data: {', () => response.destroy());
  await expect(call('whoami')).rejects.toThrow(/broke off its answer.*may have taken effect/);
});

test('OAuth signs in, renews a token once for all who share it, and ends with the connector', async () => {
  expect((await add(service.url, 'X-Team: blue')).state).toBe('sign-in');
  expect(service.headers).toEqual([]);
  expect(await connectors.signIn('mail', browser)).toMatchObject({ state: 'ready', signedIn: true });
  expect(JSON.stringify(service.headers)).not.toContain('blue');

  service.accessTokens.clear();
  expect(await Promise.all([call('whoami'), call('whoami')])).toEqual(['Ada, by [token]', 'Ada, by [token]']);
  expect(service.refreshes).toBe(1);

  service.accessTokens.clear();
  service.refreshTokens.clear();
  await expect(call('whoami')).rejects.toThrow('needs you to sign in');
  await connectors.signIn('mail', browser);
  await connectors.setPolicy('mail', [{ name: 'whoami' }], 'allow');
  // Another address under the same name inherits nothing.
  expect([(await add(`${service.url}?b`)).signedIn, await core.rules.list()]).toEqual([false, []]);
});

test('a sign-in that is refused, mixed up or cancelled leaves nothing', async () => {
  await add(service.url);
  service.returnWith = { code: '', error: 'access_denied' };
  await expect(connectors.signIn('mail', browser)).rejects.toThrow('the service said “access_denied”');
  service.returnWith = { iss: 'https://other.example' };
  await expect(connectors.signIn('mail', browser)).rejects.toThrow('another service');

  service.returnWith = { state: 'stale' };
  const cancel = new AbortController();
  const open = async (url: string) => cancel.abort((await fetch(url)).status);
  await expect(connectors.signIn('mail', { open, signal: cancel.signal })).rejects.toThrow('cancelled');
  expect([cancel.signal.reason, service.accessTokens.size]).toEqual([400, 0]);

  Object.assign(service, { returnWith: {}, registers: false });
  await expect(connectors.signIn('mail', browser)).rejects.toThrow('does not let Deskhand register');
  expect((await connectors.show('mail')).signedIn).toBe(false);
  await connectors.add({
    text: JSON.stringify({ mail: { url: service.url, oauth: { clientId: 'registered-by-hand' } } }),
  });
  expect((await connectors.signIn('mail', browser)).state).toBe('ready');
});
