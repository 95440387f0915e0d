import type { Target } from '../../../shared/actions/effects.ts';
import type { Point } from '../../../shared/geometry.ts';
import { WINDOW_CLASS } from '../../../shared/shortcuts.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import { sameTarget } from '../../screen/accessibility/same-target.ts';
import { sleep } from '../../util/waiting.ts';

/** Deskhand's title bars, menus and dialogs would pass for other programs', and its text is not for the model. */
const OWN: Target = { readable: false, role: '', name: '', program: WINDOW_CLASS, window: '' };
/** A reading that fails this slowly met a busy program, not one that never describes its controls. */
const BUSY_MS = 480;
const LOOK_AGAIN = { forMs: 1200, everyMs: 100, whileBusyMs: 15_000 };

/** What input at a point, or else at the keyboard focus, would reach. */
export async function findTarget(
  desktop: Desktop,
  at: Point | undefined,
  signal: AbortSignal,
): Promise<Target> {
  await desktop.screen.ready(signal);
  for (const end = performance.now() + LOOK_AGAIN.forMs; ; ) {
    const start = performance.now();
    const target = await read(desktop, at, signal);
    const now = performance.now();
    if (target.readable || now - start < BUSY_MS || now > end) return target;
  }
}

/** Gives what has taken a target's place, if anything has. A program gets a moment to put the target back, and longer to answer. */
export async function findReplacement(
  desktop: Desktop,
  expected: Target,
  at: Point | undefined,
  signal: AbortSignal,
): Promise<Target | undefined> {
  await desktop.screen.ready(signal);
  for (const start = performance.now(); ; await sleep(LOOK_AGAIN.everyMs, signal)) {
    const found = await read(desktop, at, signal);
    if (sameTarget(expected, found)) return undefined;
    const isBusy = expected.readable && !found.readable && found.program === expected.program;
    if (performance.now() - start > (isBusy ? LOOK_AGAIN.whileBusyMs : LOOK_AGAIN.forMs)) return found;
  }
}

async function read(
  { screen, targets }: Desktop,
  at: Point | undefined,
  signal: AbortSignal,
): Promise<Target> {
  const [own, target] = await Promise.all([
    screen.reachesOwn(at, signal),
    at ? targets.at(at, signal) : targets.focused(signal),
  ]);
  return own ? OWN : target;
}
