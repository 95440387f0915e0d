import { readdirSync } from 'node:fs';
import type { Picture } from '../../shared/pictures.ts';
import { Failure, type Problem } from '../../shared/problem.ts';
import type { DisplayInfo } from '../../shared/tasks/desktops.ts';
import { startPreviewThread } from './capture/preview.ts';
import type { DisplayAddress } from './x11/address.ts';
import { connectDisplay, SOCKET_FOLDER } from './x11/connection.ts';
import { readLayout } from './x11/monitors.ts';

export type InspectedDisplay = Omit<DisplayInfo, 'preview'> & { preview: Picture };

const PREVIEW_EDGE = 480;

export const XWAYLAND: Problem = {
  cause:
    'This display is XWayland, which is not the whole screen. It holds only the older X11 programs of a Wayland ' +
    'session. The desktop and all other programs are out of sight and reach, and most often it cannot be pictured at all.',
  fix: 'Use a private desktop, which works fully under Wayland.',
};
const UNREADABLE: Problem = {
  cause: 'The screen of this display cannot be read, so Claude would see nothing.',
  fix: 'Use a private desktop, or another display.',
};

/** `:1`, `:1.0` and `unix:1` are one display. */
function plainName(display: string): string {
  return display.replace(/^unix:/, ':').replace(/\.0$/, '');
}

/** Whether it is the display that this process's windows open on. */
export function isOwnDisplay(display: string): boolean {
  return plainName(display) === plainName(process.env.DISPLAY ?? '');
}

/** The displays that may be there. DESKHAND_DISPLAYS, a list with commas, replaces the search. */
export function findDisplayNames(env: NodeJS.ProcessEnv = process.env, folder = SOCKET_FOLDER): string[] {
  if (env.DESKHAND_DISPLAYS !== undefined) {
    return env.DESKHAND_DISPLAYS.split(',')
      .map((name) => name.trim())
      .filter(Boolean);
  }
  const names = socketsIn(folder).map((name) => `:${name.slice(1)}`);
  if (env.DISPLAY) names.push(plainName(env.DISPLAY));
  return [...new Set(names)].sort((a, b) => a.localeCompare(b, 'en', { numeric: true }));
}

/** A private desktop's entry is a link to its socket, and so is left out. */
function socketsIn(folder: string): string[] {
  try {
    const entries = readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isSocket() && /^X\d+$/.test(entry.name)).map(({ name }) => name);
  } catch {
    return [];
  }
}

/** The server itself is asked, since any X server may be started from a Wayland session. Before 23.1 only its outputs tell. */
export async function isXWayland(address: DisplayAddress): Promise<boolean> {
  const x = await connectDisplay(address);
  try {
    if ((await x.request('QueryExtension', 'XWAYLAND')).present) return true;
    return (await readLayout(x)).monitors.some(({ name }) => name.startsWith('XWAYLAND'));
  } finally {
    x.close();
  }
}

/** Looks at a display without taking it, so it works while a task runs there. */
export async function inspectDisplay(address: DisplayAddress): Promise<InspectedDisplay> {
  const x = await connectDisplay(address);
  const thread = startPreviewThread();
  try {
    const layout = await readLayout(x);
    const { width, height } = layout.size;
    const scale = Math.min(1, PREVIEW_EDGE / Math.max(width, height));
    const small = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
    const { picture, readable } = await thread.remote.preview(address, { x: 0, y: 0, width, height }, small);
    const own = isOwnDisplay(address.display);
    const caveat = (await isXWayland(address)) ? XWAYLAND : readable ? undefined : UNREADABLE;
    return { display: address.display, ...layout, preview: picture, own, ...(caveat && { caveat }) };
  } finally {
    x.close();
    await thread.close();
  }
}

/** The displays that let this process in. XWayland's would pass for the person's screen, so it has to be named. */
export async function listDisplays(): Promise<InspectedDisplay[]> {
  const unlessUnreachable = (error: unknown): [] => {
    if (error instanceof Failure) return [];
    throw error;
  };
  const found = findDisplayNames().map((display) =>
    isXWayland({ display })
      .then<InspectedDisplay | []>((partial) => (partial ? [] : inspectDisplay({ display })))
      .catch(unlessUnreachable),
  );
  return (await Promise.all(found)).flat();
}
