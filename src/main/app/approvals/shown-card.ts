import type { BrowserWindow } from 'electron';
import type { ShownRequest } from '../../../shared/ipc/approvals.ts';
import type { PanelPlace } from './panel-place.ts';

/** A menu may lie over a corner of the card, but most of it must show. */
const LEAST_IN_SIGHT = 0.6;

export interface ShownCard {
  report(request: ShownRequest | null): void;
  /** What the page last said. */
  reported(): ShownRequest | null;
  /** That request, if the window is on the screen and other windows do not hide its card. */
  inSight(): Promise<ShownRequest | undefined>;
}

export function followShownCard(window: BrowserWindow, place: PanelPlace): ShownCard {
  let shown: ShownRequest | null = null;
  const forget = (): void => {
    shown = null;
  };
  window.webContents.on('did-navigate', forget).on('render-process-gone', forget);
  return {
    report(request) {
      shown = request;
    },
    reported: () => shown,
    async inSight() {
      const request = shown;
      if (!request || window.isDestroyed() || !window.isVisible() || window.isMinimized()) return undefined;
      return (await place.shareInSight(request.area)) >= LEAST_IN_SIGHT ? request : undefined;
    },
  };
}
