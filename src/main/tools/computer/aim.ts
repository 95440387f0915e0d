import type { Target } from '../../../shared/effects.ts';
import type { Point } from '../../../shared/geometry.ts';
import { WINDOW_CLASS } from '../../../shared/shortcuts.ts';
import type { Desktop } from '../../desktop/desktop.ts';

/** Deskhand's title bars, menus and dialogs would pass for other programs', and its text is not for the model. */
const OWN: Target = { readable: false, role: '', name: '', program: WINDOW_CLASS, window: '' };

/** What input at a point, or else at the keyboard focus, would reach. */
export async function findTarget(
  { screen, targets }: Desktop,
  at: Point | undefined,
  signal: AbortSignal,
): Promise<Target> {
  await screen.ready(signal);
  const [own, target] = await Promise.all([
    screen.reachesOwn(at, signal),
    at ? targets.at(at, signal) : targets.focused(signal),
  ]);
  return own ? OWN : target;
}
