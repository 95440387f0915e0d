import { app, Menu, Tray } from 'electron';
import { stopEverything } from '../approvals/stop-everything.ts';
import type { PanelContext } from '../context.ts';
import { assetPath, bringForward, showRoute } from '../window.ts';
import { countsOf, inert, needsPerson } from './news.ts';

const MOST_LISTED = 8;

/** Nothing depends on the tray, because there is no telling whether the desktop shows one. */
export function openTray(context: PanelContext): void {
  const { feed, window, quitting } = context;
  const tray = new Tray(assetPath('tray.png'));
  let drawn = '';

  function draw(): void {
    const live = feed.live();
    const counts = countsOf(live);
    const waiting = live.filter(needsPerson);
    const links = waiting.slice(0, MOST_LISTED).map(({ id, title }) => ({ id, label: inert(title, 50) }));
    const state = JSON.stringify([counts, links]);
    if (state === drawn || tray.isDestroyed()) return;
    drawn = state;
    tray.setImage(assetPath(waiting.length > 0 ? 'tray-waiting.png' : 'tray.png'));
    tray.setToolTip(`Deskhand: ${counts}`);
    app.setBadgeCount(waiting.length);
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: counts, enabled: false },
        ...links.map(({ id, label }) => ({ label, click: () => showRoute(window, { view: 'task', id }) })),
        { type: 'separator' },
        { label: 'Open Deskhand', click: () => bringForward(window) },
        { label: 'New task', click: () => showRoute(window, { view: 'new' }) },
        { label: 'Stop all tasks', enabled: live.length > 0, click: () => stopEverything(context) },
        { type: 'separator' },
        { label: 'Quit', click: () => window.close() },
      ]),
    );
  }

  tray.on('click', () => bringForward(window));
  feed.listen(draw);
  quitting.addEventListener('abort', () => tray.destroy());
  draw();
}
