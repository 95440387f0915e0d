import type { Rect } from '../../../shared/geometry.ts';

/** Changes are tracked in squares of this many pixels a side, counted from the frame's corner. */
export const TILE = 16;

/** Pixels of part of a display, as RGBA bytes. All rectangles are in pixels of the whole display. */
export interface Frame {
  area: Rect;
  pixels: Uint32Array;
}

export function blankFrame(area: Rect): Frame {
  return { area, pixels: new Uint32Array(area.width * area.height) };
}

export function tileCount({ width, height }: Rect): { columns: number; rows: number } {
  return { columns: Math.ceil(width / TILE), rows: Math.ceil(height / TILE) };
}

function offsetOf({ area }: Frame, x: number, y: number): number {
  return (y - area.y) * area.width + x - area.x;
}

export function copyRect(from: Frame, to: Frame, { x, y, width, height }: Rect): void {
  for (let row = y; row < y + height; row++) {
    const start = offsetOf(from, x, row);
    to.pixels.set(from.pixels.subarray(start, start + width), offsetOf(to, x, row));
  }
}

export function crop(frame: Frame, rect: Rect): Frame {
  const part = blankFrame(rect);
  copyRect(frame, part, rect);
  return part;
}

/** Grows to hold the runs of pixels added to it. */
class Box {
  #left = Number.POSITIVE_INFINITY;
  #right = -1;
  #top = -1;
  #bottom = -1;

  /** Rows must come in order. */
  add(first: number, last: number, row: number): void {
    if (first < this.#left) this.#left = first;
    if (last > this.#right) this.#right = last;
    if (this.#top < 0) this.#top = row;
    this.#bottom = row;
  }

  rect({ x, y }: Rect): Rect | undefined {
    if (this.#top < 0) return undefined;
    const size = { width: this.#right - this.#left + 1, height: this.#bottom - this.#top + 1 };
    return { x: x + this.#left, y: y + this.#top, ...size };
  }
}

export interface Update {
  /** Round every pixel that changed. */
  all: Rect | undefined;
  /** Round those outside the ignored tiles. */
  watched: Rect | undefined;
  tiles: Set<number>;
}

/** Writes captured pixels into a frame, and says which really changed: programs redraw far more than they change. */
export function applyCapture(frame: Frame, rect: Rect, captured: Uint32Array, ignored?: Uint8Array): Update {
  const { area, pixels } = frame;
  const { columns } = tileCount(area);
  const [all, watched, tiles] = [new Box(), new Box(), new Set<number>()];
  const left = rect.x - area.x;
  const right = left + rect.width;
  let source = 0;
  for (let y = rect.y - area.y, bottom = y + rect.height; y < bottom; y++) {
    const row = y * area.width;
    for (let x = left; x < right; ) {
      const column = Math.floor(x / TILE);
      let first = -1;
      let last = -1;
      for (const end = Math.min(right, (column + 1) * TILE); x < end; x++) {
        const word = captured[source++] ?? 0;
        const pixel = 0xff00_0000 | ((word & 0xff) << 16) | (word & 0xff00) | ((word >> 16) & 0xff);
        if (((pixels[row + x] ?? 0) | 0) === pixel) continue;
        pixels[row + x] = pixel;
        if (first < 0) first = x;
        last = x;
      }
      if (first < 0) continue;
      const tile = Math.floor(y / TILE) * columns + column;
      tiles.add(tile);
      all.add(first, last, y);
      if (!ignored?.[tile]) watched.add(first, last, y);
    }
  }
  return { all: all.rect(area), watched: watched.rect(area), tiles };
}

/** The largest difference in any one colour, from 0 to 255. */
export function contrast(a: number, b: number): number {
  const red = Math.abs((a & 0xff) - (b & 0xff));
  const green = Math.abs(((a >> 8) & 0xff) - ((b >> 8) & 0xff));
  return Math.max(red, green, Math.abs(((a >> 16) & 0xff) - ((b >> 16) & 0xff)));
}

/** Hover and press effects mostly stay under this contrast. */
export const FAINT = 64;

export interface Difference {
  /** Round the pixels that differ outside the ignored tiles, and how many they are. */
  box: Rect | undefined;
  count: number;
  /** Round those of them that differ more than faintly. */
  strong: Rect | undefined;
  ignoredCount: number;
}

/** Compares two frames of one area, within a rectangle. */
export function compare(before: Frame, after: Frame, rect: Rect, ignored: Uint8Array): Difference {
  const [{ area, pixels }, old] = [after, before.pixels];
  const { columns } = tileCount(area);
  const [box, strong] = [new Box(), new Box()];
  let count = 0;
  let ignoredCount = 0;
  for (let y = rect.y - area.y, bottom = y + rect.height; y < bottom; y++) {
    const [row, tileRow] = [y * area.width, Math.floor(y / TILE) * columns];
    let [first, last, firstStrong, lastStrong] = [-1, -1, -1, -1];
    for (let x = rect.x - area.x, right = x + rect.width; x < right; x++) {
      const a = (old[row + x] ?? 0) | 0;
      const b = (pixels[row + x] ?? 0) | 0;
      if (a === b) continue;
      if (ignored[tileRow + ((x / TILE) | 0)]) ignoredCount++;
      else {
        count++;
        if (first < 0) first = x;
        last = x;
        if (contrast(a, b) <= FAINT) continue;
        if (firstStrong < 0) firstStrong = x;
        lastStrong = x;
      }
    }
    if (first >= 0) box.add(first, last, y);
    if (firstStrong >= 0) strong.add(firstStrong, lastStrong, y);
  }
  return { box: box.rect(area), count, strong: strong.rect(area), ignoredCount };
}

export function isUniform(frame: Frame, { x, y, width, height }: Rect): boolean {
  const colour = frame.pixels[offsetOf(frame, x, y)];
  for (let row = y; row < y + height; row++) {
    const start = offsetOf(frame, x, row);
    if (frame.pixels.subarray(start, start + width).some((pixel) => pixel !== colour)) return false;
  }
  return true;
}

export function isCaret({ width, height }: Rect): boolean {
  return width <= 3 && height <= 64;
}
