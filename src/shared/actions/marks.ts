import type { Point, Rect, Size } from '../geometry.ts';
import type { Mark } from './actions.ts';

/* What is drawn over a picture, as the `d` of an SVG path, for the window and for an exported report. */

const GAP = 4;

function box({ x, y, width, height }: Rect, radius: number): string {
  const r = Math.min(radius, width / 2, height / 2);
  const corner = (dx: number, dy: number) => `a${r} ${r} 0 0 1 ${dx * r} ${dy * r}`;
  const [across, down] = [width - 2 * r, height - 2 * r];
  return `M${x + r} ${y}h${across}${corner(1, 1)}v${down}${corner(-1, 1)}h${-across}${corner(-1, -1)}v${-down}${corner(1, -1)}z`;
}

function outline({ x, y, width, height }: Rect): string {
  return box({ x: x - GAP, y: y - GAP, width: width + 2 * GAP, height: height + 2 * GAP }, 2 * GAP);
}

function ring({ x, y }: Point, radius: number): string {
  return box({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius }, radius);
}

export function ringRadius({ width, height }: Size): number {
  return Math.round(Math.max(width, height) / 70);
}

/** Where an action lands. */
export function markPath(mark: Mark, radius: number): string {
  if (mark.type === 'area') return outline(mark.area);
  if (mark.type === 'point') {
    const { at, outline: control } = mark;
    // A ring would hide the label of a small control, whose outline says enough.
    if (control && control.height < 100 && control.width < 400) return outline(control);
    return (control ? outline(control) : '') + ring(at, radius) + ring(at, 0.3);
  }
  const { from, to } = mark;
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const barb = (turn: number) =>
    `${to.x - radius * Math.cos(angle + turn)} ${to.y - radius * Math.sin(angle + turn)}`;
  return `${ring(from, radius / 2)}M${from.x} ${from.y}L${to.x} ${to.y}M${barb(0.5)}L${to.x} ${to.y}L${barb(-0.5)}`;
}

/** A little more than what changed, but inside the picture, so that all four sides show. */
export function changePath(area: Rect, picture: Size): string {
  const [x, y] = [Math.max(area.x - 2 * GAP, GAP), Math.max(area.y - 2 * GAP, GAP)];
  const right = Math.min(area.x + area.width + 2 * GAP, picture.width - GAP);
  const bottom = Math.min(area.y + area.height + 2 * GAP, picture.height - GAP);
  return box({ x, y, width: Math.max(right - x, 1), height: Math.max(bottom - y, 1) }, GAP);
}
