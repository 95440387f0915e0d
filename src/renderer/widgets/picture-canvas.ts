import type { Point, Size } from '../../shared/geometry.ts';

export interface PictureCanvas {
  /** Closes the patch. */
  draw(size: Size, patch: ImageBitmap, at: Point): void;
  close(): void;
}

/** An image that is shown or drawn as it is stays decoded in a cache, which Chromium lets grow to hundreds of megabytes. */
export async function loadBitmap(url: string): Promise<ImageBitmap> {
  const image = new Image();
  await new Promise((resolve, reject) => {
    image.onload = resolve;
    image.onerror = () => reject(new Error('a picture could not be loaded'));
    image.src = url;
  });
  return createImageBitmap(image);
}

/**
 * Keeps a picture on a canvas. Chromium skips pixels of a canvas that is shown at under half its size, which drops
 * thin lines. So a whole copy is kept aside, and the canvas gets it shrunk by a power of two.
 */
export function pictureCanvas(canvas: HTMLCanvasElement): PictureCanvas {
  const whole = new OffscreenCanvas(1, 1);

  function show(changed?: Point & Size): void {
    const shown = (canvas.parentElement?.clientWidth || whole.width) * devicePixelRatio;
    const factor = 2 ** Math.max(0, Math.floor(Math.log2(whole.width / shown)));
    const size = { width: Math.floor(whole.width / factor), height: Math.floor(whole.height / factor) };
    const resized = canvas.width !== size.width || canvas.height !== size.height;
    if (resized) Object.assign(canvas, size);
    const area = resized ? { x: 0, y: 0, width: whole.width, height: whole.height } : changed;
    const context = canvas.getContext('2d', { alpha: false });
    if (!area || !context) return;
    const [x, y] = [Math.floor(area.x / factor), Math.floor(area.y / factor)];
    const width = Math.ceil((area.x + area.width) / factor) - x;
    const height = Math.ceil((area.y + area.height) / factor) - y;
    context.imageSmoothingQuality = factor > 2 ? 'medium' : 'low';
    context.drawImage(whole, x * factor, y * factor, width * factor, height * factor, x, y, width, height);
  }

  const observer = new ResizeObserver(() => show());
  return {
    draw(size, patch, { x, y }) {
      if (whole.width !== size.width || whole.height !== size.height) Object.assign(whole, size);
      whole.getContext('2d', { alpha: false })?.drawImage(patch, x, y);
      show({ x, y, width: patch.width, height: patch.height });
      patch.close();
      observer.observe(canvas);
    },
    close() {
      observer.disconnect();
      whole.width = 0;
    },
  };
}
