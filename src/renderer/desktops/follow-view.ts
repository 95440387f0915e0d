import type { LiveFrame, LiveSource } from '../../shared/ipc/desktops.ts';
import { api } from '../bridge.ts';
import { loadBitmap, type PictureCanvas, pictureCanvas } from '../widgets/picture-canvas.ts';

export interface Viewer {
  canvas: HTMLCanvasElement;
  /** Resolves once the view is on show. */
  untilShown(): Promise<void>;
  onOpen(view: string): void;
  /** The frame is on the canvas. */
  onFrame(frame: LiveFrame): void;
}

async function paint(screen: PictureCanvas, { size, patch }: LiveFrame): Promise<void> {
  if (patch) screen.draw(size, await loadBitmap(patch.url), patch.rect);
}

/** Draws a live view until the signal aborts. It asks for each frame, so one that is not shown costs nothing. */
export async function followView(source: LiveSource, viewer: Viewer, signal: AbortSignal): Promise<void> {
  const view = await api.openView(source);
  let painting = Promise.resolve();
  // Closing takes the pictures away, so one that is loading comes first.
  const close = () => painting.finally(() => api.closeView({ view })).catch(() => {});
  if (signal.aborted) return close();
  signal.addEventListener('abort', close, { once: true });
  viewer.onOpen(view);
  const ask = () => viewer.untilShown().then(() => api.nextFrame({ view }));
  const screen = pictureCanvas(viewer.canvas);
  try {
    for (let coming = ask(); ; ) {
      // One request ahead, so that reading the screen never waits for this page. Its fault shows in its turn.
      const following = ask();
      following.catch(() => {});
      const [frame] = await Promise.all([coming, painting]);
      coming = following;
      if (!frame || signal.aborted) return;
      painting = paint(screen, frame).then(() => viewer.onFrame(frame));
    }
  } finally {
    await close();
    screen.close();
  }
}
