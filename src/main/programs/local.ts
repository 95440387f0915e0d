import { constants } from 'node:fs/promises';
import { resolve } from 'node:path';
import { Failure, messageOf } from '../../shared/problem.ts';
import { access } from '../util/disk.ts';
import { childEnvironment } from '../util/environment.ts';
import { startChild } from './child.ts';
import { closedAlready, noFolder, noProgram } from './faults.ts';
import type { Programs } from './programs.ts';
import { Watchdog } from './watchdog.ts';

export interface LocalOptions {
  cwd: string;
  /** Added to the person's environment. Undefined removes a variable. */
  env?: Record<string, string | undefined>;
}

/** Runs programs as the person. They, and what they start, end on `close` or when Deskhand does. */
export function localPrograms({ cwd, env }: LocalOptions): Programs & { close(): Promise<void> } {
  let starting: Promise<Watchdog> | undefined;
  let closed = false;

  async function startWatchdog(): Promise<Watchdog> {
    return new Watchdog(
      await startChild(['/bin/sh'], { cwd: '/', env: { PATH: process.env.PATH ?? '/bin' } }),
    );
  }

  return {
    async spawn(argv, options = {}) {
      if (closed) throw closedAlready();
      starting ??= startWatchdog();
      const watchdog = await starting;
      if (closed) throw closedAlready();
      const folder = resolve(cwd, options.cwd ?? '.');
      try {
        const child = await startChild(argv, {
          cwd: folder,
          env: childEnvironment({ ...env, PWD: folder, ...options.env, ...watchdog.env }),
          pipes: options.pipes,
        });
        watchdog.watch(child.pid, child.exited);
        return child;
      } catch (error) {
        throw await explain(error, argv[0] ?? '', folder);
      }
    },
    async close() {
      closed = true;
      await (await starting)?.close();
    },
  };
}

/** The system gives the same error for a missing folder as for a missing program. */
async function explain(error: unknown, name: string, folder: string): Promise<Failure> {
  try {
    await access(`${folder}/.`, constants.X_OK);
  } catch {
    return noFolder(folder);
  }
  const { code } = error as NodeJS.ErrnoException;
  if (code === 'ENOENT' || code === 'EACCES') return noProgram(name);
  if (code === 'E2BIG') return new Failure(`The arguments for ${name} are too long.`, 'Put them in a file.');
  return new Failure(`${name} could not be started (${code ?? messageOf(error)}).`, 'Try again.');
}
