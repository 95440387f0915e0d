import { homedir } from 'node:os';
import { deserializeMessage, serializeMessage, type Transport } from '@modelcontextprotocol/client';
import type { ServerOf } from '../../shared/connectors.ts';
import { localPrograms } from '../programs/local.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { unlessAborted } from '../util/waiting.ts';
import { FLOOD, type Line, MAX_BYTES } from './line.ts';

/** All that a server gets of the person's environment, which may hold keys for anything. */
const INHERITED =
  /^(HOME|LOGNAME|PATH|SHELL|TERM|USER|TZ|TMPDIR|LANG|LC_\w+|XDG_\w+|(WAYLAND_)?DISPLAY|XAUTHORITY|DBUS_SESSION_BUS_ADDRESS|(HTTPS?|NO)_PROXY|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS)$/i;
const LOG_LENGTH = 600;
/** How long a server has to end by itself, and its last words to arrive. */
const GRACE_MS = 500;

/** Starts a server. Unlike with the SDK's own transport, all that it starts ends with it, and with Deskhand. */
export async function startServer(server: ServerOf<'stdio'>, secrets: Redactor): Promise<Line> {
  const withheld = Object.keys(process.env).filter((name) => !INHERITED.test(name));
  const programs = localPrograms({
    cwd: server.cwd ?? homedir(),
    env: { ...Object.fromEntries(withheld.map((name) => [name, undefined])), ...server.env },
  });
  const program = await programs.spawn([server.command, ...server.args]).catch(async (error: unknown) => {
    await programs.close();
    throw error;
  });
  const broken = new AbortController();
  const briefly = (wait: Promise<unknown>) =>
    unlessAborted(wait, AbortSignal.timeout(GRACE_MS)).catch(() => {});
  const logged = secrets.stream();
  let [log, partial, received] = ['', '', 0];
  const note = (text: string): void => {
    log = (log + logged.write(text)).slice(-LOG_LENGTH);
  };

  const transport: Transport = {
    start: async () => {},
    async send(message) {
      if ('method' in message) received = 0;
      program.stdin.write(serializeMessage(message));
    },
    close: async () => transport.onclose?.(),
  };

  /** Gives whether it was a message. Many servers also print greetings there. */
  function deliver(line: string): boolean {
    if (!line.trimStart().startsWith('{')) return false;
    try {
      transport.onmessage?.(deserializeMessage(line));
      return true;
    } catch {
      return false;
    }
  }

  function read(chunk: string): void {
    const [first, ...others] = chunk.split('\n');
    const lines = [partial + first, ...others];
    partial = lines.pop() ?? '';
    const stray = lines.filter((line) => line && !deliver(line));
    if (stray.length > 0) note(`${stray.slice(-20).join('\n')}\n`);
  }

  const streams = [[program.stdout, read] as const, [program.stderr, note] as const];
  const drained = streams.map(([stream, take]) => {
    stream.setEncoding('utf8').on('data', (chunk: string) => {
      received += chunk.length;
      if (received <= MAX_BYTES) return take(chunk);
      broken.abort(FLOOD);
      stream.destroy();
    });
    return new Promise((resolve) => stream.once('close', resolve));
  });
  void program.exited.then(async (status) => {
    await briefly(Promise.all(drained));
    broken.abort({ cause: `ended with exit status ${status}.`, fix: '' });
  });

  return {
    transport,
    broken: broken.signal,
    log: () => (broken.signal.reason === FLOOD ? '' : log.trim()),
    async close() {
      program.stdin.end();
      await briefly(program.exited);
      // A container's client passes this on, which it cannot do once it is killed.
      if (!broken.signal.aborted || broken.signal.reason === FLOOD) program.kill('SIGTERM');
      await briefly(program.exited);
      await programs.close();
    },
  };
}
