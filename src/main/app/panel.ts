import { enableCompileCache, flushCompileCache } from 'node:module';
import { join } from 'node:path';
import { app } from 'electron';
import { openStore } from '../store/store.ts';
import { findPaths } from '../util/paths.ts';
import { sleep } from '../util/waiting.ts';
import type { FaultLog } from './fault-log/fault-log.ts';
import { catchStrayErrors, logWindowFaults } from './fault-reporting.ts';
import { openGateway } from './gateway.ts';
import { offerContextMenu, setApplicationMenu } from './menus.ts';
import type { Pictures } from './pictures.ts';
import { servePage, servePictures } from './protocols.ts';
import { finishBeforeExit } from './quitting/quitting.ts';
import { bringForward, openWindow } from './window.ts';

/** The longest that the services wait for a page that is slow to ask for its files. */
const PAGE_FIRST_MS = 1000;

/** Starts the control panel. The window comes first, and the rest loads while its page does. */
export async function openPanel(log: FaultLog): Promise<void> {
  enableCompileCache(join(app.getPath('userData'), 'compiled'));
  // Its thread starts while Chromium does. A fault is reported when the services wait for it.
  const store = openStore(findPaths().data);
  store.catch(() => {});
  await app.whenReady();
  // A page keeps the protocol handlers that it was loaded with, so both come before the window.
  const pageServed = servePage();
  const get: Pictures['get'] = async (hash, thumbnail) => (await services).pictures.get(hash, thumbnail);
  servePictures({ get });
  const window = openWindow();
  // Loading the services keeps this thread busy, and the page can get none of its files meanwhile.
  const services = Promise.race([pageServed, sleep(PAGE_FIRST_MS)])
    .then(() => sleep(0))
    .then(() => import('./services.ts'))
    .then(({ openServices }) => openServices(window, log, store));
  const answer = services.then((ready) => ready.answer);
  openGateway(window, answer, log);
  setApplicationMenu(window, async () => void (await (await answer)('copyDiagnostics', undefined)));
  offerContextMenu(window);
  catchStrayErrors(log, window);
  logWindowFaults(log, window);
  finishBeforeExit(log, async () => {
    await (await services).close();
    // `app.exit` would skip it.
    flushCompileCache();
  });
  app.on('second-instance', () => bringForward(window));
  window.on('closed', () => app.quit());
  await answer.catch((error: unknown) => {
    // A window that was closed at once is no reason for a complaint.
    if (!window.isDestroyed()) throw error;
  });
}
