import { app, type BrowserWindow, dialog, nativeTheme, net } from 'electron';
import { type Core, openCore } from '../core.ts';
import { Queue } from '../queue/queue.ts';
import { readSettings } from '../store/settings.ts';
import { proxiedFetch, proxyHasLogin } from '../util/proxy.ts';
import type { PanelContext } from './context.ts';
import { openFeed } from './feed.ts';
import { openGateway, publisher } from './gateway.ts';
import { createHandlers } from './handlers/index.ts';
import type { FaultLog } from './manners/fault-log.ts';
import { catchStrayErrors, logTaskFaults, logWindowFaults } from './manners/faults.ts';
import { offerContextMenu, setApplicationMenu } from './manners/menus.ts';
import { finishBeforeExit, warnBeforeClosing } from './manners/quitting.ts';
import { openTray } from './manners/tray.ts';
import { openPictures } from './pictures.ts';
import { servePage, servePictures } from './protocols.ts';
import { bringForward, openWindow, whenLoaded } from './window.ts';

/** Electron's fetch follows the system's proxy settings. */
const systemFetch: typeof fetch = (input, init) => net.fetch(input instanceof URL ? input.href : input, init);

/** Starts the control panel. The store opens while Electron starts and the page loads. */
export async function openPanel(log: FaultLog): Promise<void> {
  const quitting = new AbortController();
  const coreOpening = openCore({ fetch: proxyHasLogin() ? proxiedFetch() : systemFetch });
  const windowOpening = app.whenReady().then(() => {
    servePage();
    return openWindow();
  });
  const ready = Promise.all([coreOpening, windowOpening]).then(([core, window]) =>
    openContext(core, window, log, quitting.signal),
  );
  const handlers = ready.then(createHandlers);
  catchStrayErrors(log, windowOpening);
  finishBeforeExit(log, async () => {
    const { core, queue, feed } = await ready;
    quitting.abort();
    feed.close();
    await queue.close().finally(core.close);
  });

  const window = await windowOpening;
  openGateway(window, handlers, log);
  setApplicationMenu(window, async () => (await handlers).copyDiagnostics());
  offerContextMenu(window);
  logWindowFaults(log, window);
  app.on('second-instance', () => bringForward(window));
  window.on('closed', () => app.quit());

  await handlers;
  const context = await ready;
  if (window.isDestroyed()) return;
  warnBeforeClosing(context);
  await whenLoaded(window);
  if (window.isDestroyed()) return;
  openTray(context);
  const notice = await context.core.store.notice();
  if (notice) await dialog.showMessageBox(window, { type: 'warning', message: notice });
}

async function openContext(
  core: Core,
  window: BrowserWindow,
  log: FaultLog,
  quitting: AbortSignal,
): Promise<PanelContext> {
  const pictures = openPictures(core.store);
  servePictures(pictures);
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
  return { core, queue, feed, pictures, window, publish, log, quitting };
}
