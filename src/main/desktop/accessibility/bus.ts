import { createConnection } from 'node:net';
import dbus, { type MessageBus } from '@homebridge/dbus-native';
import { unlessAborted } from '../../util/waiting.ts';

export interface Call {
  destination: string;
  path: string;
  interface: string;
  member: string;
  signature?: string;
  body?: unknown[];
}

/** The other side answered with an error: the object has gone, or lacks the interface. */
export class Refusal extends Error {}

export interface Bus {
  /** Gives the reply's first value, unchecked. */
  call(call: Call, signal: AbortSignal): Promise<unknown>;
  /** Aborts when the connection ends. */
  closed: AbortSignal;
  close(): void;
}

/** Any program on a display can set its bus address, so only local sockets count: other kinds start programs. */
export function socketOf(address: string): string | undefined {
  const [, kind, value] = /(?:^|;)unix:(?:[^;]*,)?(path|abstract)=([^,;]+)/.exec(address) ?? [];
  if (!value) return undefined;
  try {
    return (kind === 'abstract' ? '\0' : '') + decodeURIComponent(value);
  } catch {
    return undefined;
  }
}

/** The library's own types leave this out. */
const { createClient } = dbus as unknown as { createClient(options: object): MessageBus };

export function connectBus(socket: string): Bus {
  const stream = createConnection(socket);
  const ended = new AbortController();
  const close = (): void => {
    ended.abort(new Error('the accessibility bus has closed'));
    stream.destroy();
  };
  // The library parses in this event, and throws on bytes that are not D-Bus.
  const emit = stream.emit.bind(stream) as (...event: unknown[]) => boolean;
  stream.emit = (...event: unknown[]) => {
    try {
      return emit(...event);
    } catch {
      close();
      return true;
    }
  };
  const client = createClient({ stream, authMethods: ['EXTERNAL'] });
  client.connection.on('error', close);
  stream.on('close', close).on('end', close).unref();

  const waiting = new Set<(reason: unknown) => void>();
  ended.signal.addEventListener('abort', () => {
    for (const reject of waiting) reject(ended.signal.reason);
  });

  return {
    closed: ended.signal,
    close,
    async call(call, signal) {
      signal.throwIfAborted();
      ended.signal.throwIfAborted();
      const { promise, resolve, reject } = Promise.withResolvers<unknown>();
      waiting.add(reject);
      client.invoke({ ...call }, (error, value) =>
        error ? reject(new Refusal(error.name)) : resolve(value),
      );
      return unlessAborted(promise, signal).finally(() => waiting.delete(reject));
    },
  };
}
