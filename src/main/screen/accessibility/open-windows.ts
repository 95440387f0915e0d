import type { Rect } from '../../../shared/geometry.ts';
import { WINDOW_CLASS } from '../../../shared/shortcuts.ts';
import { intersection, without } from '../../util/rects.ts';
import { sleep } from '../../util/waiting.ts';
import { askManager } from '../x11/arranging.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus, unlessClosed } from '../x11/focus.ts';
import { readShowing } from '../x11/own-windows.ts';
import { isOnScreen } from '../x11/stacking.ts';
import { contentsOf, popupContents } from './contents.ts';
import { tidy } from './context.ts';
import type { Contents, OpenWindow, Shown, Windows } from './queries.ts';
import { type Reader, WARM_UP_MS, wake } from './reader.ts';
import { openPopups, openWindows, type WindowFacts } from './windows.ts';

/** A whole window takes longer to read than one control. */
const PATIENCE = 6;

async function hasAtom(x: XConnection, id: number, property: string, ...names: string[]): Promise<boolean> {
  const [values, atoms] = await Promise.all([
    x.numberProperty(id, property),
    Promise.all(names.map((name) => x.atom(`${property}_${name}`))),
  ]);
  return atoms.some((atom) => values.includes(atom));
}

/** Deskhand's own are left out, with the dialogs that its process opens under other names. */
async function othersWindows(x: XConnection): Promise<WindowFacts[]> {
  const all = await openWindows(x);
  const own = all.filter(({ program }) => program.toLowerCase() === WINDOW_CLASS);
  return all.filter((each) => !own.some(({ id, pid }) => id === each.id || (pid && pid === each.pid)));
}

/** The window manager's frame around a window, or else the window. */
async function topOf(x: XConnection, id: number): Promise<number> {
  const parent = (await unlessClosed(x.request('QueryTree', id)))?.parent;
  return parent && parent !== x.root ? topOf(x, parent) : id;
}

async function list(x: XConnection): Promise<OpenWindow[]> {
  const [windows, { children: stack }, focus] = await Promise.all([
    othersWindows(x),
    x.request('QueryTree', x.root),
    findFocus(x),
  ]);
  const describe = async ({ id, program, title, bounds }: WindowFacts): Promise<OpenWindow[]> => {
    if (!id || !bounds) return [];
    const [passing, shows, maximized, [parent]] = await Promise.all([
      hasAtom(x, id, '_NET_WM_WINDOW_TYPE', 'SPLASH', 'NOTIFICATION'),
      isOnScreen(x, id),
      hasAtom(x, id, '_NET_WM_STATE', 'MAXIMIZED_VERT', 'FULLSCREEN'),
      x.numberProperty(id, 'WM_TRANSIENT_FOR'),
    ]);
    const focused = focus?.window === id;
    return passing
      ? []
      : [{ id, program: tidy(program), title, bounds, focused, hidden: !shows, maximized, parent }];
  };
  const described = (await Promise.all(windows.map(describe))).flat();
  // The window manager's own list is in another order under JWM.
  const heights = new Map(
    await Promise.all(
      described.map(
        async (each) => [each, each.hidden ? -1 : stack.indexOf(await topOf(x, each.id))] as const,
      ),
    ),
  );
  return described.sort((a, b) => (heights.get(b) ?? 0) - (heights.get(a) ?? 0));
}

/** Each with the largest piece of it that can be seen, and clicked. */
function uncovered(shown: Shown[], parts: Rect[]): Shown[] {
  return shown.flatMap((each) => {
    const pieces = parts.flatMap((part) => intersection(part, each.bounds) ?? []);
    const [bounds] = pieces.sort((a, b) => b.width * b.height - a.width * a.height);
    return bounds ? [{ ...each, bounds }] : [];
  });
}

async function read(reader: Reader, id: number, area: Rect, signal: AbortSignal): Promise<Contents> {
  const x = await reader.display();
  const [windows, allPopups, { parts }] = await Promise.all([
    othersWindows(x),
    openPopups(x),
    readShowing(x, (layer) => layer.id === id),
  ]);
  const window = windows.find((each) => each.id === id);
  if (!window) return { state: 'undescribed' };
  const popups = allPopups.filter(({ owner }) => owner?.id === id);
  for (let attempt = 0; ; attempt++) {
    let cold = false;
    const found = await reader.ask(
      window,
      signal,
      async (application) => {
        if (application.engine) await wake(application);
        const [own, ...menus] = await Promise.all([
          contentsOf(application, window),
          ...popups.map((popup) => popupContents(application, popup)),
        ]);
        cold = Boolean(application.engine) && !own?.shown.some(({ inPage }) => inPage);
        return own && { ...own, menus };
      },
      PATIENCE,
    );
    const pause = WARM_UP_MS[attempt];
    if (cold && pause) {
      await sleep(pause, signal);
      continue;
    }
    if (!found) return { state: 'undescribed' };
    const onScreen = parts.flatMap((part) => intersection(part, area) ?? []);
    const open = popups.flatMap(({ bounds }, index) =>
      bounds && found.menus[index]?.length ? [bounds] : [],
    );
    const free = open.reduce((rest, popup) => rest.flatMap((part) => without(part, popup)), onScreen);
    const shown = uncovered(found.shown, free);
    return {
      state: 'read',
      shown,
      popup: uncovered(found.menus.flat(), [area]),
      covered: uncovered(found.shown, onScreen).length < found.shown.length,
      cut: found.cut,
      scrolled: found.scrolled,
      lacksPage: cold,
    };
  }
}

export function windowsOf(reader: Reader): Windows {
  return {
    list: async () => list(await reader.display()),
    read: (id, area, signal) =>
      read(reader, id, area, signal).catch(() => {
        signal.throwIfAborted();
        return { state: 'busy' };
      }),
    ask: async (id, verb) => askManager(await reader.display(), id, verb),
  };
}
