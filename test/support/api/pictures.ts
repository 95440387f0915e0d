import { hash } from 'node:crypto';
import { Transformer } from '@napi-rs/image';
import { Refusal } from './refusal.ts';

export interface SentPicture {
  /** Base64, as it was sent. */
  data: string;
  mediaType: string;
  width: number;
  height: number;
  hash: string;
}

export const pictureTokens = ({ width, height }: SentPicture) =>
  Math.ceil(width / 28) * Math.ceil(height / 28);

async function inspect(data: string): Promise<SentPicture> {
  const bytes = Buffer.from(data, 'base64');
  if (bytes.toString('base64') !== data) throw new Error('not base64');
  const { width, height, format } = await new Transformer(bytes).metadata();
  return { data, mediaType: `image/${format}`, width, height, hash: hash('sha1', bytes) };
}

/** Every turn uploads the whole history, so each picture is decoded, hashed and kept in memory only once. */
export function pictureCache() {
  const known = new Map<string, { picture: Promise<SentPicture>; seen: number }>();
  let round = 0;
  return {
    read(data: string, path: string): Promise<SentPicture> {
      const picture = known.get(data)?.picture ?? inspect(data);
      known.set(data, { picture, seen: round });
      return picture.catch(() => {
        throw new Refusal(`${path}: Could not process image`, { errorCode: 'media_processing_failed' });
      });
    },
    /** Forgets pictures that recent requests have not held. */
    nextRound() {
      round++;
      for (const [data, { seen }] of known) if (round - seen > 10) known.delete(data);
    },
  };
}
export type PictureCache = ReturnType<typeof pictureCache>;

/** What the model knows of the screen from a whole picture and a later one of its top left corner. */
export function laidOver(corner: SentPicture, whole: SentPicture): SentPicture {
  const [top, bottom] = [corner, whole].map(({ data }) => Buffer.from(data, 'base64'));
  const bytes = new Transformer(bottom!).overlay(top!, 0, 0).pngSync();
  return { ...whole, data: bytes.toString('base64'), hash: hash('sha1', bytes) };
}

/** The box round the largest patch of about this `#rrggbb` colour, in the picture's pixels. */
export function findPatch({ data, width, height }: SentPicture, colour: string, tolerance = 32) {
  const wanted = Buffer.from(colour.slice(1), 'hex');
  if (wanted.length !== 3) throw new Error(`${colour} is not a colour of the form #rrggbb`);
  const pixels = new Transformer(Buffer.from(data, 'base64')).rawPixelsSync();
  const channels = pixels.length / (width * height);
  const step = channels >= 3 ? 1 : 0;
  const near = (at: number, channel: number) =>
    Math.abs(pixels[at * channels + channel * step]! - wanted[channel]!) <= tolerance;
  const open = new Uint8Array(width * height);
  for (let at = 0; at < open.length; at++) if (near(at, 0) && near(at, 1) && near(at, 2)) open[at] = 1;

  let best: { left: number; top: number; right: number; bottom: number; area: number } | undefined;
  for (let seed = open.indexOf(1); seed >= 0; seed = open.indexOf(1, seed)) {
    const box = { left: width, top: height, right: 0, bottom: 0, area: 0 };
    const stack: number[] = [];
    const visit = (at: number) => {
      if (!open[at]) return;
      open[at] = 0;
      stack.push(at);
    };
    visit(seed);
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      const x = at % width;
      const y = (at - x) / width;
      box.left = Math.min(box.left, x);
      box.right = Math.max(box.right, x);
      box.top = Math.min(box.top, y);
      box.bottom = Math.max(box.bottom, y);
      box.area++;
      if (x > 0) visit(at - 1);
      if (x < width - 1) visit(at + 1);
      if (y > 0) visit(at - width);
      if (y < height - 1) visit(at + width);
    }
    if (box.area > (best?.area ?? 3)) best = box;
  }
  return best;
}
