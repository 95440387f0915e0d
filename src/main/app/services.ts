import { type BrowserWindow, nativeTheme, net } from 'electron';
import { openCore } from '../core.ts';
import { Queue } from '../queue/queue.ts';
import { readSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { proxiedFetch, proxyHasLogin } from '../util/proxy.ts';
import { sleep } from '../util/waiting.ts';
import type { PanelContext } from './context.ts';
import type { FaultLog } from './fault-log/fault-log.ts';
import { logTaskFaults } from './fault-reporting.ts';
import { openFeed } from './feed.ts';
import { type Answer, publisher } from './gateway.ts';
import { answerCalls } from './handlers/index.ts';
import { openTray } from './notifications/tray.ts';
import { openPictures, type Pictures } from './pictures.ts';
import { warnBeforeClosing } from './quitting/quitting.ts';
import { whenLoaded } from './window.ts';

/** Time for the page to draw itself, before the tray takes its turn. */
const FIRST_FRAME_MS = 500;

/** Electron's fetch follows the system's proxy settings. */
const systemFetch: typeof fetch = (input, init) => {
  // AWS signs this header, which Chromium refuses to be given and then sets to the same value.
  const headers = new Headers(init?.headers);
  headers.delete('host');
  return net.fetch(input instanceof URL ? input.href : input, { ...init, headers });
};

export interface Services {
  answer: Answer;
  pictures: Pictures;
  /** Stops this process's tasks, and ends all that it started. */
  close(): Promise<void>;
}

/** Opens everything behind the window: the store, the queue, and the answers to the page's calls. */
export async function openServices(
  window: BrowserWindow,
  log: FaultLog,
  opening: Promise<Store>,
): Promise<Services> {
  const core = await openCore({ opening, fetch: proxyHasLogin() ? proxiedFetch() : systemFetch });
  const pictures = openPictures(core.store);
  const publish = publisher(window);
  const [queue, feed, { theme }] = await Promise.all([
    Queue.open(core, {
      onChange: (state) => publish('queue', state),
      onLive: (update) => publish('live', update),
    }),
    openFeed(core),
    readSettings(core.store),
  ]);
  if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme;
  feed.listen((changes) => publish('events', changes));
  logTaskFaults(log, feed);

  const quitting = new AbortController();
  const context = { core, queue, feed, pictures, window, publish, log, quitting: quitting.signal };
  const answer = answerCalls(context);
  warnBeforeClosing(context);
  void afterLoading(context);
  return {
    answer,
    pictures,
    close() {
      quitting.abort();
      feed.close();
      return queue.close().finally(core.close);
    },
  };
}

async function afterLoading(context: PanelContext): Promise<void> {
  const { window } = context;
  await whenLoaded(window);
  await sleep(FIRST_FRAME_MS);
  if (!window.isDestroyed()) openTray(context);
}
