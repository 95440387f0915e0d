import { Transformer } from '@napi-rs/image';
import type { Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';
import type { Frame } from './frame.ts';

/** Screens full of text stay under this as PNG. Photographs and noise do not, and go as JPEG. */
export const MOST_PICTURE_BYTES = 600_000;
const JPEG_QUALITIES = [80, 60, 40, 20];
// The library's enums are ambient, so their values cannot be imported.
const CATMULL_ROM = 3;
const FILL = 1;

/** Beyond this, the sums of two colours would no longer fit in one word. */
const MOST_AVERAGED = 8;

/** Shrinks by a whole factor, as from 4K. It takes a quarter of the time of the library's general way. */
function averaged({ area, pixels }: Frame, factor: number): { area: Size; pixels: Uint32Array } {
  const [width, height, count] = [area.width / factor, area.height / factor, factor * factor];
  const small = new Uint32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let outer = 0;
      let middle = 0;
      for (let row = 0, start = (y * area.width + x) * factor; row < factor; row++, start += area.width) {
        for (let column = 0; column < factor; column++) {
          const pixel = pixels[start + column] ?? 0;
          outer += pixel & 0xff_00ff;
          middle += pixel & 0xff00;
        }
      }
      small[y * width + x] =
        0xff00_0000 |
        (((outer >>> 16) / count) << 16) |
        (((middle >>> 8) / count) << 8) |
        ((outer & 0xffff) / count);
    }
  }
  return { area: { width, height }, pixels: small };
}

/** The frame is copied before this returns, so it may go on changing. */
export async function encode(frame: Frame, { width, height }: Size): Promise<Picture> {
  const factor = frame.area.width / width;
  const divides =
    factor > 1 &&
    factor <= MOST_AVERAGED &&
    Number.isInteger(factor) &&
    frame.area.height === height * factor;
  const { area, pixels } = divides ? averaged(frame, factor) : frame;
  let image = Transformer.fromRgbaPixels(new Uint8Array(pixels.buffer), area.width, area.height);
  if (width !== area.width || height !== area.height) {
    const scaled = await image.fastResize({ width, height, filter: CATMULL_ROM, fit: FILL }).rawPixels();
    image = Transformer.fromRgbaPixels(scaled, width, height);
  }
  let picture: Picture = { mediaType: 'image/png', width, height, bytes: await image.png() };
  for (const quality of JPEG_QUALITIES) {
    if (picture.bytes.length <= MOST_PICTURE_BYTES) break;
    picture = { mediaType: 'image/jpeg', width, height, bytes: await image.jpeg(quality) };
  }
  return picture;
}
