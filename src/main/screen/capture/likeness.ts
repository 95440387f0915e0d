import { contrast, FAINT, type Frame } from './frame.ts';

/** Under this contrast, neighbouring pixels count as one flat colour. */
const FLAT = 12;
/** Straight runs this long are underlines, focus rings and carets, not letters. */
const LINE = { across: 9, down: 12 };
const UNDERLINE_ROWS = 4;
/** Fewer changed edge pixels than this are noise. One small digit turning into another changes more. */
const NOISE = 6;

function edgeAt({ area, pixels }: Frame, index: number): number {
  const pixel = pixels[index] ?? 0;
  return Math.max(contrast(pixel, pixels[index + 1] ?? 0), contrast(pixel, pixels[index + area.width] ?? 0));
}

/** Marks in `lines` the runs of set pixels that are at least `shortest` long, in the direction of `step`. */
function markRuns(changed: Uint8Array, lines: Uint8Array, step: number, shortest: number): void {
  for (let start = 0; start < changed.length; start++) {
    if (!changed[start] || changed[start - step]) continue;
    let length = 1;
    while (changed[start + length * step]) length++;
    if (length >= shortest) for (let along = 0; along < length; along++) lines[start + along * step] = 1;
  }
}

/**
 * Whether two crops of one place show different things. A highlight recolours a control but leaves its edges
 * where they are, so edges are compared; colours are only where there are no edges to go by.
 */
export function looksDifferent(before: Frame, after: Frame, skip?: Uint8Array): boolean {
  const { width, height } = before.area;
  const changed = new Uint8Array(width * height);
  const recoloured = new Uint8Array(width * height);
  let edges = 0;
  for (let y = 0; y < height - 1; y++) {
    for (let index = y * width; index < (y + 1) * width - 1; index++) {
      if (skip?.[index]) continue;
      const [a, b] = [edgeAt(before, index), edgeAt(after, index)];
      if (Math.max(a, b) > FAINT) {
        if (Math.min(a, b) < FLAT) changed[index] = 1;
        else edges++;
      }
      if (contrast(before.pixels[index] ?? 0, after.pixels[index] ?? 0) > FAINT) recoloured[index] = 1;
    }
  }
  const total = (marks: Uint8Array): number => marks.reduce((sum, mark) => sum + mark, 0);
  if (edges < NOISE && total(recoloured) > changed.length / 4) return true;
  const lines = new Uint8Array(changed.length);
  markRuns(changed, lines, 1, LINE.across);
  // An underline breaks at letters that hang below it, so the short pieces in its rows belong to it too.
  const rows = Array.from({ length: height }, (_, y) => lines.subarray(y * width, (y + 1) * width));
  const lined = rows.filter((row) => row.includes(1));
  if (lined.length <= UNDERLINE_ROWS) for (const row of lined) row.fill(1);
  markRuns(changed, lines, width, LINE.down);
  return total(changed.filter((_, index) => !lines[index])) >= NOISE;
}
