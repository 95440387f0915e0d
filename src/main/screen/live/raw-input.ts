import type { XConnection } from '../x11/connection.ts';
import type { Callback, XEvent } from '../x11/protocol.ts';

interface Device {
  deviceId: number;
  use: number;
  name: string;
}

interface XInput {
  xi2: object | null;
  XIQueryDevice(device: number, done: Callback<Device[]>): void;
  XISelectEvents(window: number, masks: { deviceId: number; mask: number[] }): void;
}

declare module '../x11/protocol.ts' {
  interface Extensions {
    xinput: XInput;
  }
}

export type InputKind = 'key' | 'button' | 'motion';

export interface RawInput {
  kind: InputKind;
  /** False for what a program sent through XTEST, as the agent does. */
  real: boolean;
}

/** By XInput 2's numbers for its raw events. A touch counts as a press. */
const KINDS: Record<number, InputKind> = { 13: 'key', 15: 'button', 17: 'motion', 22: 'button' };
const ALL_DEVICES = 0;
const MASTER_DEVICES = 1;
const MASTER_KEYBOARD = 2;

/**
 * Reports that there was input anywhere on the display, never which key. It gives a function that turns the
 * reports on and off, or undefined when the server cannot make them.
 */
export async function listenToInput(
  x: XConnection,
  listener: (input: RawInput) => void,
): Promise<((on: boolean) => void) | undefined> {
  const xinput = await x.extension('xinput');
  if (!xinput?.xi2) return undefined;
  const devices = await x.call<Device[]>((done) => xinput.XIQueryDevice(ALL_DEVICES, done));
  // The made-up ones are listed, so that a mouse that is plugged in later counts as real.
  const madeUp = devices.filter(({ use, name }) => use <= MASTER_KEYBOARD || name.includes('XTEST'));
  x.onEvent(({ evtype = 0, sourceId }: XEvent & { evtype?: number; sourceId?: number }) => {
    const kind = KINDS[evtype];
    if (kind) listener({ kind, real: !madeUp.some(({ deviceId }) => deviceId === sourceId) });
  });
  const mask = Object.keys(KINDS).map(Number);
  return (on) => {
    if (!x.gone.aborted) xinput.XISelectEvents(x.root, { deviceId: MASTER_DEVICES, mask: on ? mask : [] });
  };
}
