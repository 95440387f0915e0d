import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { Socket } from 'node:net';
import { constants } from 'node:os';
import type { Duplex } from 'node:stream';
import type { Program } from './programs.ts';

export interface Child extends Program {
  pid: number;
  /** Lets Deskhand end while the child runs. */
  unref(): void;
}

/** Starts a process in a session of its own. It rejects with the system's error. */
export async function startChild(
  [file = '', ...args]: readonly string[],
  options: { cwd: string; env: Record<string, string>; pipes?: number | undefined },
): Promise<Child> {
  const stdio = Array.from({ length: 3 + (options.pipes ?? 0) }, () => 'pipe' as const);
  const child = spawn(file, args, { cwd: options.cwd, env: options.env, stdio, detached: true });
  const { pid } = child;
  if (pid === undefined) throw await new Promise((resolve) => child.once('error', resolve));
  const { stdin, stdout, stderr } = child as ChildProcessWithoutNullStreams;
  // A program may end without reading its input. Its status tells what happened.
  for (const stream of child.stdio) stream?.on('error', () => {});
  return {
    pid,
    stdin,
    stdout,
    stderr,
    pipes: child.stdio.slice(3) as Duplex[],
    exited: statusOf(child),
    kill(signal = 'SIGKILL') {
      try {
        process.kill(-pid, signal);
      } catch {
        // The whole group has ended already.
      }
    },
    unref() {
      child.unref();
      for (const stream of child.stdio) if (stream instanceof Socket) stream.unref();
    },
  };
}

function statusOf(child: ChildProcess): Promise<number> {
  return new Promise((resolve) => {
    child.once('exit', (code, signal) => resolve(code ?? 128 + (signal ? constants.signals[signal] : 0)));
  });
}
