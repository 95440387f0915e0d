import type { Rect } from '../../../shared/geometry.ts';
import { WINDOW_CLASS } from '../../../shared/shortcuts.ts';
import { intersection, without } from '../../util/rects.ts';
import type { XConnection } from './connection.ts';
import { unlessClosed } from './focus.ts';
import { INPUT_OUTPUT, VIEWABLE } from './protocol.ts';

/** Window managers put a program's window up to this far down in their frames. */
const FRAME_DEPTH = 2;
const SHAPE = { getRectangles: 8, outline: 0, input: 2 };

/** What shows of Deskhand on a display, whichever process it belongs to. */
export interface OwnWindows {
  /** The panel with its menus and dialogs, each with the window manager's frame. */
  windows: { id: number; bounds: Rect }[];
  /** The parts of them that no other window covers. */
  parts: Rect[];
}

export const NO_OWN_WINDOWS: OwnWindows = { windows: [], parts: [] };

/** A child of the root that is on the screen. */
interface Layer {
  /** The program's window, which may be inside a frame. */
  id: number;
  bounds: Rect;
  /** The parts of it that hide what is below. An overlay that lets clicks through hides nothing. */
  solid: Rect[];
  named: boolean;
  pid: number | undefined;
  dock: boolean;
  popup: boolean;
  parent: number | undefined;
}

async function findClient(
  x: XConnection,
  id: number,
  depth: number,
): Promise<{ id: number; classes: string } | undefined> {
  const classes = await x.textProperty(id, 'WM_CLASS');
  // Some window managers name their frames too, but only a program's window has a state.
  if (classes !== undefined && (await x.property(id, 'WM_STATE'))) return { id, classes };
  const children = depth > 0 ? ((await unlessClosed(x.request('QueryTree', id)))?.children ?? []) : [];
  const inside = await Promise.all(children.map((child) => findClient(x, child, depth - 1)));
  return inside.find(Boolean) ?? (classes === undefined ? undefined : { id, classes });
}

/** One of a window's shapes, counted from its corner. Undefined where the server knows no shapes. */
async function shapeOf(x: XConnection, window: number, kind: number): Promise<Rect[] | undefined> {
  const { present, majorOpcode } = await x.request('QueryExtension', 'SHAPE');
  if (!present) return undefined;
  const request = Buffer.alloc(8);
  request.writeUInt32LE(window);
  request.writeUInt8(kind, 4);
  const reply = await x.rawRequest(majorOpcode, SHAPE.getRectangles, request);
  return Array.from({ length: reply.readUInt32LE(0) }, (_, index) => {
    const at = (offset: number): number => reply.readInt16LE(24 + index * 8 + offset);
    return { x: at(0), y: at(2), width: at(4), height: at(6) };
  });
}

async function readLayer(x: XConnection, top: number): Promise<Layer | undefined> {
  const { mapState, klass, overrideRedirect } = await x.request('GetWindowAttributes', top);
  if (mapState !== VIEWABLE || klass !== INPUT_OUTPUT) return undefined;
  const [{ xPos, yPos, width, height }, client, ...shapes] = await Promise.all([
    x.request('GetGeometry', top),
    findClient(x, top, FRAME_DEPTH),
    shapeOf(x, top, SHAPE.outline),
    shapeOf(x, top, SHAPE.input),
  ]);
  const id = client?.id ?? top;
  const [[parent], [left = 0, right = 0, above = 0, below = 0], [pid], types, dock] = await Promise.all([
    x.numberProperty(id, 'WM_TRANSIENT_FOR'),
    // A window that draws its own shadow can be seen through that far in.
    x.numberProperty(id, '_GTK_FRAME_EXTENTS'),
    x.numberProperty(id, '_NET_WM_PID'),
    x.numberProperty(id, '_NET_WM_WINDOW_TYPE'),
    x.atom('_NET_WM_WINDOW_TYPE_DOCK'),
  ]);
  const bounds = {
    x: xPos + left,
    y: yPos + above,
    width: width - left - right,
    height: height - above - below,
  };
  let solid = [bounds];
  for (const shape of shapes) {
    const placed = shape?.map((rect) => ({ ...rect, x: rect.x + xPos, y: rect.y + yPos })) ?? [bounds];
    solid = solid.flatMap((part) => placed.flatMap((rect) => intersection(part, rect) ?? []));
  }
  return {
    id,
    bounds,
    solid,
    named: client?.classes.toLowerCase().split('\0').includes(WINDOW_CLASS) ?? false,
    pid,
    dock: types.includes(dock),
    popup: overrideRedirect !== 0,
    parent,
  };
}

export const readOwnWindows = (x: XConnection): Promise<OwnWindows> => readShowing(x, ({ named }) => named);

/** What shows of some windows, with their menus and dialogs. */
export async function readShowing(x: XConnection, wanted: (layer: Layer) => boolean): Promise<OwnWindows> {
  const { children } = await x.request('QueryTree', x.root);
  const read = await Promise.all(children.map((top) => unlessClosed(readLayer(x, top))));
  const layers = read.filter((layer) => layer !== undefined);
  const own = new Set(layers.filter(wanted));
  // Menus and the system's dialogs do not bear the class. The loop also visits what it adds.
  for (const { id } of own) {
    for (const layer of layers) {
      if (layer.parent === id || (layer.popup && x.sameClient(layer.id, id))) own.add(layer);
    }
  }
  let parts: Rect[] = [];
  for (const layer of layers) {
    for (const cover of own.has(layer) ? [layer.bounds] : layer.solid)
      parts = parts.flatMap((part) => without(part, cover));
    if (own.has(layer)) parts.push(layer.bounds);
  }
  return { windows: [...own].map(({ id, bounds }) => ({ id, bounds })), parts };
}

/** The share of a rectangle, from 0 to 1, in which Deskhand shows. */
export function ownShare({ parts }: OwnWindows, rect: Rect): number {
  const inside = parts.flatMap((part) => intersection(part, rect) ?? []);
  return inside.reduce((sum, { width, height }) => sum + width * height, 0) / (rect.width * rect.height);
}
