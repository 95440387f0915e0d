import { Transformer } from '@napi-rs/image';
import type { Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';

/** From the top left of two PNGs of one size to their furthest difference. It is empty when there is none. */
export async function changedCorner(before: Picture, after: Picture): Promise<Size> {
  const pixelsOf = ({ bytes }: Picture): Promise<Buffer> => new Transformer(bytes).rawPixels();
  const [a, b] = await Promise.all([pixelsOf(before), pixelsOf(after)]);
  if (a.length !== b.length) return after;
  const line = a.length / after.height;
  const depth = line / after.width;
  const corner = { width: 0, height: 0 };
  for (let row = 0, start = 0; row < after.height; row++, start += line) {
    if (a.compare(b, start, start + line, start, start + line) === 0) continue;
    let last = line - 1;
    while (a[start + last] === b[start + last]) last--;
    corner.width = Math.max(corner.width, Math.floor(last / depth) + 1);
    corner.height = row + 1;
  }
  return corner;
}

export async function cutCorner({ bytes }: Picture, { width, height }: Size): Promise<Picture> {
  const cut = await new Transformer(bytes).crop(0, 0, width, height).png();
  return { mediaType: 'image/png', width, height, bytes: cut };
}
