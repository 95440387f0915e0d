import type { Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { ModelInfo } from '../../model/models.ts';

const USUAL = { width: 1280, height: 800 };
const TOKEN_SIDE = 28;

/** The size of every screenshot of an area: no more pixels than 1280x800 has, in the area's own shape. */
export function screenshotSize(area: Size, model: ModelInfo): Size {
  const longEdge = Math.max(area.width, area.height);
  let scale = Math.min(1, Math.sqrt((USUAL.width * USUAL.height) / (area.width * area.height)));
  // Common shapes get the sizes that models know best, such as 1280x720.
  if (scale < 1 && scale * longEdge > USUAL.width && scale * longEdge < USUAL.width * 1.1)
    scale = USUAL.width / longEdge;
  for (scale = Math.min(scale, model.images.longEdge / longEdge); ; scale *= 0.98) {
    const size = { width: scaled(area.width, scale), height: scaled(area.height, scale) };
    const tokens = Math.ceil(size.width / TOKEN_SIDE) * Math.ceil(size.height / TOKEN_SIDE);
    if (tokens <= model.images.tokens && Math.max(size.width, size.height) <= model.images.longEdge)
      return model.positions === 'pixels-28'
        ? { width: whole(size.width), height: whole(size.height) }
        : size;
  }
}

/** Such a model would resize any other length, and give positions in its own picture. */
const whole = (length: number): number => Math.max(1, Math.floor(length / TOKEN_SIDE)) * TOKEN_SIDE;

/** An even length has a centre that is a whole pixel. */
function scaled(length: number, scale: number): number {
  return scale === 1 ? length : Math.min(length, Math.max(2, 2 * Math.round((length * scale) / 2)));
}

export function takeScreenshot(desktop: Desktop, model: ModelInfo, signal: AbortSignal): Promise<Picture> {
  return desktop.screen.picture(screenshotSize(desktop.screen.area, model), signal);
}
