import type { PictureRef } from '../../shared/pictures.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelInfo } from '../model/models.ts';
import { takeScreenshot } from '../tools/computer/screenshot.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import type { Controls } from './controls.ts';
import type { SessionLog } from './session-log.ts';

interface Parts {
  desktop: Desktop;
  model: ModelInfo;
  log: SessionLog;
  controls: Controls;
  toolbox: Toolbox;
}

export interface FreshLook {
  picture: PictureRef;
  /** What has disturbed the screen since the last one, in words for the model. */
  news: string[];
}

export interface Screenshots {
  /** Takes and stores one. */
  take(signal: AbortSignal): Promise<PictureRef>;
  /** Waits out any pause, and records one of the screen as the person left it. */
  fresh(): Promise<FreshLook>;
  /** Records what a step left on the screen, while the model is already reading its result. */
  follow(step: number): void;
  /** Waits for that. Nothing is to be done on the screen sooner. */
  followed(): Promise<void>;
}

/** The screenshots that Deskhand takes of its own accord. It pauses the task when the monitors change. */
export function openScreenshots({ desktop, model, log, controls, toolbox }: Parts): Screenshots {
  let layoutChanged = false;
  let following = Promise.resolve();
  const stopWatching = desktop.screen.onLayoutChange(() => {
    layoutChanged = true;
    controls.pause('layout', {
      cause: 'The monitor layout has changed.',
      fix: 'Check that the right windows are on the task’s monitor, then resume.',
    });
  });
  controls.signal.addEventListener('abort', stopWatching, { once: true });

  async function take(signal: AbortSignal): Promise<PictureRef> {
    const picture = await takeScreenshot(desktop, model, signal);
    // What the screen showed once the person had taken over must not be kept.
    signal.throwIfAborted();
    return log.putPicture(picture);
  }

  async function fresh(news: string[] = []): Promise<FreshLook> {
    await following;
    await controls.gate();
    news.push(...controls.takeNews());
    const signal = controls.screenSignal;
    try {
      if (layoutChanged) {
        layoutChanged = false;
        await desktop.screen.acceptLayout();
        await toolbox.screenChanged();
      }
      const picture = await take(signal);
      await log.append({ type: 'screen_captured', picture });
      return { picture, news: [...new Set(news)] };
    } catch (error) {
      if (signal.aborted && !controls.signal.aborted) return fresh(news);
      throw error;
    }
  }

  function follow(after: number): void {
    following = take(controls.screenSignal)
      .then((picture) => log.append({ type: 'screen_captured', picture, after }))
      // A lost display and a full disk each end the session by themselves.
      .catch(() => {});
  }

  return { take, fresh: () => fresh(), follow, followed: () => following };
}
