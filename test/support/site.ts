import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Page = string | ((request: IncomingMessage, response: ServerResponse, body: string) => void);
export type Site = Awaited<ReturnType<typeof startSite>>;

/** Pages call `report(value)`; values arrive in `site.reports`, in order. */
const REPORTER = `<script>let sent = Promise.resolve();
const report = (value) => { sent = sent.then(() => fetch('/report', { method: 'POST', body: JSON.stringify(value) })); };
</script>`;

/**
 * Serves pages on loopback. It is also the proxy that test browsers are given, and refuses every request
 * for another host, so that they have no other route.
 */
export async function startSite(pages: Record<string, Page> = {}) {
  const reports: any[] = [];
  const visits: string[] = [];
  const server = createServer(async (request, response) => {
    const url = new URL(request.url!, origin);
    if (url.port !== `${port}`) return void response.writeHead(403).end();
    const body = await text(request).catch(() => '');
    if (url.pathname === '/report') {
      if (body) reports.push(JSON.parse(body));
      return void response.end();
    }
    visits.push(url.pathname + url.search);
    const page = pages[url.pathname];
    if (typeof page === 'function') return page(request, response, body);
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html>${REPORTER}${page ?? 'Not found'}`);
  });
  server.on('connect', (request, socket) => {
    socket.on('error', () => {});
    const isOwnSocket = server.listenerCount('upgrade') > 0 && request.url === `127.0.0.1:${port}`;
    if (!isOwnSocket) return void socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    server.emit('connection', socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const origin = `http://127.0.0.1:${port}`;
  async function stop() {
    server.closeAllConnections();
    await new Promise((resolve) => server.close(resolve));
  }
  return { server, origin, port, pages, reports, visits, url: (path = '/') => origin + path, stop };
}
