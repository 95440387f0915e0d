import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { Failure } from '../../shared/problem.ts';
import { childEnvironment } from '../util/environment.ts';
import { networkProblem } from './sandbox-check.ts';
import { tailOf } from './supervisor.ts';

/**
 * Connects the network namespace of a process to the outside, but not to the host's loopback. It ends when
 * `gone` aborts or Deskhand ends, either of which closes its descriptor 4.
 */
export function startSlirp(pid: number, gone: AbortSignal): { ready: Promise<void>; ended: Promise<void> } {
  const flags = '--configure --mtu=65520 --disable-host-loopback --ready-fd=3 --exit-fd=4'.split(' ');
  const child = spawn('slirp4netns', [...flags, `${pid}`, 'tap0'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    env: childEnvironment(),
    cwd: '/',
    detached: true,
  });
  const [stderr, readiness, lifeline] = child.stdio.slice(2) as [Socket, Socket, Socket];
  for (const stream of [stderr, readiness, lifeline]) stream.on('error', () => {}).unref();
  child.unref();
  const errors = tailOf(stderr);
  gone.addEventListener('abort', () => lifeline.destroy());
  const ended = new Promise<void>((resolve) =>
    child.on('error', () => resolve()).on('close', () => resolve()),
  );
  const ready = new Promise<void>((resolve, reject) => {
    readiness.once('data', () => resolve());
    void ended.then(() => reject(Failure.of(networkProblem(errors().replaceAll('\n', '; ')))));
  });
  return { ready, ended };
}
