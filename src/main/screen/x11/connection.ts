/// <reference path="./x11.d.ts" />
import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { Failure, messageOf } from '../../../shared/problem.ts';
import { DisplayName } from '../../../shared/tasks/desktops.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { DisplayAddress } from './address.ts';
import { cookieFile, findCookie } from './cookie.ts';
import type {
  Callback,
  Client,
  Extensions,
  Property,
  Requests,
  ScreenSetup,
  Setup,
  XEvent,
} from './protocol.ts';

export const SOCKET_FOLDER = '/tmp/.X11-unix';
const CONNECT_MS = 5000;
const REPLY_MS = 15_000;
const LAST_PREDEFINED_ATOM = 68;
const PROPERTY_WORDS = 1 << 16;

/** The server refused one request, most often because its window has just closed. */
export class XError extends Error {}

/** One connection to an X server. Every call has a deadline, and rejects once the connection is gone. */
export class XConnection {
  readonly address: DisplayAddress;
  readonly client: Client;
  readonly setup: Setup;
  readonly screen: ScreenSetup;
  readonly root: number;
  /** Aborts, with a Failure as its reason, when the connection is lost or closed. */
  readonly gone: AbortSignal;
  readonly #socket: Socket;
  readonly #ending = new AbortController();
  readonly #waiting = new Set<(error: unknown) => void>();

  constructor(address: DisplayAddress, socket: Socket, client: Client, setup: Setup, screen: ScreenSetup) {
    this.address = address;
    this.client = client;
    this.setup = setup;
    this.screen = screen;
    this.root = screen.root;
    this.gone = this.#ending.signal;
    this.#socket = socket;
    // The package shares one atom cache between all connections, though each server numbers its own.
    const predefined = Object.entries(client.atoms).filter(([, atom]) => atom <= LAST_PREDEFINED_ATOM);
    client.atoms = Object.assign(Object.create(null), Object.fromEntries(predefined));
    client.atom_names = {};
    const lost = (): void =>
      this.#end(
        new Failure(`Display ${address.display} has gone away.`, 'Start it again, or choose another.'),
      );
    socket.on('end', lost).on('close', lost);
  }

  /** Sends a core request. One with no reply resolves once the server has carried it out. */
  request<Name extends keyof Requests>(
    name: Name,
    ...args: Parameters<Requests[Name]>
  ): Promise<ReturnType<Requests[Name]>> {
    return this.call((done) => Reflect.apply(Reflect.get(this.client, name), this.client, [...args, done]));
  }

  /** Turns a call that takes a callback, such as an extension's request, into a promise. */
  call<T>(send: (done: Callback<T>) => void): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    if (this.gone.aborted) return Promise.reject(this.gone.reason);
    const timer = setTimeout(() => reject(notAnswering(this.address)), REPLY_MS);
    this.#waiting.add(reject);
    try {
      send((error, reply) => {
        if (error) reject(new XError(error.message));
        else resolve(reply);
        return true;
      });
    } catch (error) {
      reject(error);
    }
    return promise.finally(() => {
      clearTimeout(timer);
      this.#waiting.delete(reject);
    });
  }

  /** Sends an extension's request that the package lacks. Gives the reply from its ninth byte on. */
  rawRequest(major: number, minor: number, body: Buffer): Promise<Buffer> {
    const header = Buffer.from([major, minor, 0, 0]);
    header.writeUInt16LE(1 + body.length / 4, 2);
    return this.call((done) => {
      this.client.replies[++this.client.seq_num] = [(reply: Buffer) => reply, done];
      this.client.pack_stream.put(Buffer.concat([header, body]));
      this.client.pack_stream.submit(true);
    });
  }

  /** Resolves once the server has carried out everything sent so far. */
  async sync(): Promise<void> {
    await this.request('GetInputFocus');
  }

  async atom(name: string): Promise<number> {
    return this.client.atoms[name] ?? this.request('InternAtom', false, name);
  }

  /** Undefined when the window has no such property, or has closed. */
  async property(window: number, name: string): Promise<Property | undefined> {
    try {
      const property = await this.request(
        'GetProperty',
        0,
        window,
        await this.atom(name),
        0,
        0,
        PROPERTY_WORDS,
      );
      return property.type === 0 ? undefined : property;
    } catch (error) {
      if (error instanceof XError) return undefined;
      throw error;
    }
  }

  /** A property that holds text. The parts of a list, such as WM_CLASS, are joined by NUL. */
  async textProperty(window: number, name: string): Promise<string | undefined> {
    const property = await this.property(window, name);
    const encoding = property?.type === this.client.atoms.STRING ? 'latin1' : 'utf8';
    return property?.data.toString(encoding).replace(/\0$/, '');
  }

  /** A property that holds numbers, atoms or windows. Empty when there is none. */
  async numberProperty(window: number, name: string): Promise<number[]> {
    const property = await this.property(window, name);
    if (property?.format !== 32) return [];
    return Array.from({ length: property.data.length >> 2 }, (_, index) =>
      property.data.readUInt32LE(index * 4),
    );
  }

  /** Whether one connection made both windows. */
  sameClient(a: number, b: number): boolean {
    return ((a ^ b) & ~this.setup.resource_mask) === 0;
  }

  /** Undefined when the server lacks it. */
  async extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name] | undefined> {
    try {
      return await this.call<Extensions[Name]>((done) => this.client.require(name, done));
    } catch (error) {
      if (error instanceof XError) return undefined;
      throw error;
    }
  }

  /** Gives a function that stops listening. */
  onEvent(listener: (event: XEvent) => void): () => void {
    this.client.on('event', listener);
    return () => void this.client.off('event', listener);
  }

  /** Requests still on their way may be dropped: call `sync` first if they matter. */
  close(): void {
    this.#end(new Failure(`The connection to display ${this.address.display} is closed.`));
  }

  #end(reason: Failure): void {
    if (this.gone.aborted) return;
    this.#socket.destroy();
    this.#ending.abort(reason);
    for (const reject of this.#waiting) reject(reason);
  }
}

function notAnswering({ display }: DisplayAddress): Failure {
  return new Failure(`Display ${display} is not answering.`, 'Check that it has not frozen, and try again.');
}

async function opened(socket: Socket, deadline: AbortSignal): Promise<Socket> {
  try {
    await once(socket, 'connect', { signal: deadline });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

function openSocket(host: string, number: number, deadline: AbortSignal): Promise<Socket> {
  if (host !== '' && host !== 'unix') {
    return opened(
      connect({ host: host.replace(/^\[|\]$/g, ''), port: 6000 + number, noDelay: true }),
      deadline,
    );
  }
  const path = `${SOCKET_FOLDER}/X${number}`;
  // A server whose /tmp is not ours can still be reached by its abstract name.
  return opened(connect(path), deadline).catch(() => opened(connect(`\0${path}`), deadline));
}

export async function connectDisplay(address: DisplayAddress): Promise<XConnection> {
  const { display } = address;
  if (!DisplayName.safeParse(display).success) {
    throw new Failure(`“${display}” is not the name of a display.`, 'Use a name such as :1 or localhost:10.');
  }
  const colon = display.lastIndexOf(':');
  const [number = 0, screenNumber = 0] = display
    .slice(colon + 1)
    .split('.')
    .map(Number);
  // Loaded on first use, to keep the window's start quick.
  const { default: x11 } = await import('x11');
  const deadline = AbortSignal.timeout(CONNECT_MS);
  let socket: Socket;
  try {
    socket = await openSocket(display.slice(0, colon), number, deadline);
  } catch (cause) {
    if (deadline.aborted) throw notAnswering(address);
    throw new Failure(`There is no display ${display}.`, 'Check that it is running, or choose another.', {
      cause,
    });
  }
  // A broken socket also closes, which is where the loss is reported.
  socket.on('error', () => {});

  try {
    const auth = await findCookie(address, number, socket.remoteAddress);
    const greeting = Promise.withResolvers<Setup>();
    const options = { display: `:${number}`, stream: socket, auth, disableBigRequests: true };
    const client = x11.createClient(options, (error, setup) =>
      error ? greeting.reject(error) : greeting.resolve(setup),
    );
    // Later errors belong to requests that nobody waits for, and must not end the process.
    client.on('error', greeting.reject).setMaxListeners(0);
    const setup = await unlessAborted(greeting.promise, deadline);
    const screen = setup.screen[screenNumber];
    if (!screen)
      throw new Failure(
        `Display ${display} has no screen ${screenNumber}.`,
        'Leave out the part after the dot.',
      );
    return new XConnection(address, socket, client, setup, screen);
  } catch (error) {
    socket.destroy();
    if (error instanceof Failure) throw error;
    if (deadline.aborted) throw notAnswering(address);
    const reason = messageOf(error).replace('X server connection failed: ', '').trim();
    throw new Failure(
      `Display ${display} refused the connection (${reason}).`,
      `Name the Xauthority file that holds its cookie; ${cookieFile(address)} was tried.`,
    );
  }
}
