import type { Point } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import { runOnDisplay } from '../x11/program.ts';
import { BUTTON_PRESS, BUTTON_RELEASE } from './buttons.ts';
import { KEY_PRESS, KEY_RELEASE, type Keyboard } from './keymap.ts';

export type InputRoute = 'auto' | 'xdotool';

/** The smallest parts of input. A button's `afterMs` is for the few milliseconds within a click. */
export type Stroke =
  | { type: 'move'; to: Point }
  | { type: 'button'; button: number; down: boolean; afterMs?: number }
  | { type: 'key'; code: number; down: boolean }
  | { type: 'pause'; ms: number };

/** Resolves once the server has carried them all out. After a rejection, something may still be held. */
export type Play = (keyboard: Keyboard, strokes: Stroke[], signal: AbortSignal) => Promise<void>;

const overConnection: Play = async ({ x, xtest }, strokes, signal) => {
  signal.throwIfAborted();
  for (const stroke of strokes) {
    switch (stroke.type) {
      case 'move':
        await x.request('WarpPointer', 0, x.root, 0, 0, 0, 0, stroke.to.x, stroke.to.y);
        signal.throwIfAborted();
        break;
      case 'button':
        // The server keeps this time, so a busy moment here cannot split a double click.
        xtest.FakeInput(
          stroke.down ? BUTTON_PRESS : BUTTON_RELEASE,
          stroke.button,
          stroke.afterMs ?? 0,
          0,
          0,
          0,
        );
        break;
      case 'key':
        xtest.FakeInput(stroke.down ? KEY_PRESS : KEY_RELEASE, stroke.code, 0, 0, 0, 0);
        break;
      case 'pause':
        await x.sync();
        await sleep(stroke.ms, signal);
    }
  }
  await x.sync();
};

const withXdotool: Play = ({ x }, strokes, signal) => {
  const words = strokes.flatMap((stroke): (string | number)[] => {
    if (stroke.type === 'pause') return ['sleep', stroke.ms / 1000];
    if (stroke.type === 'move')
      return ['mousemove', '--screen', x.setup.screen.indexOf(x.screen), stroke.to.x, stroke.to.y];
    // It reads a single digit as that digit's key, and a longer number as a keycode.
    if (stroke.type === 'key')
      return [stroke.down ? 'keydown' : 'keyup', '--delay', 0, `${stroke.code}`.padStart(2, '0')];
    const wait = stroke.afterMs ? ['sleep', stroke.afterMs / 1000] : [];
    return [...wait, stroke.down ? 'mousedown' : 'mouseup', stroke.button];
  });
  return runOnDisplay(x.address, 'xdotool', words, { signal });
};

export const PLAYERS: Record<InputRoute, Play> = { auto: overConnection, xdotool: withXdotool };
