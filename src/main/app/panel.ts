import { app, dialog, nativeTheme, net } from 'electron';
import { openCore } from '../core.ts';
import { Queue } from '../queue/queue.ts';
import { readSettings } from '../store/settings.ts';
import type { PanelContext } from './context.ts';
import { openFeed } from './feed.ts';
import { openGateway, publisher } from './gateway.ts';
import { createHandlers } from './handlers/index.ts';
import { openPictures } from './pictures.ts';
import { servePage, servePictures } from './protocols.ts';
import { bringForward, openWindow } from './window.ts';

/** Starts the control panel. The store opens while Electron starts and the page loads. */
export async function openPanel(): Promise<void> {
  // Electron's fetch follows the system's proxy settings.
  const opening = openCore({
    fetch: (input, init) => net.fetch(input instanceof URL ? input.href : input, init),
  });
  const [core] = await Promise.all([opening, app.whenReady()]);
  nativeTheme.themeSource = (await readSettings(core.store)).theme;

  const pictures = openPictures(core.store);
  servePage();
  servePictures(pictures);
  const window = openWindow();
  const publish = publisher(window);
  const quitting = new AbortController();
  const ready = Promise.all([
    Queue.open(core, {
      onChange: (state) => publish('queue', state),
      onLive: (update) => publish('live', update),
    }),
    openFeed(core),
  ]).then(
    ([queue, feed]): PanelContext => ({
      core,
      queue,
      feed,
      pictures,
      window,
      publish,
      quitting: quitting.signal,
    }),
  );
  openGateway(window, ready.then(createHandlers));
  const { queue, feed } = await ready;
  feed.listen((changes) => publish('events', changes));

  app.on('second-instance', () => bringForward(window));
  app.on('window-all-closed', () => app.quit());
  app.on('will-quit', async (event) => {
    event.preventDefault();
    if (quitting.signal.aborted) return;
    quitting.abort();
    feed.close();
    try {
      await queue.close();
      await core.close();
    } finally {
      app.exit();
    }
  });

  const notice = await core.store.notice();
  if (notice) await dialog.showMessageBox(window, { type: 'warning', message: notice });
}
