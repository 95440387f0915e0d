import type { Rect } from '../../../shared/geometry.ts';
import { tileCount } from './frame.ts';

/** This many changes at about even gaps make a rhythm. The longest gap suits a clock that shows seconds. */
const BEATS = 4;
const LONGEST_GAP_MS = 1500;
const SLACK_MS = 150;

/** Remembers when each tile last changed, to tell what is moving by itself: spinners, videos, clocks. */
export class Motion {
  readonly #columns: number;
  /** For each tile, the times of its last changes, oldest first. */
  readonly #times: Float64Array;

  constructor(area: Rect) {
    const { columns, rows } = tileCount(area);
    this.#columns = columns;
    this.#times = new Float64Array(columns * rows * BEATS).fill(Number.NEGATIVE_INFINITY);
  }

  record(tiles: Iterable<number>, time: number): void {
    for (const tile of tiles) {
      this.#times.copyWithin(tile * BEATS, tile * BEATS + 1, (tile + 1) * BEATS);
      this.#times[(tile + 1) * BEATS - 1] = time;
    }
  }

  /** Forgets the tiles that an action set off and that have come to rest. */
  forgetSince(time: number, except: Uint8Array): void {
    for (let tile = 0; tile < except.length; tile++) {
      if (except[tile] || (this.#times[(tile + 1) * BEATS - 1] ?? 0) < time) continue;
      this.#times.fill(Number.NEGATIVE_INFINITY, tile * BEATS, (tile + 1) * BEATS);
    }
  }

  /** Marks the tiles that change in a rhythm and have not missed a beat, and their neighbours. */
  moving(now: number): Uint8Array {
    const marks = new Uint8Array(this.#times.length / BEATS);
    for (let tile = 0; tile < marks.length; tile++) {
      if (!this.#inRhythm(tile, now)) continue;
      const column = tile % this.#columns;
      const [left, right] = [column > 0 ? 1 : 0, column < this.#columns - 1 ? 1 : 0];
      for (const middle of [tile - this.#columns, tile, tile + this.#columns]) {
        if (middle >= 0) marks.fill(1, middle - left, middle + right + 1);
      }
    }
    return marks;
  }

  #inRhythm(tile: number, now: number): boolean {
    const since = now - (this.#times[(tile + 1) * BEATS - 1] ?? 0);
    if (since > 2 * LONGEST_GAP_MS) return false;
    const times = [...this.#times.subarray(tile * BEATS, (tile + 1) * BEATS)];
    const gaps = times.slice(1).map((time, index) => time - (times[index] ?? 0));
    const [shortest, longest] = [Math.min(...gaps), Math.max(...gaps)];
    return longest <= Math.min(LONGEST_GAP_MS, 2 * shortest + SLACK_MS) && since <= longest + SLACK_MS;
  }
}
