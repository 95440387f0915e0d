import { Transformer } from '@napi-rs/image';
import type { Point } from '../../shared/geometry.ts';
import { encode } from '../desktop/screen/encode.ts';
import type { Frame } from '../desktop/screen/frame.ts';
import { serveThread } from '../util/threads.ts';
import { type CutRequest, cutPatch, findPatch, showsAt } from './matching.ts';

const MOST_PIXELS = 4096 * 4096;

async function decode(bytes: Uint8Array): Promise<Frame> {
  const { width, height } = await new Transformer(bytes).metadata();
  if (width * height > MOST_PIXELS) throw new Error('the picture is too large');
  const raw = await new Transformer(bytes).rawPixels();
  const channels = raw.length / (width * height);
  const colour = channels >= 3 ? 1 : 0;
  const pixels = new Uint32Array(width * height);
  for (let index = 0, from = 0; index < pixels.length; index++, from += channels) {
    pixels[index] =
      0xff00_0000 |
      ((raw[from + 2 * colour] ?? 0) << 16) |
      ((raw[from + colour] ?? 0) << 8) |
      (raw[from] ?? 0);
  }
  return { area: { x: 0, y: 0, width, height }, pixels };
}

const functions = {
  async cut(screen: Uint8Array, request: CutRequest) {
    const cut = cutPatch(await decode(screen), request);
    return cut && { at: cut.at, kind: cut.kind, picture: await encode(cut.patch, cut.patch.area) };
  },

  /** The corners at which the screen shows the patch: anywhere, or only among those given. */
  async find(screen: Uint8Array, patch: Uint8Array, among?: Point[]): Promise<Point[]> {
    const [whole, part] = await Promise.all([decode(screen), decode(patch)]);
    return among ? among.filter((corner) => showsAt(whole, part, corner)) : findPatch(whole, part);
  },
};

export type AppearanceThread = typeof functions;

serveThread(functions);
