/** As much of POP3 and SMTP as a mail client needs, on loopback. Nothing is passed on. */
import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { createInterface } from 'node:readline';
import type { Server } from './job.ts';

export interface Sent {
  to: string[];
  text: string;
}

/** `converse` is called for each connection, and gives what answers its lines. */
async function listen(
  greeting: string,
  converse: () => (line: string) => string | undefined,
): Promise<Server> {
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    sockets.add(socket);
    const answer = converse();
    socket.write(`${greeting}\r\n`);
    createInterface({ input: socket, crlfDelay: Number.POSITIVE_INFINITY })
      .on('error', () => {})
      .on('line', (line) => {
        const reply = answer(line);
        if (reply) socket[/^quit$/i.test(line) ? 'end' : 'write'](`${reply.replaceAll('\n', '\r\n')}\r\n`);
      });
    socket.on('error', () => {});
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    async stop() {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** It takes any password, and deletes nothing. */
export function startPop(messages: string[], signIns: string[]) {
  const each = (fact: (message: string, index: number) => unknown) =>
    ['+OK', ...messages.map((message, index) => `${index + 1} ${fact(message, index)}`), '.'].join('\n');
  return listen('+OK Ready', () => (line) => {
    const [verb = '', number] = line.toUpperCase().split(' ');
    if (verb === 'USER') signIns.push(line.slice('USER '.length));
    if (verb === 'STAT') return `+OK ${messages.length} ${messages.join('').length}`;
    if (verb === 'LIST') return each(({ length }) => length);
    if (verb === 'UIDL') return each((_, index) => `message-${index}`);
    if (verb === 'RETR') return `+OK\n${messages[Number(number) - 1]}\n.`;
    return ['USER', 'PASS', 'NOOP', 'QUIT'].includes(verb) ? '+OK' : '-ERR Not supported';
  });
}

export function startSmtp(sent: Sent[]) {
  return listen('220 Ready', () => {
    let to: string[] = [];
    let lines: string[] | undefined;
    return (line) => {
      if (lines && line !== '.') return void lines.push(line.replace(/^\./, ''));
      if (lines) {
        sent.push({ to, text: lines.join('\n') });
        [to, lines] = [[], undefined];
      } else if (/^RCPT/i.test(line)) to.push(/<(.*)>/.exec(line)?.[1] ?? line);
      else if (/^DATA/i.test(line)) {
        lines = [];
        return '354 Go on';
      }
      return /^QUIT/i.test(line) ? '221 Bye' : '250 OK';
    };
  });
}
