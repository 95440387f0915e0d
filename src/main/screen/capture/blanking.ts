import { isDeepStrictEqual } from 'node:util';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { contains, fillParts, without } from '../../util/rects.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus } from '../x11/focus.ts';
import { NO_OWN_WINDOWS, type OwnWindows, readOwnWindows } from '../x11/own-windows.ts';
import { EVENT_MASK } from '../x11/protocol.ts';
import type { Frame } from './frame.ts';

export const BLANK = 0x6a_7380;
/** UnmapNotify, MapNotify, ReparentNotify, ConfigureNotify and CirculateNotify. */
const REARRANGING = [18, 19, 21, 22, 26];

/** A frame's pixels have their bytes in the order red, green, blue, alpha. */
const COVER = 0xff80_736a;

/** Paints over parts of a frame, and over every pixel that they touch. */
export function coverParts({ pixels, area }: Frame, parts: Rect[]): void {
  const whole = parts.map(({ x, y, width, height }) => {
    const [left, top] = [Math.floor(x), Math.floor(y)];
    return { x: left, y: top, width: Math.ceil(x + width) - left, height: Math.ceil(y + height) - top };
  });
  fillParts(pixels, area, whole, COVER);
}

/** Follows where Deskhand's own windows show. It asks the server only after windows have been rearranged. */
export class Blanking {
  own: OwnWindows = NO_OWN_WINDOWS;
  /** When something last came out from under them. Its program may not have drawn it yet. */
  uncoveredAt = Number.NEGATIVE_INFINITY;
  readonly #x: XConnection;
  #stale = true;

  static async open(x: XConnection): Promise<Blanking> {
    await x.request('ChangeWindowAttributes', x.root, { eventMask: EVENT_MASK.substructure });
    const blanking = new Blanking(x);
    await blanking.update();
    return blanking;
  }

  private constructor(x: XConnection) {
    this.#x = x;
    x.onEvent(({ type }) => {
      this.#stale ||= REARRANGING.includes(type);
    });
  }

  /** Call it after a `sync`. Gives how things stood before, if that was different. */
  async update(): Promise<OwnWindows | undefined> {
    if (!this.#stale) return undefined;
    this.#stale = false;
    const before = this.own;
    this.own = await readOwnWindows(this.#x).catch((error) => {
      this.#stale = true;
      throw error;
    });
    if (!before.parts.every((part) => this.covers(part))) this.uncoveredAt = performance.now();
    return isDeepStrictEqual(before, this.own) ? undefined : before;
  }

  covers(rect: Rect): boolean {
    let rest = [rect];
    for (const part of this.own.parts) rest = rest.flatMap((piece) => without(piece, part));
    return rest.length === 0;
  }

  /** Whether input at a point, or else at the keyboard focus, would reach one of them. */
  async reaches(point: Point | undefined): Promise<boolean> {
    const { windows, parts } = this.own;
    if (point) return parts.some((part) => contains(part, point));
    const focus = windows.length > 0 ? await findFocus(this.#x) : undefined;
    return windows.some(({ id }) => id === focus?.window);
  }

  /** `also` is where they were a moment ago, for pixels that were read while they moved. */
  paint(captured: Uint32Array, rect: Rect, also: Rect[] = []): void {
    fillParts(captured, rect, [...this.own.parts, ...also], BLANK);
  }
}
