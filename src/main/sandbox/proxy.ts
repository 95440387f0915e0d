import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { connect, createServer, isIP, type Socket } from 'node:net';
import { join } from 'node:path';
import { type Duplex, pipeline } from 'node:stream';
import { messageOf } from '../../shared/problem.ts';
import { allows, type DomainRule, isLoopback, isThisMachine, parseAuthority } from './domains.ts';
import type { Gate, Owner } from './gate.ts';

/** An import would load the whole of Node's `fetch` with it, as the window starts. */
const http = () => process.getBuiltinModule('node:http');

const CONNECT_MS = 30_000;
const PROXY_SOCKET = 'proxy';
const MOST_CONNECTIONS = 512;
const HOP_HEADERS = /^(connection|keep-alive|proxy-.*|te|upgrade)$/i;

/** A port on the sandbox's own loopback, and the name of the socket that it leads to. */
export interface Forward {
  port: number;
  socket: string;
}

export interface ProxyPlan {
  proxy: Forward;
  /** Listed ports of the host's loopback, which appear at the same port inside. */
  relays: (Forward & { host: string })[];
  /** True when a listed one cannot appear inside, so that programs must ask the proxy for loopback too. */
  loopbackByProxy: boolean;
}

/** `taken` is the proxy's port on a desktop that is running, whose programs know it. */
export function planProxy(rules: readonly DomainRule[], taken?: number): ProxyPlan {
  const local = rules.flatMap(({ host, port }) => (port && isLoopback(host) ? [{ host, port }] : []));
  const direct = local.filter(
    ({ host, port }) => port >= 1024 && port !== taken && ['localhost', '127.0.0.1'].includes(host),
  );
  const relays = new Map(direct.map((rule) => [rule.port, { ...rule, socket: `port-${rule.port}` }]));
  let port = taken ?? 3128;
  while (relays.has(port)) port++;
  return {
    proxy: { port, socket: PROXY_SOCKET },
    relays: [...relays.values()],
    loopbackByProxy: direct.length < local.length,
  };
}

class Refusal extends Error {}

interface ProxyOptions {
  gate: Gate;
  /** Where the sockets go. */
  folder: string;
  gone: AbortSignal;
  resolve?(host: string): Promise<{ address: string; family: number }[]>;
}

/** Sets where programs may connect, and ends the connections that are no longer allowed. */
export type Allow = (rules: readonly DomainRule[], relays?: ProxyPlan['relays']) => Promise<void>;

/** The only way out of a sandbox. It serves until `gone` aborts, and allows nothing at first. */
export async function startProxy({ gate, folder, gone, resolve = lookUpAll }: ProxyOptions): Promise<Allow> {
  let rules: readonly DomainRule[] = [];
  const sockets = new Set<Socket>();
  gone.addEventListener('abort', () => {
    for (const socket of sockets) socket.destroy();
  });
  function own(socket: Socket): Socket {
    sockets.add(socket);
    return socket
      .on('error', () => {})
      .on('close', () => sockets.delete(socket))
      .unref();
  }

  const owners = new WeakMap<Duplex, Owner | null>();

  function assertAllowed(host: string, port: number): void {
    if (rules.length === 0) throw new Refusal('The network is off for this task.');
    if (!allows(rules, host, port))
      throw new Refusal(`${host}:${port} is not among the domains and ports listed for this task.`);
  }

  async function dial(client: Duplex, host: string, port: number): Promise<Socket> {
    assertAllowed(host, port);
    const connection = { host, port, owner: owners.get(client) ?? null };
    const refused = await gate.admit(connection);
    if (refused) throw new Refusal(refused);
    let addresses = host === 'localhost' ? LOCALHOST : [];
    if (host !== 'localhost' && !isIP(host)) {
      // Whoever owns a name chooses its address. Only the addresses checked here are dialled.
      addresses = (await resolve(host)).filter(({ address }) => !isThisMachine(address));
      if (addresses.length === 0) throw new Refusal(`${host} leads to this computer itself.`);
    }
    gone.throwIfAborted();
    // Another task may have begun meanwhile.
    assertAllowed(host, port);
    const socket = own(
      connect({
        host,
        port,
        allowHalfOpen: true,
        noDelay: true,
        autoSelectFamily: true,
        lookup: (_host, _options, give) => give(null, addresses),
      }),
    );
    socket.on(
      'close',
      gate.track(connection, () => socket.destroy()),
    );
    try {
      await once(socket, 'connect', { signal: AbortSignal.any([gone, AbortSignal.timeout(CONNECT_MS)]) });
      return socket;
    } catch (error) {
      socket.destroy();
      throw error;
    }
  }

  async function tunnel({ url = '' }: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    try {
      const target = parseAuthority(url);
      if (!target?.port) throw new Refusal('The request names no host and port.');
      const server = await dial(client, target.host, target.port);
      client.write('HTTP/1.1 200 Connection established\r\n\r\n');
      server.write(head);
      splice(client, server);
    } catch (error) {
      const { status, text } = explain(error);
      client.resume().end(`HTTP/1.1 ${status} Not connected\r\nContent-Type: ${TEXT}\r\n\r\n${text}`);
    }
  }

  async function pass(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    try {
      const url = URL.parse(incoming.url ?? '');
      const target = url?.protocol === 'http:' ? parseAuthority(url.host) : undefined;
      if (!url || !target) throw new Refusal('The request names no http address.');
      const server = await dial(incoming.socket, target.host, target.port ?? 80);
      if (response.destroyed) return void server.destroy();
      response.on('close', () => server.destroy());
      const headers = { ...endToEnd(incoming), host: url.host };
      const outgoing = http().request({
        createConnection: () => server,
        method: incoming.method,
        path: url.pathname + url.search,
        headers,
      });
      incoming.pipe(outgoing.on('error', () => {}));
      const [reply] = (await once(outgoing, 'response')) as [IncomingMessage];
      response.writeHead(reply.statusCode ?? 502, endToEnd(reply));
      pipeline(reply, response, () => {});
    } catch (error) {
      const { status, text } = explain(error);
      response.writeHead(status, { 'content-type': TEXT }).end(text);
    }
  }

  async function listen(name: string, serve: (client: Socket) => void): Promise<void> {
    const server = createServer({ allowHalfOpen: true }, (client) =>
      gate.greet(client, (owner) => {
        owners.set(client, owner);
        serve(client);
      }),
    );
    server.maxConnections = MOST_CONNECTIONS;
    server
      .on('connection', own)
      .on('error', () => {})
      .unref();
    await once(server.listen({ path: join(folder, name), signal: gone }), 'listening', { signal: gone });
  }

  const web = http().createServer({ requestTimeout: 0 }, pass).on('connect', tunnel);
  await listen(PROXY_SOCKET, (client) => {
    web.emit('connection', client);
    client.resume();
  });
  const hosts = new Map<number, string>();
  return async (given, relays = []) => {
    rules = given;
    gate.endWhere(({ host, port }) => !allows(given, host, port));
    for (const { host, port, socket } of relays) {
      const listens = hosts.has(port);
      hosts.set(port, host);
      if (listens) continue;
      await listen(socket, (client) => {
        dial(client, hosts.get(port) ?? host, port).then(
          (server) => splice(client, server),
          () => client.destroy(),
        );
      });
    }
  };
}

const TEXT = 'text/plain; charset=utf-8';
const LOCALHOST = [
  { address: '127.0.0.1', family: 4 },
  { address: '::1', family: 6 },
];

function lookUpAll(host: string): Promise<{ address: string; family: number }[]> {
  return lookup(host, { all: true });
}

function splice(client: Duplex, server: Duplex): void {
  pipeline(client, server, () => {});
  pipeline(server, client, () => {});
}

function endToEnd({ headers }: IncomingMessage): IncomingMessage['headers'] {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !HOP_HEADERS.test(name)));
}

function explain(error: unknown): { status: number; text: string } {
  return error instanceof Refusal
    ? { status: 403, text: `Blocked by Deskhand: ${error.message}\n` }
    : { status: 502, text: `The site could not be reached: ${messageOf(error)}\n` };
}
