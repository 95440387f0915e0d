import { randomUUID } from 'node:crypto';
import { connect, type Socket } from 'node:net';
import type { Readable, Writable } from 'node:stream';
import { z } from 'zod';
import { Failure } from '../../shared/problem.ts';
import type { Program, Programs } from '../programs/programs.ts';
import { unlessAborted } from '../util/waiting.ts';
import type { SpawnerRequest } from './spawner.entry.ts';

/** The spawner lives among untrusted programs, so what it says is checked like any outside data. */
const Reply = z.object({ id: z.string(), error: z.string().max(200).optional(), status: z.int().optional() });
const LONGEST_REPLY = 4096;
const ANSWER_MS = 30_000;
const KILLED = 137;

export interface Spawner extends Programs {
  ready: Promise<unknown>;
  /** Gives the error code, if the request failed. */
  ask(request: SpawnerRequest): Promise<string | undefined>;
}

interface SpawnerOptions {
  input: Writable;
  output: Readable;
  /** Where the spawner accepts programs' streams. */
  socket: string;
  /** What programs start with. It changes from task to task. */
  usual(): { cwd: string; env: Record<string, string> };
  gone: AbortSignal;
  /** The spawner talks nonsense or has stopped answering. */
  onBroken(): void;
}

/** Deskhand's end of the conversation with `spawner.entry.ts`. */
export function connectSpawner({ input, output, socket, usual, gone, onBroken }: SpawnerOptions): Spawner {
  const answers = new Map<string, (error: string | undefined) => void>();
  const exits = new Map<string, (status: number) => void>();
  const streams = new Set<Socket>();

  function receive(line: string): void {
    const { id, error, status } = Reply.parse(JSON.parse(line));
    if (status === undefined) answers.get(id)?.(error);
    else exits.get(id)?.(status);
    (status === undefined ? answers : exits).delete(id);
  }
  let rest = '';
  output.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = (rest + chunk).split('\n');
    rest = lines.pop() ?? '';
    try {
      if (rest.length > LONGEST_REPLY) throw new RangeError('an overlong reply');
      lines.forEach(receive);
    } catch {
      output.destroy();
      onBroken();
    }
  });
  gone.addEventListener('abort', () => {
    for (const resolve of exits.values()) resolve(KILLED);
    // Ended, not only destroyed, so that a reader sees the output finish as it does when a program dies.
    for (const stream of streams) {
      stream.pause().destroy();
      if (!stream.readableEnded) stream.emit('end');
    }
  });

  function answerTo(id: string, waitMs = 0): Promise<string | undefined> {
    const timer = setTimeout(onBroken, waitMs + ANSWER_MS).unref();
    const answer = new Promise<string | undefined>((resolve) => answers.set(id, resolve));
    return unlessAborted(answer, gone).finally(() => clearTimeout(timer));
  }

  function ask(request: SpawnerRequest, id: string = randomUUID()): Promise<string | undefined> {
    input.write(`${JSON.stringify({ ...request, id })}\n`);
    return answerTo(id, 'waitMs' in request ? request.waitMs : 0);
  }

  function openStream(id: string, index: number): Socket {
    const stream = connect(socket).unref();
    streams.add(stream);
    stream.on('error', () => {}).on('close', () => streams.delete(stream));
    stream.write(`${id} ${index}\n`);
    return stream;
  }

  const spawn: Programs['spawn'] = async (argv, options = {}): Promise<Program> => {
    gone.throwIfAborted();
    const id = randomUUID();
    const [stdin, stdout, stderr] = [openStream(id, 0), openStream(id, 1), openStream(id, 2)];
    const pipes = Array.from({ length: options.pipes ?? 0 }, (_, index) => openStream(id, index + 3));
    const exited = new Promise<number>((resolve) => exits.set(id, resolve));
    const { cwd, env } = usual();
    const where = { cwd: options.cwd ?? cwd, env: { ...env, ...options.env } };
    const error = await ask({ type: 'spawn', argv, ...where, streams: 3 + pipes.length }, id);
    if (error) {
      exits.delete(id);
      throw spawnFailure(error, argv[0] ?? '', where.cwd);
    }
    stdin.resume();
    const kill: Program['kill'] = (signal = 'SIGKILL') => {
      ask({ type: 'kill', program: id, signal }).catch(() => {});
    };
    return { stdin, stdout, stderr, pipes, exited, kill };
  };

  const ready = answerTo('ready');
  ready.catch(() => {});
  return { ready, ask, spawn };
}

function spawnFailure(code: string, program: string, folder: string): Failure {
  if (code === 'NO_FOLDER') {
    return new Failure(`The folder ${folder} does not exist on this desktop.`, 'Use one that does.');
  }
  if (code === 'ENOENT') {
    return new Failure(
      `The program ${program} does not exist on this desktop.`,
      'Check its name, or install it.',
    );
  }
  return new Failure(
    `The program ${program} could not be started (${code}).`,
    'Check the file and its arguments.',
  );
}
