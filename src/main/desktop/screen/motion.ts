import type { Rect } from '../../../shared/geometry.ts';
import { tileCount } from './frame.ts';

/** Three changes within this time make a rhythm. It is long enough for a clock that shows seconds. */
const RHYTHM_MS = 3000;
const SLACK_MS = 150;

/** Remembers when each tile last changed, to tell what is moving by itself: spinners, videos, clocks. */
export class Motion {
  readonly #columns: number;
  /** For each tile, the times of its last three changes, oldest first. */
  readonly #times: Float64Array;

  constructor(area: Rect) {
    const { columns, rows } = tileCount(area);
    this.#columns = columns;
    this.#times = new Float64Array(columns * rows * 3).fill(Number.NEGATIVE_INFINITY);
  }

  record(tiles: Iterable<number>, time: number): void {
    for (const tile of tiles) {
      this.#times.copyWithin(tile * 3, tile * 3 + 1, tile * 3 + 3);
      this.#times[tile * 3 + 2] = time;
    }
  }

  /** Forgets the tiles that an action set off and that have come to rest. */
  forgetSince(time: number, except: Uint8Array): void {
    for (let tile = 0; tile < except.length; tile++) {
      if (except[tile] || (this.#times[tile * 3 + 2] ?? 0) < time) continue;
      this.#times.fill(Number.NEGATIVE_INFINITY, tile * 3, tile * 3 + 3);
    }
  }

  /** Marks the tiles that change in a rhythm and have not missed a beat, and their neighbours. */
  moving(now: number): Uint8Array {
    const marks = new Uint8Array(this.#times.length / 3);
    for (let tile = 0; tile < marks.length; tile++) {
      const last = this.#times[tile * 3 + 2] ?? 0;
      const span = last - (this.#times[tile * 3] ?? 0);
      if (!(span <= RHYTHM_MS && now - last <= span * 0.75 + SLACK_MS)) continue;
      const column = tile % this.#columns;
      const [left, right] = [column > 0 ? 1 : 0, column < this.#columns - 1 ? 1 : 0];
      for (const middle of [tile - this.#columns, tile, tile + this.#columns]) {
        if (middle >= 0) marks.fill(1, middle - left, middle + right + 1);
      }
    }
    return marks;
  }
}
