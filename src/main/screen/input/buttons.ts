import { Failure } from '../../../shared/problem.ts';
import type { XConnection } from '../x11/connection.ts';
import { unlessClosed } from '../x11/focus.ts';

/** As programs number them. */
export const BUTTONS = { left: 1, middle: 2, right: 3 };
export const WHEEL = { up: 4, down: 5, left: 6, right: 7 };
export const BUTTON_PRESS = 4;
export const BUTTON_RELEASE = 5;
/** The pointer that XTEST presses: its device number, and how many buttons it has. */
export const XTEST_POINTER = { device: 4, buttons: 10 };
const GET_DEVICE_BUTTON_MAPPING = 28;

async function deviceMap(x: XConnection): Promise<Buffer | undefined> {
  const { present, majorOpcode } = await x.request('QueryExtension', 'XInputExtension');
  if (!present) return undefined;
  const device = Buffer.from([XTEST_POINTER.device, 0, 0, 0]);
  const reply = await unlessClosed(x.rawRequest(majorOpcode, GET_DEVICE_BUTTON_MAPPING, device));
  return reply?.subarray(24, 24 + reply.readUInt8(0));
}

/**
 * The button to press so that programs get this one. A press goes through its device's map and then the
 * display's, and left-handed use or natural scrolling may change either.
 */
export async function buttonFor(x: XConnection, wanted: number): Promise<number> {
  const [device, display] = await Promise.all([deviceMap(x), x.request('GetPointerMapping')]);
  for (let button = 1; button <= XTEST_POINTER.buttons; button++)
    if (display[(device?.[button - 1] ?? button) - 1] === wanted) return button;
  throw new Failure(
    `Mouse button ${wanted} is turned off on this display, so nothing was done.`,
    'Use the keyboard, or ask the person to turn it on.',
  );
}
