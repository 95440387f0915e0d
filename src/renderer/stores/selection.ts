import type { Step } from '../../shared/sessions/timeline.ts';

/** The index of the last item at or before `seq`, or -1. Items are in order of `seq`. */
export function indexAt(items: readonly { seq: number }[], seq: number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((items[middle]?.seq ?? seq) <= seq) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** The step on the stage: the one at or before the selected entry, and with no selection the newest. */
export function stagedStep(steps: Step[], selected: number | undefined): Step | undefined {
  return selected === undefined ? steps.at(-1) : steps[indexAt(steps, selected)];
}

const PAGE = 10;
const MOVES: Record<string, number> = {
  ArrowUp: -1,
  ArrowLeft: -1,
  ArrowDown: 1,
  ArrowRight: 1,
  PageUp: -PAGE,
  PageDown: PAGE,
  Home: Number.NEGATIVE_INFINITY,
};

/** Where a key takes the selection in a list of `count`; undefined for other keys. */
export function indexAfterKey(key: string, index: number, count: number): number | undefined {
  const move = MOVES[key];
  return move === undefined || count === 0 ? undefined : Math.min(Math.max(index + move, 0), count - 1);
}
