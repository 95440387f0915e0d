import { credentialsIn } from '../../approval/credential-files.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { confinement, settingsEnvironment, shellEnvironment } from '../../sandbox/confinement.ts';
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
  { clearance, signal }: RunContext,
): Promise<Enclosure> {
  if (!programs || !sandbox) return OPEN;
  const rights = clearance?.rights ?? 'desktop';
  const found =
    rights === 'least'
      ? await Promise.all([
          credentialsIn(reach.workFolder, programs, signal),
          credentialsIn(reach.home, programs, signal, HOME_DEPTH),
        ])
      : [];
  const credentials = found.flat();
  return {
    prefix: confinement(rights, credentials, reach.workFolder),
    firstEnv: shellEnvironment(clearance?.shell ?? 'lasting'),
    env: settingsEnvironment(rights),
    key: JSON.stringify([rights, credentials, rights !== 'desktop' && sandbox.mounts.hidden()]),
  };
}
