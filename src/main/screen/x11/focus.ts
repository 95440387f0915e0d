import type { Rect } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import { type XConnection, XError } from './connection.ts';

const POINTER_ROOT = 1;
const DEEPEST = 16;

export interface Focus {
  /** The program's top-level window. */
  window: number;
  /** Whether it answers _NET_WM_PING, as every modern toolkit does. */
  pings: boolean;
}

/** Gives undefined in place of the error that a window causes by closing. */
export function unlessClosed<T>(request: Promise<T>): Promise<T | undefined> {
  return request.catch((error) => {
    if (error instanceof XError) return undefined;
    throw error;
  });
}

/** The window that keys would reach. Without a window manager, that is the one under the pointer. */
export function findFocus(x: XConnection): Promise<Focus | undefined> {
  const find = async (): Promise<Focus | undefined> => {
    let { focus: window } = await x.request('GetInputFocus');
    if (window === POINTER_ROOT || window === x.root)
      window = (await x.request('QueryPointer', x.root)).child;
    for (let depth = 0; window !== 0 && depth < DEEPEST; depth++) {
      const [protocols, { parent }, ping] = await Promise.all([
        x.numberProperty(window, 'WM_PROTOCOLS'),
        x.request('QueryTree', window),
        x.atom('_NET_WM_PING'),
      ]);
      // GTK gives the focus to a hidden child, which lists the protocols too but is no top-level window.
      const managed = protocols.length > 0 && (await x.property(window, 'WM_STATE'));
      if (managed || parent === x.root) return { window, pings: protocols.includes(ping) };
      window = parent;
    }
    return undefined;
  };
  return unlessClosed(find());
}

/** Undefined for a window that has closed, and for the hidden one that holds the focus when no program does. */
export async function windowBounds(x: XConnection, window: number): Promise<Rect | undefined> {
  const replies = await unlessClosed(
    Promise.all([x.request('GetGeometry', window), x.request('TranslateCoordinates', window, x.root, 0, 0)]),
  );
  if (!replies) return undefined;
  const [{ width, height }, { destX, destY }] = replies;
  return width > 1 && height > 1 ? { x: destX, y: destY, width, height } : undefined;
}

/**
 * Waits until a window's program has read every event sent to it so far, or has closed the window. Gives
 * false if it has not within the time. The connection must be listening to the root's substructure.
 */
export async function ping(
  x: XConnection,
  window: number,
  ms: number,
  signal: AbortSignal,
): Promise<boolean> {
  const [protocols, pingAtom] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
  const token = x.client.seq_num >>> 0;
  const answered = new AbortController();
  const stopListening = x.onEvent(({ name, data }) => {
    if (name === 'ClientMessage' && data?.[0] === pingAtom && data[1] === token) answered.abort();
  });
  try {
    await unlessClosed(
      x.request('SendClientMessage', window, window, protocols, 32, [pingAtom, token, window], 0),
    );
    for (const end = performance.now() + ms; performance.now() < end; ) {
      await sleep(40, answered.signal).catch(() => {});
      signal.throwIfAborted();
      if (answered.signal.aborted) return true;
      if (!(await unlessClosed(x.request('GetGeometry', window)))) return true;
    }
    return false;
  } finally {
    stopListening();
  }
}

const ECHO = { firstMs: 400, quietMs: 120, mostMs: 2000 };

/** Sends keys to a program, and gives whether it drew and then rested, as it does on reading them. */
export async function withEcho(
  x: XConnection,
  window: number,
  send: () => void | Promise<void>,
  signal: AbortSignal,
  quietMs = ECHO.quietMs,
): Promise<boolean> {
  const damage = await x.extension('damage');
  const id = x.client.AllocID();
  damage?.Create(id, window, damage.ReportLevel.RawRectangles);
  // A new damage object reports the whole window once.
  await x.sync();
  let drawnAt: number | undefined;
  const stopListening = x.onEvent((event) => {
    if (event.damage === id) drawnAt = performance.now();
  });
  try {
    await send();
    for (const start = performance.now(); performance.now() - start < ECHO.mostMs; ) {
      await sleep(15, signal);
      await x.sync();
      if (
        performance.now() >=
        (drawnAt === undefined ? start + ECHO.firstMs : Math.max(start, drawnAt) + quietMs)
      )
        return drawnAt !== undefined;
    }
    return false;
  } finally {
    stopListening();
    if (!x.gone.aborted) damage?.Destroy(id);
    x.client.ReleaseID(id);
  }
}

export async function anyKeyDown(x: XConnection): Promise<boolean> {
  return (await x.request('QueryKeymap')).some((bits) => bits !== 0);
}
