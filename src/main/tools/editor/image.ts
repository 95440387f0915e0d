import { Transformer } from '@napi-rs/image';
import type { Size } from '../../../shared/geometry.ts';
import type { MediaType, Picture } from '../../../shared/pictures.ts';
import { Failure, messageOf } from '../../../shared/problem.ts';
import type { ImageLimits } from '../../model/models.ts';

export const MAX_IMAGE_BYTES = 50 * 2 ** 20;
/** Every later request uploads the picture again. */
const MAX_SENT_BYTES = 1.5 * 2 ** 20;
const TILE = 28;
// The library's enums are ambient, so their values cannot be imported.
const FILL = 1;
const GIF_TRAILER = 0x3b;

/** The first bytes, in hex. */
const SIGNATURES: [RegExp, MediaType | 'other'][] = [
  [/^89504e470d0a1a0a/, 'image/png'],
  [/^ffd8ff/, 'image/jpeg'],
  [/^474946383[79]61/, 'image/gif'],
  [/^52494646.{8}57454250/, 'image/webp'],
  // BMP, TIFF and AVIF, which the API does not take.
  [/^(424d.{8}00000000|49492a00|4d4d002a|.{8}6674797061766966)/, 'other'],
];

export function imageType(bytes: Uint8Array): MediaType | 'other' | undefined {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('hex');
  return SIGNATURES.find(([signature]) => signature.test(start))?.[1];
}

function fitted({ width, height }: Size, limits: ImageLimits): Size {
  for (let scale = Math.min(1, limits.longEdge / Math.max(width, height)); ; scale *= 0.98) {
    const size = {
      width: Math.max(1, Math.round(width * scale)),
      height: Math.max(1, Math.round(height * scale)),
    };
    if (Math.ceil(size.width / TILE) * Math.ceil(size.height / TILE) <= limits.tokens) return size;
  }
}

/** The picture, upright and within the model's limits, and its own size. */
export async function pictureOf(
  bytes: Uint8Array,
  path: string,
  limits: ImageLimits,
): Promise<{ picture: Picture; full: Size }> {
  const type = imageType(bytes);
  if (type === 'image/gif') return unchangedGif(Buffer.from(bytes), path, limits);
  try {
    const { width, height, orientation = 1 } = await new Transformer(bytes).metadata(true);
    const full = orientation >= 5 ? { width: height, height: width } : { width, height };
    const size = fitted(full, limits);
    const same = size.width === full.width && size.height === full.height;
    if (same && orientation <= 1 && type && type !== 'other' && bytes.length <= MAX_SENT_BYTES) {
      return { picture: { bytes, mediaType: type, ...size }, full };
    }
    const scaled = (): Transformer => new Transformer(bytes).rotate().resize({ ...size, fit: FILL });
    const png = type === 'image/jpeg' ? undefined : await scaled().png();
    if (png && png.length <= MAX_SENT_BYTES)
      return { picture: { bytes: png, mediaType: 'image/png', ...size }, full };
    return { picture: { bytes: await scaled().webp(85), mediaType: 'image/webp', ...size }, full };
  } catch (error) {
    throw new Failure(
      `${path} could not be read as an image (${messageOf(error)}).`,
      'It may be damaged. Convert it to PNG in the shell, or open it in a program.',
    );
  }
}

/** The image library cannot decode GIF, so one is sent as it is or not at all. */
function unchangedGif(bytes: Buffer, path: string, limits: ImageLimits): { picture: Picture; full: Size } {
  if (bytes.length > 13 && bytes.length <= MAX_SENT_BYTES && bytes.at(-1) === GIF_TRAILER) {
    const full = { width: bytes.readUInt16LE(6), height: bytes.readUInt16LE(8) };
    const { width, height } = fitted(full, limits);
    if (width === full.width && height === full.height)
      return { picture: { bytes, mediaType: 'image/gif', ...full }, full };
  }
  throw new Failure(
    `${path} is a GIF that is too large to show, or damaged.`,
    'Convert it to PNG in the shell.',
  );
}
