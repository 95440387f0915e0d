import { delimiter, isAbsolute, join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import { findApps } from '../../sandbox/apps.ts';
import { chromiumFlags, IN_SANDBOX, PROFILES, SET_PREFERENCES } from '../../sandbox/browsers.ts';
import { INSIDE } from '../../sandbox/sandbox.ts';

export interface LaunchPlan {
  command: string[];
  profile: string;
}

const FLAGS = [
  '--remote-debugging-pipe',
  // No page may load before its requests are held.
  '--no-startup-window',
  // Otherwise it is the one that was used last, which after a guest window cannot be opened.
  '--profile-directory=Default',
  // Restoring a session is what keeps the logins that would end with the browser.
  '--restore-last-session',
  // Playwright cannot follow a page into that cache and back.
  '--disable-back-forward-cache',
  // A covered window still has to draw, and to say which of its tabs is in front.
  '--disable-backgrounding-occluded-windows',
];

/**
 * When its pipe closes, as it does however Deskhand ends, Chromium sends all that was held before it quits. So it
 * reads from a pipe that it keeps open itself, and is told to quit when Deskhand's has closed.
 */
const RELAY = `
pipe=$(mktemp -u) && mkfifo -m 600 "$pipe" && exec 5<&3 3<>"$pipe" && rm "$pipe" || exit
{ cat; printf '\\0{"id":0,"method":"Browser.close"}\\0'; } <&5 >&3 2>/dev/null 4>&- &
exec "$@" 5<&-
`;

/** How to start the browser on a desktop, or a sentence that says why it cannot be. */
export function planLaunch(
  { spec, reach, address }: Pick<Desktop, 'spec' | 'reach' | 'address'>,
  dataFolder: string,
): LaunchPlan | string {
  const leftOut = 'The browser_ tools are left out, because';
  if (reach.remote)
    return `${leftOut} this desktop’s programs run on another machine. Use its browser with the mouse and keyboard.`;
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const { apps, problems } = findApps({
    ...(spec.type === 'display' && { folders }),
    ...(!reach.sandboxed && { isVisible: () => true }),
  });
  const app = apps.find(({ id }) => id === 'chromium');
  if (!app) {
    const why = problems.some(({ id }) => id === 'chromium')
      ? 'the installed Chromium is a Snap, a Flatpak or out of this desktop’s sight'
      : 'neither Chromium nor Chrome is installed';
    return `${leftOut} ${why}. They need Debian’s chromium package or the .deb of Google Chrome.`;
  }
  // A display has one task at a time, so a profile for each display is never wanted twice.
  const profile =
    spec.type === 'private'
      ? join(reach.home, PROFILES, app.id)
      : join(dataFolder, 'browsers', address.display.replace(/\.0$/, '').replace(/[^\w.-]/g, '_'));
  // In /tmp, confined code could hand it addresses through its socket.
  const start = reach.sandboxed ? [...IN_SANDBOX, 'env', `TMPDIR=${INSIDE.runtime}`] : [];
  const browser = [...app.command, ...chromiumFlags(profile), ...FLAGS];
  return { command: [...start, 'sh', '-c', RELAY, 'sh', ...browser], profile };
}

/** The lock names the process that has the profile. Its command line shows whether that number is still its own. */
const FREE_PROFILE = `
${SET_PREFERENCES}
umask 077; mkdir -p "$1" || exit
pid=$(readlink "$1/SingletonLock"); pid=\${pid##*-}
holds() { tr '\\0' ' ' <"/proc/$pid/cmdline" | grep -qF -e "--user-data-dir=$1 "; } 2>/dev/null
if [ -z "$pid" ] || ! holds "$1"; then rm -rf "$1"/Default/Sessions* "$1"/Singleton*; set_preferences "$1"; exit; fi
echo replaced; kill -INT "$pid"
for turn in $(seq 300); do holds "$1" || { set_preferences "$1"; exit; }; sleep 0.05; done
echo "the one that is open did not quit" >&2; exit 1
`;

/**
 * A running Chromium cannot be given a pipe, so one that has the profile is asked to quit, and its tabs are
 * restored. Gives whether there was one. Otherwise the start is a fresh one, with logins but no old tabs.
 */
export async function freeProfile(
  programs: Programs,
  profile: string,
  signal: AbortSignal,
): Promise<boolean> {
  const { status, stdout, stderr } = await runScript(programs, FREE_PROFILE, [profile], { signal });
  if (status === 0) return stdout.length > 0;
  throw new Failure(
    `The browser could not be started (${stderr.trim()}).`,
    'Close its windows and try again.',
  );
}
