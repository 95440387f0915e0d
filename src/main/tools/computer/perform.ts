import { isDeepStrictEqual } from 'node:util';
import { Failure } from '../../../shared/problem.ts';
import type { Input } from '../../screen/input/input.ts';
import type { Aim, Screen } from '../../screen/screen.ts';
import type { ActionResult } from '../tool.ts';
import type { Scale } from './scale.ts';

export const NOTHING_CHANGED = 'OK, but nothing on the screen changed.';
const PENDING = {
  launch:
    'OK. No window has opened yet. If that starts a program, it may still be starting: wait, and do not click again.',
  painting: 'OK. A new window is still blank, so its program may be starting: wait, and look again.',
};
const DOUBTS = {
  composed:
    'The keys were sent, but an input method that Deskhand could not turn off may have made other text of them. Look at what arrived. If it is wrong, ask the person to turn the input method off.',
  unseen:
    'The keys were sent, but the program gave no sign of reading them, so some may be wrong or missing. Look at what arrived before typing again.',
};
const COPY_OR_CUT = /^ctrl\+(shift\+)?[cx]$|^ctrl\+Insert$|^XF86(Copy|Cut)$/;
const CARET_KEY = /^(ctrl\+)?(Left|Right|Up|Down|Home|End)$/;

/** Input that can work without showing. To say that nothing changed would invite doing it again. */
function worksUnseen(input: Input, { buttonHeld }: Screen): boolean {
  return input.type === 'keys'
    ? COPY_OR_CUT.test(input.chord.join('+'))
    : input.type === 'move' && !buttonHeld;
}

/** Sends input, and answers once the screen has settled. */
export async function perform(
  screen: Screen,
  scale: Scale,
  input: Input,
  signal: AbortSignal,
  aim: Aim = {},
): Promise<ActionResult> {
  if (hasMoved(screen, scale)) {
    throw new Failure(
      'The screen has changed its size or place, so nothing was done.',
      'Take a new screenshot.',
    );
  }
  const settled = await screen.perform(input, { size: scale.size, ...aim }, signal);
  const changed = scale.rectToPicture(settled.changed) ?? null;
  const movesCaret = input.type === 'keys' && CARET_KEY.test(input.chord.join('+'));
  const unchanged = movesCaret ? 'OK. At most the caret moved.' : NOTHING_CHANGED;
  const plain = changed || worksUnseen(input, screen) ? 'OK' : unchanged;
  const words = settled.doubt ? DOUBTS[settled.doubt] : settled.pending ? PENDING[settled.pending] : plain;
  return { content: [words], picture: settled.picture, changed };
}

/** True when the monitors were rearranged after the action was read. */
export function hasMoved({ area }: Screen, scale: Scale): boolean {
  return !isDeepStrictEqual(area, scale.area);
}
