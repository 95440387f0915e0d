import type { Readable } from 'node:stream';
import { Failure } from '../../shared/problem.ts';
import { unlessAborted } from '../util/waiting.ts';
import type { Programs } from './programs.ts';

const DEADLINE_SECONDS = 60;

export interface Captured {
  status: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs a short sh script of Deskhand's own to its end. Its messages are in English, and `args` stay data. */
export async function runScript(
  programs: Programs,
  script: string,
  args: readonly string[] = [],
  { input, signal }: { input?: Uint8Array; signal?: AbortSignal | undefined } = {},
): Promise<Captured> {
  signal?.throwIfAborted();
  const deadline = AbortSignal.timeout(DEADLINE_SECONDS * 1000);
  const either = signal ? AbortSignal.any([signal, deadline]) : deadline;
  const starting = programs.spawn(['sh', '-c', script, 'sh', ...args], { cwd: '/', env: { LC_ALL: 'C' } });
  try {
    const program = await unlessAborted(starting, either);
    program.stdin.on('error', () => {}).end(input);
    const all = Promise.all([program.exited, gather(program.stdout), gather(program.stderr)]);
    const [status, stdout, stderr] = await unlessAborted(all, either);
    return { status, stdout, stderr: stderr.toString() };
  } catch (error) {
    starting.then(
      (program) => program.kill(),
      () => {},
    );
    if (error !== deadline.reason) throw error;
    throw new Failure(`The desktop did not answer in ${DEADLINE_SECONDS} seconds.`, 'Try again.');
  }
}

async function gather(stream: Readable): Promise<Buffer> {
  return Buffer.concat(await stream.toArray());
}
