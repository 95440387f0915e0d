import type { Size } from '../../../shared/geometry.ts';

export interface Bitmap {
  area: Size;
  /** RGBA bytes, a word for each pixel. */
  pixels: Uint32Array;
}

/** Red and blue are summed in one word, and green in another. */
const OUTER = 0xff_00ff;
const MIDDLE = 0xff00;
/** Beyond this, the sums of two colours would no longer fit in one word. */
const LARGEST_FACTOR = 8;

const mean = (outer: number, middle: number, count: number): number =>
  0xff00_0000 |
  (((outer >>> 16) / count) << 16) |
  (((middle >>> 8) / count) << 8) |
  ((outer & 0xffff) / count);

function byWholeFactor({ area, pixels }: Bitmap, { width, height }: Size): Uint32Array {
  const factor = area.width / width;
  const small = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let outer = 0;
      let middle = 0;
      for (let row = 0, start = (y * area.width + x) * factor; row < factor; row++, start += area.width) {
        for (let column = 0; column < factor; column++) {
          const pixel = pixels[start + column] ?? 0;
          outer += pixel & OUTER;
          middle += pixel & MIDDLE;
        }
      }
      small[y * width + x] = mean(outer, middle, factor * factor);
    }
  }
  return small;
}

/** Of each three pixels, a small one covers the whole of an end and half of the centre. */
function toTwoThirds({ area, pixels }: Bitmap, { width, height }: Size): Uint32Array {
  const small = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    const endRow = (y + ((y + 1) >> 1)) * area.width;
    const centreRow = ((y >> 1) * 3 + 1) * area.width;
    for (let x = 0; x < width; x++) {
      const end = x + ((x + 1) >> 1);
      const centre = (x >> 1) * 3 + 1;
      const whole = pixels[endRow + end] ?? 0;
      const beside = pixels[endRow + centre] ?? 0;
      const below = pixels[centreRow + end] ?? 0;
      const corner = pixels[centreRow + centre] ?? 0;
      small[y * width + x] = mean(
        4 * (whole & OUTER) + 2 * ((beside & OUTER) + (below & OUTER)) + (corner & OUTER),
        4 * (whole & MIDDLE) + 2 * ((beside & MIDDLE) + (below & MIDDLE)) + (corner & MIDDLE),
        9,
      );
    }
  }
  return small;
}

/**
 * Averages the area under each small pixel, for the ratios of common screens: a whole factor as from 4K, or 1.5 as
 * from 1080p. That takes a quarter of the time of the image library's general way. Other ratios give nothing.
 */
export function shrinkQuickly(bitmap: Bitmap, size: Size): Bitmap | undefined {
  const factor = bitmap.area.width / size.width;
  if (bitmap.area.height !== size.height * factor) return undefined;
  if (factor === 1.5) return { area: size, pixels: toTwoThirds(bitmap, size) };
  const isWhole = Number.isInteger(factor) && factor > 1 && factor <= LARGEST_FACTOR;
  return isWhole ? { area: size, pixels: byWholeFactor(bitmap, size) } : undefined;
}
