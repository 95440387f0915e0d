import { app, Menu, MenuItem, Tray } from 'electron';
import { stopEverything } from '../approvals/stop-everything.ts';
import type { PanelContext } from '../context.ts';
import { assetPath, bringForward, showRoute } from '../window.ts';
import { countsOf, inert, needsPerson } from './messages.ts';

const MOST_LISTED = 8;

/** Nothing depends on the tray, because there is no telling whether the desktop shows one. */
export function openTray(context: PanelContext): void {
  const { feed, window, quitting } = context;
  const tray = new Tray(assetPath('tray.png'));
  let drawn = '';
  let links: { id: string; label: string }[] = [];

  // Electron keeps a tray's old menus alive, so there is only one, and its items change.
  const heading = new MenuItem({ label: '', enabled: false });
  const stop = new MenuItem({ label: 'Stop all tasks', click: () => stopEverything(context) });
  const shortcuts = Array.from({ length: MOST_LISTED }, (_, index) => {
    const click = (): void => {
      const link = links[index];
      if (link) showRoute(window, { view: 'task', id: link.id });
    };
    return new MenuItem({ label: '', click });
  });
  const menu = Menu.buildFromTemplate([
    heading,
    ...shortcuts,
    { type: 'separator' },
    { label: 'Open Deskhand', click: () => bringForward(window) },
    { label: 'New task', click: () => showRoute(window, { view: 'new' }) },
    stop,
    { type: 'separator' },
    { label: 'Quit', click: () => window.close() },
  ]);

  function draw(): void {
    const live = feed.live();
    const counts = countsOf(live);
    const waiting = live.filter(needsPerson);
    links = waiting.slice(0, MOST_LISTED).map(({ id, title }) => ({ id, label: inert(title, 50) }));
    const state = JSON.stringify([counts, links]);
    if (state === drawn || tray.isDestroyed()) return;
    drawn = state;
    tray.setImage(assetPath(waiting.length > 0 ? 'tray-waiting.png' : 'tray.png'));
    tray.setToolTip(`Deskhand: ${counts}`);
    app.setBadgeCount(waiting.length);
    heading.label = counts;
    stop.enabled = live.length > 0;
    for (const [index, item] of shortcuts.entries()) {
      Object.assign(item, { label: links[index]?.label ?? '', visible: index < links.length });
    }
    tray.setContextMenu(menu);
  }

  tray.on('click', () => bringForward(window));
  feed.listen(draw);
  quitting.addEventListener('abort', () => tray.destroy());
  draw();
}
