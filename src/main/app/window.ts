import { join } from 'node:path';
import { BrowserWindow, nativeTheme } from 'electron';
import { APP_URL } from './protocols.ts';

/** Opens the panel's one window. Its page is sandboxed, and can go nowhere and ask for nothing. */
export function openWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Deskhand',
    width: 1360,
    height: 850,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#16181d' : '#f5f6f8',
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // It would download dictionaries.
      spellcheck: false,
    },
  });
  const { webContents } = window;
  webContents.session.setSpellCheckerLanguages([]);
  webContents.session.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  webContents.session.setPermissionCheckHandler(() => false);
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }));
  webContents.on('will-navigate', (event) => {
    if (!isPanelPage(event.url)) event.preventDefault();
  });
  // Nothing lives in the page alone, so it can simply be loaded again.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed' && !window.isDestroyed()) webContents.reload();
  });
  void window.loadURL(APP_URL).catch(() => {});
  return window;
}

export function isPanelPage(url: string): boolean {
  return url.split('#')[0] === APP_URL;
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.show();
}
