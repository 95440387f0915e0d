import type { Point, Rect, Size } from '../../shared/geometry.ts';
import { contrast, crop, FAINT, type Frame } from '../screen/capture/frame.ts';
import { looksDifferent } from '../screen/capture/visible-difference.ts';
import { grown, intersection } from '../util/rects.ts';

// All frames here have their corner at 0, 0.

const PROBES = 48;
const MOST_MISSES = 12;
const FLAT = 12;
/** Fewer strong edges than a letter or two has. */
const BLANK = 24;
const MOST_TRIES = 300;
const MOST_MATCHES = 12;
const SAME_PLACE = 4;

function edgesOf({ area: { width, height }, pixels }: Frame): Uint8Array {
  const edges = new Uint8Array(pixels.length);
  for (let y = 0; y < height - 1; y++) {
    for (let index = y * width, end = index + width - 1; index < end; index++) {
      const [own, right, below] = [pixels[index] ?? 0, pixels[index + 1] ?? 0, pixels[index + width] ?? 0];
      if (own !== right || own !== below) edges[index] = Math.max(contrast(own, right), contrast(own, below));
    }
  }
  return edges;
}

function strongEdges(patch: Frame): number[] {
  const strong: number[] = [];
  for (const [index, edge] of edgesOf(patch).entries()) if (edge > FAINT) strong.push(index);
  return strong;
}

export function showsAt(screen: Frame, patch: Frame, corner: Point): boolean {
  const rect = { ...patch.area, ...corner };
  const seen = intersection(rect, screen.area);
  if (!seen || seen.width * seen.height < (rect.width * rect.height) / 2) return false;
  return !looksDifferent(
    crop(patch, { ...seen, x: seen.x - rect.x, y: seen.y - rect.y }),
    crop(screen, seen),
  );
}

/**
 * The corners of the places that show the patch. A few of its edges are tried everywhere, which is quick and
 * ignores highlights; the places that pass are then compared in full, so that one other letter is no match.
 */
export function findPatch(screen: Frame, patch: Frame, edges = edgesOf(screen)): Point[] {
  const { width, height } = screen.area;
  const strong = strongEdges(patch);
  if (strong.length < BLANK) return [];
  const probes = Int32Array.from({ length: PROBES }, (_, count) => {
    // The golden ratio spreads them evenly, in an order that fails early.
    const index = strong[Math.floor(((count * 0.618_034) % 1) * strong.length)] ?? 0;
    return Math.floor(index / patch.area.width) * width + (index % patch.area.width);
  });
  const byMisses: number[][] = Array.from({ length: MOST_MISSES + 1 }, () => []);
  for (let y = 0; y <= height - patch.area.height; y++) {
    for (let at = y * width, last = at + width - patch.area.width; at <= last; at++) {
      let misses = 0;
      for (let probe = 0; probe < PROBES && misses <= MOST_MISSES; probe++)
        if ((edges[at + (probes[probe] ?? 0)] ?? 0) < FLAT) misses++;
      if (misses <= MOST_MISSES) byMisses[misses]?.push(at);
    }
  }
  const found: Point[] = [];
  for (const at of byMisses.flat().slice(0, MOST_TRIES)) {
    const corner = { x: at % width, y: Math.floor(at / width) };
    const known = found.some(({ x, y }) => Math.abs(x - corner.x) + Math.abs(y - corner.y) <= SAME_PLACE);
    if (!known && showsAt(screen, patch, corner) && found.push(corner) === MOST_MATCHES) break;
  }
  return found;
}

export interface CutRequest {
  at: Point;
  /** What to try first, and then the sizes round the point to try while that is not the only one of its kind. */
  first: Rect;
  wider: Size[];
  /** Nothing outside it moves with the target. */
  within?: Rect;
}

export interface Cut {
  patch: Frame;
  at: Point;
  /** `widened`: only with its surroundings is it unique. */
  kind: 'unique' | 'widened' | 'blank' | 'repeated';
}

export function around({ x, y }: Point, { width, height }: Size): Rect {
  return { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height };
}

/** The smallest part of a screen by which a place can be found again. */
export function cutPatch(screen: Frame, { at, first, wider, within }: CutRequest): Cut | undefined {
  const limit = intersection(within ? grown(within, -1) : screen.area, screen.area);
  const edges = edgesOf(screen);
  let cut: Cut | undefined;
  for (const [index, wanted] of [first, ...wider.map((size) => around(at, size))].entries()) {
    const rect = limit && intersection(wanted, limit);
    if (!rect) return cut;
    const patch = { area: { ...rect, x: 0, y: 0 }, pixels: crop(screen, rect).pixels };
    cut = { patch, at: { x: at.x - rect.x, y: at.y - rect.y }, kind: 'repeated' };
    if (index === 0 && strongEdges(patch).length < BLANK) return { ...cut, kind: 'blank' };
    const [only, other] = findPatch(screen, patch, edges);
    if (only && !other) return { ...cut, kind: index === 0 ? 'unique' : 'widened' };
  }
  return cut;
}
