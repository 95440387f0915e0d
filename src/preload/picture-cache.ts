/// <reference lib="dom" />
import { webFrame } from 'electron';

/** About twenty screenshots, which take 80 MB once decoded. */
const MOST_PIXELS = 20_000_000;

/** Chromium keeps decoded pictures until they take hundreds of megabytes. A screenshot is rarely shown twice. */
export function limitPictureCache(): void {
  let pixels = 0;
  const count = ({ target }: Event): void => {
    if (target instanceof HTMLImageElement) pixels += target.naturalWidth * target.naturalHeight;
    if (pixels < MOST_PIXELS) return;
    pixels = 0;
    requestIdleCallback(() => webFrame.clearCache());
  };
  document.addEventListener('load', count, { capture: true });
}
