import type { StoredBlock } from '../../shared/events.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { ModelInfo } from '../model/models.ts';
import { takeScreenshot } from '../tools/computer/camera.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { pictureBlock, textBlock } from './blocks.ts';
import type { Controls } from './controls.ts';
import type { SessionLog } from './session-log.ts';

export interface EyesParts {
  desktop: Desktop;
  model: ModelInfo;
  log: SessionLog;
  controls: Controls;
  toolbox: Toolbox;
}

export interface Eyes {
  /** Takes and stores a screenshot. */
  look(signal: AbortSignal): Promise<PictureRef>;
  /** Waits out any pause, and gives what has disturbed the screen and a fresh screenshot. */
  freshLook(): Promise<StoredBlock[]>;
}

/** The screenshots that Deskhand takes of its own accord. It pauses the task when the monitors change. */
export function openEyes({ desktop, model, log, controls, toolbox }: EyesParts): Eyes {
  let layoutChanged = false;
  const stopWatching = desktop.screen.onLayoutChange(() => {
    layoutChanged = true;
    controls.pause('layout', {
      cause: 'The monitor layout has changed.',
      fix: 'Check that the right windows are on the task’s monitor, then resume.',
    });
  });
  controls.signal.addEventListener('abort', stopWatching, { once: true });

  async function look(signal: AbortSignal): Promise<PictureRef> {
    const picture = await takeScreenshot(desktop, model, signal);
    // What the screen showed once the person had taken over must not be kept.
    signal.throwIfAborted();
    return log.putPicture(picture);
  }

  async function freshLook(news: string[] = []): Promise<StoredBlock[]> {
    await controls.gate();
    news.push(...controls.takeNews());
    const signal = controls.screenSignal;
    try {
      if (layoutChanged) {
        layoutChanged = false;
        await desktop.screen.acceptLayout();
        await toolbox.screenChanged();
      }
      const picture = await look(signal);
      await log.append({ type: 'screen_captured', picture });
      if (news.length === 0) return [pictureBlock(picture)];
      const now = `This is the screen now (${picture.width}x${picture.height}).`;
      return [textBlock([...new Set(news), now].join(' ')), pictureBlock(picture)];
    } catch (error) {
      if (signal.aborted && !controls.signal.aborted) return freshLook(news);
      throw error;
    }
  }

  return { look, freshLook: () => freshLook() };
}
