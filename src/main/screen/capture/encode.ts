import { Transformer } from '@napi-rs/image';
import type { Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';
import type { Frame } from './frame.ts';
import { shrinkQuickly } from './shrink.ts';

/** Screens full of text stay under this as PNG. Photographs and noise do not, and go as JPEG. */
export const MOST_PICTURE_BYTES = 600_000;
const JPEG_QUALITIES = [80, 60, 40, 20];
// The library's enums are ambient, so their values cannot be imported.
const CATMULL_ROM = 3;
const FILL = 1;

/** The frame is copied before this returns, so it may go on changing. */
export async function encode(frame: Frame, { width, height }: Size): Promise<Picture> {
  const { area, pixels } = shrinkQuickly(frame, { width, height }) ?? frame;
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
