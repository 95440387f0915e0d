import { Transformer } from '@napi-rs/image';
import type { Point } from '../../shared/geometry.ts';
import type { Appearance } from '../../shared/routines/routines.ts';
import { encode } from '../screen/capture/encode.ts';
import type { Frame } from '../screen/capture/frame.ts';
import { serveThread } from '../util/threads.ts';
import { type CutRequest, cutPatch, findPatch, showsAt } from './matching.ts';

/** Catmull-Rom, filling the size given, as the screenshots were scaled. */
const AS_SCREENSHOTS = { filter: 3, fit: 1 };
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

/** A scaled picture of a thing depends on how it lies between the pixels, so each way is tried. */
function shiftsFor(zoom: number): Point[] {
  const period = [1, 2, 3].find((pixels) => Math.abs(pixels / zoom - Math.round(pixels / zoom)) < 0.01) ?? 4;
  return Array.from({ length: period * period }, (_, index) => ({
    x: index % period,
    y: Math.floor(index / period),
  }));
}

async function scaled({ area, pixels }: Frame, zoom: number, shift: Point): Promise<Frame> {
  if (zoom === 1) return { area: { ...area, x: 0, y: 0 }, pixels };
  const shifted = pixels.slice().copyWithin(0, shift.y * area.width + shift.x);
  const size = { width: Math.round(area.width / zoom), height: Math.round(area.height / zoom) };
  const raw = await Transformer.fromRgbaPixels(new Uint8Array(shifted.buffer), area.width, area.height)
    .fastResize({ ...size, ...AS_SCREENSHOTS })
    .rawPixels();
  return { area: { x: 0, y: 0, ...size }, pixels: new Uint32Array(new Uint8Array(raw).buffer) };
}

const functions = {
  async cut(screen: Uint8Array, request: CutRequest) {
    const cut = cutPatch(await decode(screen), request);
    return cut && { at: cut.at, kind: cut.kind, picture: await encode(cut.patch, cut.patch.area) };
  },

  /** Where on the display an appearance's point is: anywhere, or only among the points given. */
  async find(screen: Frame, bytes: Uint8Array, { at, zoom }: Appearance, among?: Point[]): Promise<Point[]> {
    const patch = await decode(bytes);
    const found: Point[] = [];
    for (const shift of shiftsFor(zoom)) {
      const view = await scaled(screen, zoom, shift);
      const origin = { x: screen.area.x + shift.x, y: screen.area.y + shift.y };
      const cornerOf = ({ x, y }: Point): Point => ({
        x: Math.round((x - origin.x) / zoom - at.x),
        y: Math.round((y - origin.y) / zoom - at.y),
      });
      const points =
        among?.filter((point) => showsAt(view, patch, cornerOf(point))) ??
        findPatch(view, patch).map(({ x, y }) => ({
          x: origin.x + Math.round((x + at.x) * zoom),
          y: origin.y + Math.round((y + at.y) * zoom),
        }));
      for (const point of points) {
        if (!found.some(({ x, y }) => Math.hypot(x - point.x, y - point.y) <= 3 * zoom)) found.push(point);
      }
    }
    return found;
  },
};

export type AppearanceThread = typeof functions;

serveThread(functions);
