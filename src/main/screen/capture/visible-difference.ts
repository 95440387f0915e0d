import type { Size } from '../../../shared/geometry.ts';
import { contrast, FAINT, type Frame } from './frame.ts';

/** Up to this contrast, pixels count as one flat colour. */
const FLAT = 12;
/** How far off the pixels are that each one is compared with. */
const REACH = 2;
/** Two pixels are alike, or apart, by these shares of the greatest difference near them. */
const SHARE = { alike: 0.08, apart: 0.4 };
/** Straight runs this long are underlines, carets and outlines. A letter's strokes may be too, but not all of it. */
const LINE = { across: 9, down: 10, outline: 24 };
/** With fewer edge pixels than this, a crop shows nothing but its colour. */
const FEW_EDGES = 6;

/** Mostly the difference in green, which the coloured fringes of smoothed text leave as it is. */
function shade(a: number, b: number): number {
  return Math.max(Math.abs(((a >> 8) & 0xff) - ((b >> 8) & 0xff)), contrast(a, b) / 5);
}

/** The pixels within reach of one, itself included. */
function around(area: Size, index: number): number[] {
  const [x, y] = [index % area.width, Math.floor(index / area.width)];
  const near: number[] = [];
  for (let row = Math.max(0, y - REACH); row <= Math.min(area.height - 1, y + REACH); row++)
    for (let column = Math.max(0, x - REACH); column <= Math.min(area.width - 1, x + REACH); column++)
      near.push(row * area.width + column);
  return near;
}

const EDGE = { beside: 1, above: 2 };

interface Outlined extends Frame {
  /** For each pixel, whether it differs from one beside it, and from one above or below. */
  edges: Uint8Array;
}

function outlined({ area, pixels }: Frame): Outlined {
  const { width } = area;
  const edges = new Uint8Array(pixels.length);
  const link = (a: number, b: number, kind: number): void => {
    if (contrast(pixels[a] ?? 0, pixels[b] ?? 0) <= FLAT) return;
    edges[a] = (edges[a] ?? 0) | kind;
    edges[b] = (edges[b] ?? 0) | kind;
  };
  for (let index = 0; index < pixels.length; index++) {
    if (pixels[index] !== pixels[index - 1] && index % width > 0) link(index - 1, index, EDGE.beside);
    if (index >= width && pixels[index] !== pixels[index - width]) link(index - width, index, EDGE.above);
  }
  return { area, pixels, edges };
}

interface Line {
  first: number;
  last: number;
  step: number;
}

/** The solid and dotted lines that run along edges in one crop, and that the other lacks or colours otherwise. */
function linesOf({ area, pixels, edges }: Outlined, other: Frame): Line[] {
  const lines: Line[] = [];
  function scan(start: number, count: number, step: number, side: number, shortest: number): void {
    const end = start + count * step;
    // Going by the last pixel but one lets a line be dotted.
    const continues = (index: number, length: number): boolean =>
      index < end && (length < 2 || contrast(pixels[index] ?? 0, pixels[index - 2 * step] ?? 0) <= FLAT);
    for (let first = start; first < end; first += step) {
      if (!((edges[first] ?? 0) & side)) continue;
      let [length, changed] = [0, 0];
      for (let index = first; continues(index, length); index += step, length++)
        if ((edges[index] ?? 0) & side && pixels[index] !== other.pixels[index]) changed++;
      if (length < shortest) continue;
      const last = first + (length - 1) * step;
      if (changed >= length / 3) lines.push({ first, last, step });
      first = last;
    }
  }
  for (let y = 0; y < area.height; y++) scan(y * area.width, area.width, 1, EDGE.above, LINE.across);
  for (let x = 0; x < area.width; x++) scan(x, area.height, area.width, EDGE.beside, LINE.down);
  return lines;
}

/** Whether a pixel is like one near it in one crop, and apart from it in the other. No recolouring does that. */
function isReshaped(before: Frame, after: Frame, index: number, near: number[]): boolean {
  const shades = ({ pixels }: Frame) => near.map((other) => shade(pixels[index] ?? 0, pixels[other] ?? 0));
  const [a, b] = [shades(before), shades(after)];
  const [mostA, mostB] = [Math.max(FAINT, ...a), Math.max(FAINT, ...b)];
  if (mostA === FAINT && mostB === FAINT) return false;
  return a.some((each, at) => {
    const [one, two] = [each / mostA, (b[at] ?? 0) / mostB];
    return Math.min(one, two) < SHARE.alike && Math.max(one, two) > SHARE.apart;
  });
}

/** Marks in `ignored` the lines that one crop adds to the other. Gives those long enough to be outlines. */
function ignoreLines(frame: Outlined, other: Frame, ignored: Uint8Array): Line[] {
  const { width } = frame.area;
  const lines = linesOf(frame, other);
  for (const { first, last, step } of lines) {
    const row = first - (first % width);
    // An underline breaks at letters that hang below it, so the short pieces in its row belong to it too.
    if (step === 1) ignored.fill(1, row, row + width);
    else for (let index = first; index <= last; index += step) ignored[index] = 1;
  }
  return lines.filter(({ first, last, step }) => step === 1 && last - first >= LINE.outline);
}

/**
 * Whether two crops of one place show different things. A highlight recolours a control and draws lines on it,
 * but leaves its shapes as they are. So shapes are compared; colours are only where there are no shapes to go by.
 */
export function looksDifferent(first: Frame, second: Frame, skip?: Uint8Array): boolean {
  const [before, after] = [outlined(first), outlined(second)];
  const { area, pixels } = before;
  const ignored = skip?.slice() ?? new Uint8Array(pixels.length);
  const changed: number[] = [];
  let [kept, recoloured] = [0, 0];
  for (let index = 0; index < pixels.length; index++) {
    if (ignored[index]) continue;
    if (before.edges[index] && after.edges[index]) kept++;
    if (pixels[index] === after.pixels[index]) continue;
    if (contrast(pixels[index] ?? 0, after.pixels[index] ?? 0) > FAINT) recoloured++;
    if (before.edges[index] || after.edges[index]) changed.push(index);
  }
  if (kept < FEW_EDGES && recoloured > pixels.length / 4) return true;
  if (changed.length === 0) return false;

  const outlines = [...ignoreLines(before, after, ignored), ...ignoreLines(after, before, ignored)];
  const counts = (index: number): boolean => !ignored[index];
  const near = (index: number): number[] => around(area, index).filter(counts);
  const reshaped = (index: number): boolean => counts(index) && isReshaped(before, after, index, near(index));
  // An outline curves away from the ends of its straight part.
  const curves = new Set<number>();
  for (const line of outlines) {
    const [left, right] = [(line.first % area.width) + REACH, (line.last % area.width) - REACH];
    const beyond = (index: number): boolean => index % area.width <= left || index % area.width >= right;
    const curve = new Set([line.first, line.last]);
    for (const index of curve) {
      curves.add(index);
      for (const other of near(index))
        if (!curve.has(other) && beyond(other) && reshaped(other)) curve.add(other);
    }
  }
  return changed.some((index) => !curves.has(index) && reshaped(index));
}
