import type { BrowserWindow } from 'electron';
import type { Core } from '../core.ts';
import type { Queue } from '../queue/queue.ts';
import type { FaultLog } from './fault-log/fault-log.ts';
import type { Feed } from './feed.ts';
import type { Publish } from './gateway.ts';
import type { Pictures } from './pictures.ts';

/** What the panel's handlers and its other parts are given. */
export interface PanelContext {
  core: Core;
  queue: Queue;
  feed: Feed;
  pictures: Pictures;
  window: BrowserWindow;
  publish: Publish;
  log: FaultLog;
  /** Aborts when the app begins to quit. */
  quitting: AbortSignal;
}
