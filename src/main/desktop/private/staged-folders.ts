import type { Staging } from '../../files/staging/settle.ts';
import { openStage } from '../../files/staging/stage.ts';
import { mountOverlays } from '../../sandbox/overlays.ts';
import type { DesktopStage } from '../desktop.ts';

/** A session's work folder, and its named desktop's home, with their overlays. */
export interface StagedFolders {
  stage: DesktopStage;
  /** The start of a command line whose program sees them. */
  enter: string[];
  /** Readies them for a follow-up. False means that the desktop has to restart to see them as they are. */
  resume(): Promise<boolean>;
  isWanted(): boolean;
  /** Call it once the desktop's programs have ended. */
  close(): Promise<void>;
}

/** Gives undefined where files cannot be staged. */
export async function stageFolders(
  staging: Staging,
  desktop: string | undefined,
  signal: AbortSignal,
): Promise<StagedFolders | undefined> {
  const stage = await openStage(staging, desktop, signal);
  if (!stage) return undefined;
  const overlays = await mountOverlays(stage.layers);
  if (!overlays) return stage.close().then(() => undefined);
  return {
    stage: { settle: stage.settle, visit: stage.visit, refresh: overlays.refresh },
    enter: overlays.enter,
    async resume() {
      const current = await stage.resume();
      if (current) await overlays.refresh();
      return current;
    },
    isWanted: stage.isWanted,
    close: () => overlays.close().then(stage.close),
  };
}
