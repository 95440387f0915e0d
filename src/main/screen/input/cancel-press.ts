import type { Point } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import type { XConnection } from '../x11/connection.ts';
import { keysymNamed } from '../x11/keysyms.ts';
import { KEY_PRESS, KEY_RELEASE, type Keyboard, Keymap } from './keymap.ts';

/** A press of the left button whose release has not been sent. */
export interface Press {
  at: Point;
  /** True when letting go where it began changes nothing, as on a slider or in text. On a button it would click. */
  inert: boolean;
}

const MOTION = 6;
const LEFT_BUTTON = 0x100;
const ALREADY_GRABBED = 1;
const ASYNCHRONOUS = 1;
/** Further than this from a point is off the control there. */
const CLEAR_PIXELS = 80;
/** Programs that follow the pointer frame by frame need one to see it move. */
const FRAME_MS = 35;

/** Whether a drag, a menu or a window's move may be under way. Otherwise Escape could close a dialog. */
async function takesEscape(x: XConnection, moved: boolean): Promise<boolean> {
  if (moved && (await x.request('GetSelectionOwner', await x.atom('XdndSelection'))) !== 0) return true;
  const status = await x.request('GrabKeyboard', x.root, 0, 0, ASYNCHRONOUS, ASYNCHRONOUS);
  await x.request('UngrabKeyboard', 0);
  return status === ALREADY_GRABBED;
}

/** The middle of an edge of the display, where there is a title bar or a border rather than a control. */
async function clearOf(x: XConnection, points: Point[]): Promise<Point> {
  const { width, height } = await x.request('GetGeometry', x.root);
  const right = { x: width - 1, y: height >> 1 };
  const edges = [
    { x: width >> 1, y: 0 },
    { x: 0, y: height >> 1 },
  ];
  const isClear = (edge: Point): boolean =>
    points.every((point) => Math.hypot(point.x - edge.x, point.y - edge.y) > CLEAR_PIXELS);
  return edges.find(isClear) ?? right;
}

/** Sees to it that letting go of the left button drops and clicks nothing. No key may be down. */
export async function cancelPress(keyboard: Keyboard, press: Press): Promise<void> {
  const { x, xtest } = keyboard;
  const { rootX, rootY, keyMask } = await x.request('QueryPointer', x.root);
  if (!(keyMask & LEFT_BUTTON)) return;
  if (await takesEscape(x, rootX !== press.at.x || rootY !== press.at.y)) {
    const keymap = await Keymap.read(keyboard);
    const keysym = keysymNamed('Escape');
    if (keysym !== undefined && keymap.has(keysym)) {
      for (const type of [KEY_PRESS, KEY_RELEASE]) xtest.FakeInput(type, keymap.key(keysym).code, 0, 0, 0, 0);
      await x.sync();
      await sleep(FRAME_MS);
    }
  }
  // Not every drag heeds Escape, so the button is also let go where that means nothing.
  const place = press.inert ? press.at : await clearOf(x, [press.at, { x: rootX, y: rootY }]);
  xtest.FakeInput(MOTION, 0, 0, x.root, place.x, place.y);
  await x.sync();
  await sleep(FRAME_MS);
}
