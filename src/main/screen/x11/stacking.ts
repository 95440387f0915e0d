import { sleep } from '../../util/waiting.ts';
import type { XConnection } from './connection.ts';
import { findFocus, unlessClosed } from './focus.ts';
import { EVENT_MASK, INPUT_OUTPUT, VIEWABLE } from './protocol.ts';

const STACK_MODES = { top: 0, bottom: 1 };
/** Window managers obey a pager, where they may refuse a program that has no focus. */
export const FROM_PAGER = 2;
const REVERT_TO_PARENT = 2;
const REMOVE_STATE = 0;
export const TO_MANAGER = EVENT_MASK.substructure | EVENT_MASK.redirect;
const POLL_MS = 10;
const UNMINIMISE_MS = { quietly: 400, atAll: 2000, focus: 200 };

/** Polls until the check holds, and gives false if it has not within the time. */
export async function holdsWithin(
  ms: number,
  check: () => Promise<boolean>,
  signal: AbortSignal,
): Promise<boolean> {
  for (const end = performance.now() + ms; !(await check()); await sleep(POLL_MS, signal)) {
    if (performance.now() > end) return false;
  }
  return true;
}

export async function isOnScreen(x: XConnection, window: number): Promise<boolean> {
  const attributes = await unlessClosed(x.request('GetWindowAttributes', window));
  return attributes?.mapState === VIEWABLE && attributes.klass === INPUT_OUTPUT;
}

/** The programs' windows that are on the screen, from the bottom up, without bars, popups and the desktop. */
export async function stackedWindows(x: XConnection): Promise<number[]> {
  const managed = await x.numberProperty(x.root, '_NET_CLIENT_LIST_STACKING');
  const all = managed.length > 0 ? managed : (await x.request('QueryTree', x.root)).children;
  const furniture = await Promise.all(
    ['DOCK', 'DESKTOP', 'NOTIFICATION'].map((type) => x.atom(`_NET_WM_WINDOW_TYPE_${type}`)),
  );
  const counts = async (window: number): Promise<boolean> =>
    (await isOnScreen(x, window)) &&
    (await x.property(window, 'WM_CLASS')) !== undefined &&
    !(await x.numberProperty(window, '_NET_WM_WINDOW_TYPE')).some((type) => furniture.includes(type));
  const counted = await Promise.all(all.map(counts));
  return all.filter((_, index) => counted[index]);
}

/** Asks for a window to go above or below the others. The focus stays where it is. */
export async function restack(x: XConnection, window: number, to: 'top' | 'bottom'): Promise<void> {
  const [message, supported] = await Promise.all([
    x.atom('_NET_RESTACK_WINDOW'),
    x.numberProperty(x.root, '_NET_SUPPORTED'),
  ]);
  const stackMode = STACK_MODES[to];
  await unlessClosed(
    supported.includes(message)
      ? x.request('SendClientMessage', x.root, window, message, 32, [FROM_PAGER, 0, stackMode], TO_MANAGER)
      : x.request('ConfigureWindow', window, { stackMode }),
  );
}

/** Unlike asking the window manager, this leaves the order of the windows alone. */
export async function giveFocus(x: XConnection, window: number): Promise<void> {
  await unlessClosed(x.request('SetInputFocus', window, REVERT_TO_PARENT));
}

/** Brings back a minimised window, and leaves the focus where it was. Electron's own ways all take it. */
export async function unminimise(x: XConnection, window: number, signal: AbortSignal): Promise<void> {
  const shows = (): Promise<boolean> => isOnScreen(x, window);
  const [state, hidden, focus] = await Promise.all([
    x.atom('_NET_WM_STATE'),
    x.atom('_NET_WM_STATE_HIDDEN'),
    findFocus(x),
  ]);
  await x.request(
    'SendClientMessage',
    x.root,
    window,
    state,
    32,
    [REMOVE_STATE, hidden, 0, FROM_PAGER],
    TO_MANAGER,
  );
  if (await holdsWithin(UNMINIMISE_MS.quietly, shows, signal)) return;
  // A window manager may ignore that. All of them obey this, but some focus the window too.
  await x.request('MapWindow', window);
  await holdsWithin(UNMINIMISE_MS.atAll, shows, signal);
  const tookFocus = async (): Promise<boolean> => (await findFocus(x))?.window === window;
  if (focus && (await holdsWithin(UNMINIMISE_MS.focus, tookFocus, signal))) await giveFocus(x, focus.window);
}
