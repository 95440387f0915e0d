import { parentPort, Worker } from 'node:worker_threads';
import { type BirpcReturn, createBirpc } from 'birpc';
import { Failure, type Problem } from '../../shared/problem.ts';

interface RpcMessage {
  e?: unknown;
  problem?: Problem;
}

interface Port {
  postMessage(message: object): void;
  on(event: 'message', listener: (message: unknown) => void): unknown;
}

/** Calls between two threads, or two processes. */
export function connect<Remote extends object, Local extends object>(
  port: Port,
  local: Local,
): BirpcReturn<Remote, Local> {
  return createBirpc<Remote, Local>(local, {
    post: (message) => port.postMessage(message),
    on: (listener) => void port.on('message', listener),
    // Cloning turns any error into a plain Error, so a Failure crosses as its problem.
    serialize: (message: RpcMessage) =>
      message.e instanceof Failure ? { ...message, problem: message.e.problem } : message,
    deserialize: (message: RpcMessage) =>
      message.problem ? { ...message, e: Failure.of(message.problem) } : message,
    timeout: -1,
  });
}

export interface Thread<Remote extends object> {
  /** The thread's functions, each returning a promise. They reject once the thread has ended. */
  remote: BirpcReturn<Remote, object>;
  close(): Promise<void>;
}

/** Starts a worker thread that calls `serveThread`. It may call the `callbacks` in turn. */
export function startThread<Remote extends object>(url: URL, callbacks: object = {}): Thread<Remote> {
  const worker = new Worker(url);
  const remote = connect<Remote, object>(worker, callbacks);
  worker.on('error', (error: Error) => remote.$close(error));
  worker.on('exit', () => remote.$close(new Error('a background thread has ended')));
  return { remote, close: async () => void (await worker.terminate()) };
}

/** Offers functions to the thread's parent, and gives the parent's callbacks. */
export function serveThread<Callbacks extends object = object>(
  functions: object,
): BirpcReturn<Callbacks, object> {
  if (!parentPort) throw new Error('serveThread must run in a worker thread');
  return connect<Callbacks, object>(parentPort, functions);
}
