import type { InstallOffer } from '../../../shared/installs.ts';
import { Failure } from '../../../shared/problem.ts';
import { childEnvironment } from '../../util/environment.ts';
import { runProgram } from '../../util/run-program.ts';
import { unlessAborted } from '../../util/waiting.ts';
import { which } from '../../util/which.ts';
import { mainPackage } from '../shelf.ts';
import { Apt, complaintIn } from './apt.ts';
import { checkName } from './plan.ts';

/** Its output goes to a file first, so that dpkg is not cut off half-way should Deskhand end. */
const INSTALL = `export DEBIAN_FRONTEND=noninteractive LC_ALL=C; log=$(mktemp)
{ apt-get update; apt-get install -y --no-remove --no-install-recommends -o DPkg::Lock::Timeout=120 -o DPkg::Options::=--force-confold -- "$@"; } >"$log" 2>&1
status=$?; tail -40 "$log" >&2; rm "$log"; exit $status`;
/** pkexec's own exit codes. */
const [DISMISSED, REFUSED] = [126, 127];

export interface SystemPlan extends InstallOffer {
  present: string[];
}

/** What installing these for the whole computer would bring. */
export async function planOnSystem(
  names: string[],
  dataFolder: string,
  signal: AbortSignal,
): Promise<SystemPlan> {
  const apt = await Apt.open(dataFolder, signal);
  const plan: SystemPlan = { wanted: [], needed: [], present: [] };
  for (const name of new Set(names.map(checkName))) {
    const main = mainPackage(name, (await apt.resolve([name])).packages);
    if (main) plan.wanted.push(main);
    else plan.present.push(name);
  }
  if (plan.wanted.length === 0) return plan;
  const wanted = plan.wanted.map(({ name }) => name);
  const { packages, conflicts } = await apt.resolve(wanted);
  if (conflicts.length > 0) {
    throw new Failure(
      `Installing ${wanted.join(', ')} would remove ${conflicts.join(', ')} from this computer, which Deskhand never does.`,
      'Install it on a private desktop, or by hand.',
    );
  }
  return { ...plan, needed: packages.filter(({ name }) => !wanted.includes(name)) };
}

/**
 * Has apt install these as root, once the system's own prompt has had the password. `byHand` is what the person can
 * do where there is no prompt. With `terminal`, the prompt may be in the one that Deskhand was started in.
 */
export async function installAsRoot(
  targets: string[],
  { byHand, terminal = false }: { byHand: string; terminal?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const pkexec = which('pkexec');
  if (!pkexec)
    throw new Failure('This system has no pkexec to ask for the password. Nothing was installed.', byHand);
  const agent = terminal ? [] : ['--disable-internal-agent'];
  const asking = runProgram(pkexec, [...agent, '/bin/sh', '-c', INSTALL, 'sh', ...targets], {
    env: childEnvironment(),
    extendEnv: false,
    reject: false,
    stdin: 'ignore',
    // This closes the prompt. Once apt runs as root it cannot be signalled, and finishes.
    cancelSignal: signal,
  });
  const { failed, exitCode, stderr } = await unlessAborted(asking, signal);
  if (exitCode === DISMISSED)
    throw new Failure(
      'The password prompt was closed. Nothing was installed.',
      'Try again only if the person wants that.',
    );
  if (exitCode === REFUSED)
    throw new Failure(`The system did not allow it (${complaintIn(stderr)}). Nothing was installed.`, byHand);
  if (failed) throw new Failure(`apt could not install it (${complaintIn(stderr)}).`, byHand);
}
