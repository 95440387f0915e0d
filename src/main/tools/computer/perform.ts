import { isDeepStrictEqual } from 'node:util';
import type { Rect } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Input } from '../../desktop/screen/input.ts';
import type { Screen } from '../../desktop/screen/screen.ts';
import type { ActionResult } from '../tool.ts';
import type { Scale } from './scale.ts';

export const NOTHING_CHANGED = 'OK, but nothing on the screen changed.';

/** Sends input, and answers once the screen has settled. */
export async function perform(
  screen: Screen,
  scale: Scale,
  input: Input,
  signal: AbortSignal,
  control?: Rect,
): Promise<ActionResult> {
  if (hasMoved(screen, scale)) {
    throw new Failure(
      'The screen has changed its size or place, so nothing was done.',
      'Take a new screenshot.',
    );
  }
  const settled = await screen.perform(input, { size: scale.size, control }, signal);
  const changed = scale.rectToPicture(settled.changed) ?? null;
  return { content: [changed ? 'OK' : NOTHING_CHANGED], picture: settled.picture, changed };
}

/** True when the monitors were rearranged after the action was read. */
export function hasMoved({ area }: Screen, scale: Scale): boolean {
  return !isDeepStrictEqual(area, scale.area);
}
