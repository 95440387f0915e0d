import { createConnection, type Socket } from 'node:net';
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
  /** Gives the reply's value, or its values if it has several, unchecked. It waits for ever: use it through `withDeadline`. */
  call(call: Call): Promise<unknown>;
  onSignal(listener: (member: string, body: unknown[]) => void): void;
  /** Aborts when the connection ends. */
  closed: AbortSignal;
  close(): void;
}

/** A program that says nothing for this long is frozen or busy. */
const SILENCE_MS = 500;
const TOTAL_MS = 2000;

/** Runs one job's calls. It rejects, and sends no more, once the other side falls silent or time is up. */
export async function withDeadline<T>(
  bus: Bus,
  outer: AbortSignal,
  job: (call: Bus['call'], signal: AbortSignal) => Promise<T>,
  patience = 1,
): Promise<T> {
  const ending = new AbortController();
  const signal = AbortSignal.any([outer, bus.closed, ending.signal]);
  const giveUp = (): void => ending.abort(new Error('the program is not answering'));
  const silence = setTimeout(giveUp, SILENCE_MS * patience);
  const total = setTimeout(giveUp, TOTAL_MS * patience);
  const call: Bus['call'] = async (message) => {
    signal.throwIfAborted();
    return bus.call(message).finally(() => signal.aborted || silence.refresh());
  };
  try {
    return await unlessAborted(job(call, signal), signal);
  } finally {
    clearTimeout(silence);
    clearTimeout(total);
    giveUp();
  }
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

/**
 * The library logs in by naming our user id, which a bus in a sandbox may know by another number. Naming none
 * lets the bus ask the kernel. That takes two lines, which are sent in place of the library's two attempts.
 */
function loginByKernel(stream: Socket): { authMethods: string[] } {
  const lines = ['AUTH EXTERNAL\r\n', 'DATA\r\n'];
  const write = stream.write.bind(stream);
  stream.write = (chunk: string | Uint8Array) =>
    write(typeof chunk === 'string' && chunk.startsWith('AUTH ') ? (lines.shift() ?? chunk) : chunk);
  return { authMethods: lines.map(() => 'EXTERNAL') };
}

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
  const client = createClient({ stream, ...loginByKernel(stream) });
  client.connection.on('error', close);
  stream.on('close', close).on('end', close).unref();

  return {
    closed: ended.signal,
    close,
    onSignal: (listener) =>
      void client.connection.on('message', ({ member, body }) => member && listener(member, body ?? [])),
    call: (call) =>
      new Promise((resolve, reject) => {
        // Calls made together leave in one write, and wake the bus once.
        stream.cork();
        process.nextTick(() => stream.uncork());
        client.invoke({ ...call }, (error, ...values) =>
          error ? reject(new Refusal(error.name)) : resolve(values.length > 1 ? values : values[0]),
        );
      }),
  };
}
