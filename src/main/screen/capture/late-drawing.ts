import { sleep } from '../../util/waiting.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus } from '../x11/focus.ts';

/** LibreOffice looks idle while a timer runs down, and only then redraws its toolbars and the sum in its status bar. */
const LATE = { program: /office/i, ms: 800 };

/** Call it after input. It gives a wait for what the focused program draws after the screen has settled. */
export function lateDrawing(x: XConnection): (signal: AbortSignal) => Promise<void> {
  const due = performance.now() + LATE.ms;
  const isLate = findFocus(x)
    .then(async (focus) => focus && LATE.program.test((await x.textProperty(focus.window, 'WM_CLASS')) ?? ''))
    // The input may have closed the window.
    .catch(() => false);
  return async (signal) => {
    if ((await isLate) && performance.now() < due) await sleep(due - performance.now(), signal);
  };
}
