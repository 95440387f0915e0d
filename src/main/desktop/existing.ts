import { homedir } from 'node:os';
import type { ExistingDisplaySpec, ToolPlace } from '../../shared/tasks/desktops.ts';
import type { Prefixed } from '../programs/prefixed.ts';
import type { Programs } from '../programs/programs.ts';
import type { DesktopHost } from './desktop.ts';

export interface ExistingParts {
  place: ToolPlace;
  workFolder: string;
  /** These two outlive the task, so that what it opened for the person stays open. */
  local: Programs;
  through(prefix: string, display: string): Promise<Prefixed>;
}

/** An X display that was already there. Its end is noticed by the screen's own connection. */
export async function openExisting(
  { display, xauthority }: ExistingDisplaySpec,
  { place, workFolder, local, through }: ExistingParts,
): Promise<DesktopHost> {
  const host = {
    address: { display, xauthority },
    reach: { sandboxed: false, network: 'on', remote: false, home: homedir(), workFolder } as const,
    gone: new AbortController().signal,
    release: async () => {},
  };
  const intro =
    'This desktop was already running, and may hold the person’s own work. Leave alone what the task is not about.';
  if (place.type === 'off')
    return { ...host, programs: null, briefing: `${intro} The work folder is ${workFolder}.` };
  if (place.type === 'prefix') {
    const far = await through(place.prefix, display);
    return {
      ...host,
      reach: { ...host.reach, remote: true, home: far.home, workFolder: far.workFolder },
      programs: far.programs,
      briefing: `${intro} Commands and files are on the machine that shows it. The work folder there is ${far.workFolder}.`,
    };
  }
  // Left to themselves, toolkits would rather open on the person's Wayland session than on this display.
  const env = { DISPLAY: display, GDK_BACKEND: 'x11', QT_QPA_PLATFORM: 'xcb' };
  const cookie: Record<string, string> = xauthority ? { XAUTHORITY: xauthority } : {};
  let path: Promise<string> | undefined;
  return {
    ...host,
    programs: {
      async spawn(argv, options) {
        path ??= import('../programs/login-path.ts').then(({ loginPath }) => loginPath(local));
        return local.spawn(argv, {
          ...options,
          cwd: options?.cwd ?? workFolder,
          env: { ...env, ...cookie, PATH: await path, ...options?.env },
        });
      },
    },
    briefing: `${intro} Commands run as the person, with their files. The work folder is ${workFolder}.`,
  };
}
