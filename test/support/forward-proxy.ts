import { once } from 'node:events';
import { createServer, type IncomingMessage, request } from 'node:http';
import { type AddressInfo, connect } from 'node:net';

/** An HTTP proxy on loopback. It notes every host asked for, and takes all plain requests to `target` alone. */
export async function startForwardProxy(target: string) {
  const { hostname, port } = new URL(target);
  const asked: { host: string; login?: string }[] = [];
  const note = ({ headers }: IncomingMessage) =>
    asked.push({ host: headers.host!, login: headers['proxy-authorization'] });
  const tunnels = new Set<{ destroy(): void }>();

  const server = createServer((incoming, response) => {
    note(incoming);
    const { pathname, search } = new URL(incoming.url!);
    const { method, headers } = incoming;
    const onward = request(
      { hostname, port, path: pathname + search, method, headers, agent: false },
      (reply) => reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
    incoming.pipe(onward).on('error', () => response.destroy());
    response.on('close', () => onward.destroy());
  });
  server.on('connect', (incoming, socket) => {
    note(incoming);
    const onward = connect(Number(port), hostname);
    tunnels.add(onward).add(socket);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.on('error', () => onward.destroy()).pipe(onward);
    onward.on('error', () => socket.destroy()).pipe(socket);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    asked,
    stop() {
      for (const tunnel of tunnels) tunnel.destroy();
      server.close().closeAllConnections();
    },
  };
}
