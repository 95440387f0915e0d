import type { Rect } from '../../../shared/geometry.ts';
import { WINDOW_CLASS } from '../../../shared/shortcuts.ts';
import { intersection } from '../screen/rects.ts';
import type { XConnection } from '../x11/connection.ts';
import { unlessClosed } from '../x11/focus.ts';

const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
/** Window managers put a program's window up to this far down in their frames. */
const FRAME_DEPTH = 2;
const BLANK = 0x6a_7380;

/** Whether a window is Deskhand's, or the frame round one of Deskhand's. */
export async function isOwnWindow(x: XConnection, window: number, depth = FRAME_DEPTH): Promise<boolean> {
  const classes = await x.textProperty(window, 'WM_CLASS');
  if (classes?.toLowerCase().split('\0').includes(WINDOW_CLASS)) return true;
  if (depth === 0) return false;
  const children = (await unlessClosed(x.request('QueryTree', window)))?.children ?? [];
  return (await Promise.all(children.map((child) => isOwnWindow(x, child, depth - 1)))).includes(true);
}

export interface Layer {
  bounds: Rect;
  own: boolean;
}

/** Deskhand's lowest visible window and all that lie above it, from the bottom up. */
export async function layersFromOwn(x: XConnection): Promise<Layer[]> {
  async function read(window: number): Promise<Layer | undefined> {
    const { mapState, klass } = await x.request('GetWindowAttributes', window);
    if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
    const [{ xPos, yPos, width, height }, own] = await Promise.all([
      x.request('GetGeometry', window),
      isOwnWindow(x, window),
    ]);
    return { bounds: { x: xPos, y: yPos, width, height }, own };
  }
  const { children } = await x.request('QueryTree', x.root);
  const all = await Promise.all(children.map((window) => unlessClosed(read(window))));
  const layers = all.filter((layer) => layer !== undefined);
  const lowest = layers.findIndex(({ own }) => own);
  return lowest < 0 ? [] : layers.slice(lowest);
}

/** Paints over what shows of Deskhand in the pixels of `rect`, so that a view never shows itself. */
export function blankOwn(pixels: Uint32Array, rect: Rect, layers: readonly Layer[]): void {
  if (layers.length === 0) return;
  const original = pixels.slice();
  for (const { bounds, own } of layers) {
    const part = intersection(bounds, rect);
    if (!part) continue;
    for (let row = part.y; row < part.y + part.height; row++) {
      const start = (row - rect.y) * rect.width + part.x - rect.x;
      if (own) pixels.fill(BLANK, start, start + part.width);
      else pixels.set(original.subarray(start, start + part.width), start);
    }
  }
}
