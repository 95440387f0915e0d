import { existsSync, readFileSync } from 'node:fs';
import type { Problem } from '../../shared/problem.ts';
import type { PrivateDesktopSpec } from '../../shared/tasks/desktops.ts';
import { installAdvice } from '../util/distribution.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';
import { which } from '../util/which.ts';
import { isolation } from './sandbox.ts';

const ALWAYS_NEEDED = ['Xvfb', 'jwm', 'dbus-daemon', 'dbus-send', 'bash'];
const FOR_SANDBOX = ['bwrap', 'unshare', 'nsenter', 'mount'];

/** A problem that running without the sandbox gets round. */
function avoidable(cause: string, fix: string): Problem {
  const without =
    'Or run without the sandbox, with --no-sandbox on the command line or that choice in the window; programs can then reach all your files.';
  return { cause, fix: `${fix} ${without}`, remedy: 'no-sandbox' };
}

/** What this kind of desktop needs and the machine lacks, as far as can be told without starting it. */
export function missingParts({ sandbox }: Pick<PrivateDesktopSpec, 'sandbox'>): Problem | null {
  const missing = [...ALWAYS_NEEDED, ...(sandbox ? FOR_SANDBOX : ['perl'])].filter(
    (program) => !which(program),
  );
  if (missing.length === 0) return null;
  const cause = `A private desktop needs ${missing.join(', ')}, which ${missing.length > 1 ? 'are' : 'is'} not installed.`;
  const fix = installAdvice(missing);
  const onlyForSandbox = sandbox && !missing.some((program) => ALWAYS_NEEDED.includes(program));
  return onlyForSandbox ? avoidable(cause, fix) : { cause, fix };
}

export interface Machine {
  container: boolean;
  appArmorRestricts: boolean;
}

function inspectMachine(): Machine {
  const setting = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
  return {
    container: ['/.dockerenv', '/run/.containerenv'].some(existsSync) || !!process.env.container,
    appArmorRestricts: existsSync(setting) && readFileSync(setting, 'utf8').trim() === '1',
  };
}

/** Turns what bubblewrap or unshare said into a cause and a fix. */
export function explainSandboxError(said: string, machine = inspectMachine()): Problem {
  const last = said.trim().split('\n').at(-1);
  const detail = last?.replace('unshare failed', 'making a namespace failed') || 'it gave no reason';
  if (machine.container) {
    return avoidable(
      `The sandbox cannot start in this container (${detail}).`,
      'Let the container make user namespaces; for Docker, add “--security-opt seccomp=unconfined --security-opt apparmor=unconfined --security-opt systempaths=unconfined”.',
    );
  }
  if (machine.appArmorRestricts) {
    const profile = `abi <abi/4.0>, profile deskhand "${process.execPath}" flags=(unconfined) { userns, }`;
    return avoidable(
      `AppArmor stops the sandbox from starting, as it does by default from Ubuntu 24.04 (${detail}).`,
      `Save the line “${profile}” as /etc/apparmor.d/deskhand, run “sudo apparmor_parser -r /etc/apparmor.d/deskhand”, and start Deskhand again.`,
    );
  }
  return avoidable(
    `The sandbox cannot start (${detail}).`,
    'It needs bubblewrap 0.5 or later and user namespaces: the sysctl user.max_user_namespaces must be above 0, and kernel.unprivileged_userns_clone, where it exists, must be 1.',
  );
}

/** Starts an empty sandbox. Null means that it works. */
export async function trySandbox(): Promise<Problem | null> {
  const [program = '', ...args] = isolation();
  const options = { env: childEnvironment(), extendEnv: false, reject: false, timeout: 20_000 } as const;
  const result = await runProgram(program, [...args, '/bin/sh', '-c', ':'], options);
  return result.failed ? explainSandboxError(result.stderr) : null;
}

/** Why a sandboxed private desktop cannot start here, or null when it can. */
export async function checkSandbox(): Promise<Problem | null> {
  return missingParts({ sandbox: true }) ?? trySandbox();
}
