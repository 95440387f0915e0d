import { credentialsIn } from '../../approval/credential-files.ts';
import type { Desktop, Reach } from '../../desktop/desktop.ts';
import type { Programs } from '../../programs/programs.ts';
import { unknownToGit } from '../../sandbox/committed.ts';
import {
  confinement,
  desktopSockets,
  settingsEnvironment,
  shellEnvironment,
} from '../../sandbox/confinement.ts';
import type { Entry } from '../../sandbox/mounts.ts';
import { hideFromRunningScripts } from '../../sandbox/running-scripts.ts';
import type { RunContext } from '../tool.ts';

/** Deep enough for the places in a home where logins are kept. */
const HOME_DEPTH = 3;

/** What a bash process is started in. A command that needs another gets a new process. */
export interface Enclosure {
  prefix: string[];
  /** For a shell with no state yet. */
  firstEnv: Record<string, string>;
  env: Record<string, string>;
  /** Differs when what is hidden does. */
  key: string;
}

export const OPEN: Enclosure = { prefix: [], firstEnv: {}, env: {}, key: '' };

function foldersOf({ workFolder, earlierFolders = [] }: Reach): string[] {
  return [workFolder, ...earlierFolders.map(({ path }) => path)];
}

/** What code with the least rights is kept from. */
async function closedToScripts(reach: Reach, programs: Programs, signal: AbortSignal): Promise<Entry[]> {
  const found = await Promise.all([
    ...foldersOf(reach).map((folder) => credentialsIn(folder, programs, signal)),
    credentialsIn(reach.home, programs, signal, HOME_DEPTH),
    desktopSockets(programs, signal),
  ]);
  return found.flat();
}

/** Keeps the scripts that are still running from what has arrived since they began. */
export async function renewEnclosures(
  { programs, reach, sandbox }: Desktop,
  signal: AbortSignal,
): Promise<void> {
  if (!programs || !sandbox) return;
  await hideFromRunningScripts(sandbox.mounts, [...foldersOf(reach), reach.home], async (isInSight) => {
    const arrived = (await closedToScripts(reach, programs, signal)).filter(isInSight);
    return unknownToGit(arrived, reach.workFolder, programs, signal);
  });
}

export async function enclosureFor(
  { programs, reach, sandbox }: Desktop,
  command: string,
  { clearance, signal }: RunContext,
): Promise<Enclosure> {
  if (!programs || !sandbox) return OPEN;
  const { mounts } = sandbox;
  const rights = clearance?.rights ?? 'desktop';
  const all = rights === 'least' ? await closedToScripts(reach, programs, signal) : [];
  const hidden = /\bgit\s/.test(command) ? await unknownToGit(all, reach.workFolder, programs, signal) : all;
  return {
    prefix: confinement(rights, hidden, foldersOf(reach)),
    firstEnv: shellEnvironment(clearance?.shell ?? 'lasting'),
    env: settingsEnvironment(rights),
    key: JSON.stringify([rights, hidden, rights !== 'desktop' && [mounts.hidden(), mounts.lateCovers]]),
  };
}
