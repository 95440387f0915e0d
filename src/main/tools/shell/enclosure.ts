import { credentialsIn } from '../../approval/credential-files.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { unknownToGit } from '../../sandbox/committed.ts';
import {
  confinement,
  desktopSockets,
  settingsEnvironment,
  shellEnvironment,
} from '../../sandbox/confinement.ts';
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

export async function enclosureFor(
  { programs, reach, sandbox }: Desktop,
  command: string,
  { clearance, signal }: RunContext,
): Promise<Enclosure> {
  if (!programs || !sandbox) return OPEN;
  const rights = clearance?.rights ?? 'desktop';
  const folders = [reach.workFolder, ...(reach.earlierFolders ?? []).map(({ path }) => path)];
  const found =
    rights === 'least'
      ? await Promise.all([
          ...folders.map((folder) => credentialsIn(folder, programs, signal)),
          credentialsIn(reach.home, programs, signal, HOME_DEPTH),
          desktopSockets(programs, signal),
        ])
      : [];
  const all = found.flat();
  const hidden = /\bgit\s/.test(command) ? await unknownToGit(all, reach.workFolder, programs, signal) : all;
  return {
    prefix: confinement(rights, hidden, folders),
    firstEnv: shellEnvironment(clearance?.shell ?? 'lasting'),
    env: settingsEnvironment(rights),
    key: JSON.stringify([rights, hidden, rights !== 'desktop' && sandbox.mounts.hidden()]),
  };
}
