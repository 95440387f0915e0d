import { homedir } from 'node:os';
import { childEnvironment } from '../../util/environment.ts';
import { realPath } from '../../util/folders.ts';
import { isInside } from '../../util/paths.ts';
import { runProgram } from '../../util/run-program.ts';
import { showSystemFolder } from '../sandbox.ts';

const DEADLINE_MS = 10 * 60_000;

interface Job {
  /** Bubblewrap's options for what it sees besides /usr, or in its place. */
  mounts: string[];
  script: string;
  args?: string[];
  /** A script that runs first, outside, in a mount namespace of its own. */
  before?: { script: string; cwd: string };
  signal: AbortSignal;
}

/** Where packages are opened and their scripts run: it has no network, no display and none of the person's files. */
export async function runInWorkshop({ mounts, script, args = [], before, signal }: Job) {
  const home = realPath(homedir());
  const bwrap = [
    ...'bwrap --unshare-all --unshare-user --uid 0 --gid 0 --cap-drop ALL --die-with-parent --new-session'.split(
      ' ',
    ),
    ...'--clearenv --setenv PATH /usr/sbin:/usr/bin:/sbin:/bin --setenv LC_ALL C.UTF-8 --setenv HOME /tmp'.split(
      ' ',
    ),
    ...['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'].flatMap(showSystemFolder),
    ...'--proc /proc --dev /dev --tmpfs /tmp --chdir /tmp'.split(' '),
    ...mounts,
    ...(isInside(home, '/usr') ? ['--tmpfs', home] : []),
    ...['/bin/sh', '-c', `umask 022\n${script}`, 'sh', ...args],
  ];
  const result = await runProgram(
    'unshare',
    ['-Urm', 'sh', '-ec', `${before?.script ?? ''}\nexec "$@"`, 'sh', ...bwrap],
    {
      cwd: before?.cwd ?? '/',
      env: { PATH: childEnvironment().PATH },
      extendEnv: false,
      reject: false,
      stdin: 'ignore',
      timeout: DEADLINE_MS,
      cancelSignal: signal,
    },
  );
  signal.throwIfAborted();
  return result;
}
