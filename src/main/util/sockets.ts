import { once } from 'node:events';
import { mkdir, open, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { basename, dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { Failure, messageOf, type Problem, problemOf } from '../../shared/problem.ts';

const PATIENCE_MS = 15_000;

/** A socket's address holds only 107 bytes, so it is reached through its open folder. */
async function shortPath(path: string): Promise<{ path: string; close(): Promise<void> }> {
  const folder = await open(dirname(path));
  return { path: `/proc/self/fd/${folder.fd}/${basename(path)}`, close: () => folder.close() };
}

/** Answers one JSON request on each connection, for this user alone. Gives the way to stop. */
export async function serveSocket(
  path: string,
  answer: (request: unknown) => Promise<unknown>,
): Promise<() => Promise<void>> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await rm(path, { force: true });
  const server = createServer({ allowHalfOpen: true }, async (socket) => {
    socket.on('error', () => {});
    const reply = await json(socket.iterator({ destroyOnReturn: false }))
      .then(answer)
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ problem: problemOf(error) }),
      );
    socket.end(JSON.stringify(reply));
  });
  const short = await shortPath(path);
  await once(server.listen(short.path).unref(), 'listening').catch(async (error: unknown) => {
    await short.close();
    throw error;
  });
  return () => {
    // This removes the socket's file at once.
    server.close();
    return short.close();
  };
}

export async function callSocket<Value>(path: string, request: unknown): Promise<Value> {
  async function exchange(): Promise<unknown> {
    const short = await shortPath(path);
    const socket = connect({ path: short.path, signal: AbortSignal.timeout(PATIENCE_MS) });
    return json(socket.end(JSON.stringify(request))).finally(short.close);
  }
  const reply = (await exchange().catch((error: unknown) => {
    throw new Failure(
      `The process that runs this task did not answer (${messageOf(error)}).`,
      'The task may have ended. If its process is suspended, resume it.',
    );
  })) as { value: Value; problem?: Problem };
  if (reply.problem) throw Failure.of(reply.problem);
  return reply.value;
}
