import { contains } from '../../util/rects.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay, type XConnection } from '../x11/connection.ts';
import { findFocus } from '../x11/focus.ts';
import { readOwnWindows } from '../x11/own-windows.ts';
import { type InputKind, listenToInput } from './raw-input.ts';

/** After input that was for Deskhand: the rest of a double click, and a hand that is leaving the mouse. */
const GRACE_MS = { press: 600, motion: 2000, longestMotion: 6000 };
/** A movement is judged by where it comes to rest, or else after the longer time. */
const MOVEMENT_MS = { rest: 300, longest: 1200 };
/** Fewer reports than this are a knock against the desk. */
const LEAST_MOVES = 4;

export interface PersonListener {
  /** Whether such input is to be expected just now, as while a request waits. */
  expects(kind: InputKind): boolean;
  onUse(): void;
}

/** Tells the person's use of a display from their use of Deskhand. Gives the function to report real input to. */
export function judgeInput(
  { expects, onUse }: PersonListener,
  aimsAtDeskhand: (kind: InputKind) => Promise<boolean>,
): (kind: InputKind) => void {
  // The click that started the task has only just happened.
  let excusedAt = performance.now();
  let movedAt = Number.NEGATIVE_INFINITY;
  let leaving = true;
  let movement: { since: number; moves: number; timer?: NodeJS.Timeout } | undefined;

  function excuse(): void {
    excusedAt = performance.now();
    leaving = true;
    clearTimeout(movement?.timer);
    movement = undefined;
  }

  async function judge(kind: InputKind): Promise<void> {
    if (await aimsAtDeskhand(kind).catch(() => false)) excuse();
    else if (!expects(kind)) onUse();
  }

  function endMovement(): void {
    const moves = movement?.moves ?? 0;
    movement = undefined;
    if (moves >= LEAST_MOVES) void judge('motion');
  }

  function move(now: number): void {
    const unbroken = now - movedAt < MOVEMENT_MS.rest;
    movedAt = now;
    leaving &&= now - excusedAt < (unbroken ? GRACE_MS.longestMotion : GRACE_MS.motion);
    if (leaving) return;
    movement ??= { since: now, moves: 0 };
    movement.moves++;
    clearTimeout(movement.timer);
    const wait = Math.min(MOVEMENT_MS.rest, movement.since + MOVEMENT_MS.longest - now);
    movement.timer = setTimeout(endMovement, Math.max(0, wait));
  }

  return (kind) => {
    const now = performance.now();
    if (expects(kind)) excuse();
    else if (kind === 'motion') move(now);
    else if (now - excusedAt >= GRACE_MS.press) void judge(kind);
  };
}

async function aimsAtDeskhand(x: XConnection, kind: InputKind): Promise<boolean> {
  const { windows, parts } = await readOwnWindows(x);
  if (kind === 'key') {
    const focused = (await findFocus(x))?.window;
    return focused !== undefined && windows.some(({ id }) => x.sameClient(id, focused));
  }
  const { rootX, rootY } = await x.request('QueryPointer', x.root);
  return parts.some((part) => contains(part, { x: rootX, y: rootY }));
}

/** Watches for real mouse and keyboard use until the signal aborts. Gives false where the display cannot tell. */
export async function watchPerson(
  address: DisplayAddress,
  { expects, onUse }: PersonListener,
  signal: AbortSignal,
): Promise<boolean> {
  const x = await connectDisplay(address);
  if (signal.aborted) x.close();
  signal.addEventListener('abort', () => x.close(), { once: true });
  const report = judgeInput({ expects, onUse: () => signal.aborted || onUse() }, (kind) =>
    aimsAtDeskhand(x, kind),
  );
  const hear = await listenToInput(x, ({ kind, real }) => real && report(kind));
  hear?.(true);
  await x.sync();
  return hear !== undefined;
}
