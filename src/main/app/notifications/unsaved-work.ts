import { Notification } from 'electron';
import { unsavedWords } from '../../../shared/wording/desktops.ts';
import type { PanelContext } from '../context.ts';
import { assetPath, showRoute } from '../window.ts';
import { inert } from './messages.ts';

/** Tells the person, once, of a desktop that was to close and has stayed open. */
export function notifyOfUnsavedWork({ core, window }: PanelContext): void {
  const standing = new Map<string, Notification>();
  core.desktops.private.onChange(() => {
    const staying = core.desktops.private.list().filter(({ unsaved }) => unsaved);
    for (const [key, notification] of standing) {
      if (staying.some((desktop) => desktop.key === key)) continue;
      notification.close();
      standing.delete(key);
    }
    for (const { key, name = '', unsaved = [] } of staying.filter(({ key }) => !standing.has(key))) {
      const words = { title: `“${inert(name, 60)}” stays open`, body: inert(unsavedWords(unsaved), 200) };
      const notification = new Notification({ ...words, icon: assetPath('icon.png') });
      standing.set(
        key,
        notification.on('click', () => showRoute(window, { view: 'desktops' })),
      );
      if (!window.isDestroyed() && !window.isFocused()) notification.show();
    }
  });
}
