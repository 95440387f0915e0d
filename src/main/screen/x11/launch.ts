import { isDeepStrictEqual } from 'node:util';
import type { Point } from '../../../shared/geometry.ts';
import { contains, grown } from '../../util/rects.ts';
import type { XConnection } from './connection.ts';
import { windowBounds } from './focus.ts';
import { holdsWithin, isOnScreen, stackedWindows } from './stacking.ts';

const THICKEST_BAR = 100;
/** A bar's menu opens within this many pixels of the click. */
const MENU_REACH = 64;
const LAUNCH_MS = 5000;

async function programWindows(x: XConnection): Promise<number[]> {
  const [windows, splash] = await Promise.all([stackedWindows(x), x.atom('_NET_WM_WINDOW_TYPE_SPLASH')]);
  const types = await Promise.all(windows.map((window) => x.numberProperty(window, '_NET_WM_WINDOW_TYPE')));
  return windows.filter((_, index) => !types[index]?.includes(splash));
}

async function windowsNear(x: XConnection, at: Point): Promise<number[]> {
  const { children } = await x.request('QueryTree', x.root);
  const near = await Promise.all(
    children.map(async (window) => {
      const bounds = (await isOnScreen(x, window)) && (await windowBounds(x, window));
      return bounds && contains(grown(bounds, MENU_REACH), at);
    }),
  );
  return children.filter((_, index) => near[index]).sort();
}

/**
 * Call it before a click on something of the window manager's. For a bar, it gives a function that waits until
 * a window or a menu has come, gone or been raised, and gives false if none has. A splash screen does not count.
 */
export async function watchLaunch(
  x: XConnection,
  at: Point,
): Promise<((signal: AbortSignal) => Promise<boolean>) | undefined> {
  const { child } = await x.request('TranslateCoordinates', x.root, x.root, at.x, at.y);
  const bar = child === 0 ? undefined : await windowBounds(x, child);
  if (!bar || Math.min(bar.width, bar.height) > THICKEST_BAR) return undefined;
  const look = (): Promise<number[][]> => Promise.all([programWindows(x), windowsNear(x, at)]);
  const before = await look();
  return (signal) => holdsWithin(LAUNCH_MS, async () => !isDeepStrictEqual(before, await look()), signal);
}
