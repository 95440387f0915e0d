import type { Point, Rect, Size } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { intersection } from '../../util/rects.ts';

/** Converts between the pixels of the model's screenshots and those of the display. */
export class Scale {
  readonly area: Rect;
  readonly size: Size;
  readonly #x: number;
  readonly #y: number;

  constructor(area: Rect, size: Size) {
    this.area = area;
    this.size = size;
    this.#x = area.width / size.width;
    this.#y = area.height / size.height;
  }

  /** A point outside the screenshot is refused, since clamping it would click something else. */
  toDisplay([x, y]: [number, number]): Point {
    const { area, size } = this;
    if (x < 0 || y < 0 || x >= size.width || y >= size.height) {
      throw new Failure(
        `The point ${x}, ${y} is off the screen, which is ${size.width}x${size.height}.`,
        `Use x from 0 to ${size.width - 1} and y from 0 to ${size.height - 1}.`,
      );
    }
    return {
      x: area.x + Math.min(area.width - 1, Math.round(x * this.#x)),
      y: area.y + Math.min(area.height - 1, Math.round(y * this.#y)),
    };
  }

  regionToDisplay(region: [number, number, number, number]): Rect {
    const [left, top, right, bottom] = region;
    const { area, size } = this;
    if (
      left < 0 ||
      top < 0 ||
      right > size.width ||
      bottom > size.height ||
      right - left < 1 ||
      bottom - top < 1
    ) {
      throw new Failure(
        `The region [${region.join(', ')}] is empty or not inside the screen, which is ${size.width}x${size.height}.`,
        'Give its top left corner, then its bottom right corner.',
      );
    }
    const [x, y] = [Math.round(left * this.#x), Math.round(top * this.#y)];
    const [width, height] = [Math.round(right * this.#x) - x, Math.round(bottom * this.#y) - y];
    return { x: area.x + x, y: area.y + y, width, height };
  }

  toPicture({ x, y }: Point): Point {
    return {
      x: Math.min(this.size.width - 1, Math.round((x - this.area.x) / this.#x)),
      y: Math.min(this.size.height - 1, Math.round((y - this.area.y) / this.#y)),
    };
  }

  /** Undefined when none of it is on the screen. */
  rectToPicture(rect: Rect | null | undefined): Rect | undefined {
    const seen = rect && intersection(rect, this.area);
    if (!seen) return undefined;
    const [left, top] = [seen.x - this.area.x, seen.y - this.area.y];
    const [x, y] = [Math.floor(left / this.#x), Math.floor(top / this.#y)];
    const right = Math.min(this.size.width, Math.ceil((left + seen.width) / this.#x));
    const bottom = Math.min(this.size.height, Math.ceil((top + seen.height) / this.#y));
    return { x, y, width: right - x, height: bottom - y };
  }

  /** The largest size of that shape that fits in a screenshot. */
  fit({ width, height }: Size): Size {
    const factor = Math.min(this.size.width / width, this.size.height / height);
    return {
      width: Math.max(1, Math.round(width * factor)),
      height: Math.max(1, Math.round(height * factor)),
    };
  }
}
