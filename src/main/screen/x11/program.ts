import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { installAdvice } from '../../util/distribution.ts';
import { childEnvironment } from '../../util/environment.ts';
import { runProgram } from '../../util/run-program.ts';
import type { DisplayAddress } from './address.ts';
import { cookieFile } from './cookie.ts';

const DEADLINE_MS = 30_000;

/** Runs xdotool or scrot on a display, whatever DISPLAY says. It has ended by the time this settles. */
export async function runOnDisplay(
  address: DisplayAddress,
  program: 'xdotool' | 'scrot',
  args: (string | number)[],
  { signal, cwd }: { signal: AbortSignal; cwd?: string },
): Promise<void> {
  signal.throwIfAborted();
  const result = await runProgram(program, args.map(String), {
    env: childEnvironment({ DISPLAY: address.display, XAUTHORITY: cookieFile(address), LC_ALL: 'C' }),
    extendEnv: false,
    cwd,
    stdin: 'ignore',
    stdout: 'ignore',
    cancelSignal: signal,
    killSignal: 'SIGKILL',
    timeout: DEADLINE_MS,
    reject: false,
  });
  signal.throwIfAborted();
  if (!result.failed) return;
  if (result.code === 'ENOENT') {
    throw new Failure(`${program} is not installed.`, installAdvice([program]));
  }
  const reason = result.timedOut ? 'it did not finish' : shorten(result.stderr, 200) || 'it gave no reason';
  throw new Failure(
    `${program} failed on display ${address.display} (${reason}).`,
    'Check that the display is running.',
  );
}
