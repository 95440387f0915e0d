import type { Mark } from '../../shared/actions/actions.ts';
import type { Rect, Size } from '../../shared/geometry.ts';

function boundsOf(mark: Mark, limit: Size): Rect {
  switch (mark.type) {
    case 'area':
      return mark.area;
    case 'drag': {
      const [x, y] = [Math.min(mark.from.x, mark.to.x), Math.min(mark.from.y, mark.to.y)];
      return { x, y, width: Math.abs(mark.to.x - mark.from.x), height: Math.abs(mark.to.y - mark.from.y) };
    }
    case 'point': {
      const { at, outline } = mark;
      // A control as large as a whole page says less about the click than its surroundings do.
      const useful = outline && outline.width <= limit.width / 3 && outline.height <= limit.height / 3;
      return useful ? outline : { ...at, width: 0, height: 0 };
    }
  }
}

const LEAST_WIDTH = 190;
const MARGIN = 48;
const SHAPE = 1.2;

/** The part of the picture that the close-up shows: the mark with room around it, never past an edge. */
export function closeUpOf(mark: Mark, picture: Size): Rect {
  const bounds = boundsOf(mark, picture);
  const wanted = Math.max(LEAST_WIDTH, bounds.width + MARGIN, (bounds.height + MARGIN) * SHAPE);
  const width = Math.min(wanted, picture.width);
  const height = Math.min(wanted / SHAPE, picture.height);
  const place = (centre: number, length: number, room: number) =>
    Math.min(Math.max(centre - length / 2, 0), room - length);
  return {
    x: place(bounds.x + bounds.width / 2, width, picture.width),
    y: place(bounds.y + bounds.height / 2, height, picture.height),
    width,
    height,
  };
}

export function describeMark(mark: Mark): string {
  const at = ({ x, y }: { x: number; y: number }) => `${Math.round(x)}, ${Math.round(y)}`;
  if (mark.type === 'point') return `Marked at ${at(mark.at)}`;
  if (mark.type === 'drag') return `Marked from ${at(mark.from)} to ${at(mark.to)}`;
  return `Marked area of ${Math.round(mark.area.width)} by ${Math.round(mark.area.height)} at ${at(mark.area)}`;
}

export function describeChange({ x, y, width, height }: Rect): string {
  return `Changed area of ${Math.round(width)} by ${Math.round(height)} at ${Math.round(x)}, ${Math.round(y)}`;
}
