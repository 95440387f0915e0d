import type { Point, Rect } from '../../shared/geometry.ts';

export function contains(rect: Rect, { x, y }: Point): boolean {
  return x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;
}

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(a: Rect | undefined, b: Rect): Rect {
  if (!a) return b;
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** A negative margin shrinks it. */
export function grown({ x, y, width, height }: Rect, margin: number): Rect {
  return { x: x - margin, y: y - margin, width: width + 2 * margin, height: height + 2 * margin };
}

/** What is left of a rectangle once another is cut out of it, in pieces that do not overlap. */
export function without(rect: Rect, hole: Rect): Rect[] {
  const cut = intersection(rect, hole);
  if (!cut) return [rect];
  const [right, bottom] = [cut.x + cut.width, cut.y + cut.height];
  return [
    { ...rect, height: cut.y - rect.y },
    { ...rect, y: bottom, height: rect.y + rect.height - bottom },
    { ...cut, x: rect.x, width: cut.x - rect.x },
    { ...cut, x: right, width: rect.x + rect.width - right },
  ].filter(({ width, height }) => width > 0 && height > 0);
}

/** Sets the places of `parts` in an array that holds one value for each pixel of `area`. */
export function fillParts(values: Uint32Array | Uint8Array, area: Rect, parts: Rect[], value: number): void {
  for (const { x, y, width, height } of parts.flatMap((part) => intersection(part, area) ?? [])) {
    for (let row = y; row < y + height; row++) {
      const start = (row - area.y) * area.width + x - area.x;
      values.fill(value, start, start + width);
    }
  }
}
