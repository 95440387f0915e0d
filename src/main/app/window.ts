import { join } from 'node:path';
import { app, BrowserWindow, nativeTheme, screen } from 'electron';
import type { Route } from '../../shared/ipc/application.ts';
import { topicChannel } from '../../shared/ipc/channels.ts';
import { APP_URL } from './protocols.ts';
import { nearestZoom, placeWindow, readWindowState, SMALLEST, writeWindowState } from './window-state.ts';

const REMEMBER_AFTER_MS = 500;

export const assetPath = (name: string): string => join(app.getAppPath(), 'assets', name);
const stateFile = (): string => join(app.getPath('userData'), 'window-state.json');

/** Opens the panel's one window. Its page is sandboxed, and can go nowhere and ask for nothing. */
export function openWindow(): BrowserWindow {
  const { bounds, maximised, zoom, theme } = readWindowState(stateFile());
  const areas = screen.getAllDisplays().map(({ workArea }) => workArea);
  nativeTheme.themeSource = theme;
  const window = new BrowserWindow({
    title: 'Deskhand',
    icon: assetPath('icon.png'),
    ...placeWindow(bounds, screen.getPrimaryDisplay().workArea, areas),
    minWidth: SMALLEST.width,
    minHeight: SMALLEST.height,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#131518' : '#f5f6f8',
    webPreferences: {
      preload: join(import.meta.dirname, '..', 'preload', 'index.cjs'),
      zoomFactor: zoom,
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
    if (reason === 'clean-exit' || reason === 'launch-failed') return;
    // A reload from within this event brings down the whole app.
    setImmediate(() => window.isDestroyed() || webContents.reload());
  });
  void window.loadURL(APP_URL).catch(() => {});
  if (maximised) window.maximize();
  rememberState(window);
  return window;
}

/** Also as it changes, since a crash or a logout may leave no time at the end. */
function rememberState(window: BrowserWindow): void {
  let timer: NodeJS.Timeout | undefined;
  function save(): void {
    if (window.isDestroyed()) return;
    writeWindowState(stateFile(), {
      bounds: window.getNormalBounds(),
      maximised: window.isMaximized(),
      zoom: nearestZoom(window.webContents.zoomFactor),
      theme: nativeTheme.themeSource,
    });
  }
  function saveSoon(): void {
    clearTimeout(timer);
    timer = setTimeout(save, REMEMBER_AFTER_MS);
  }
  window.on('resize', saveSoon).on('move', saveSoon).on('close', save);
  nativeTheme.on('updated', saveSoon);
}

/** Settles when the page can hear what is published. */
export async function whenLoaded(window: BrowserWindow): Promise<void> {
  if (window.isDestroyed() || !window.webContents.isLoading()) return;
  await new Promise<void>((done) => window.webContents.once('did-stop-loading', done));
}

export function isPanelPage(url: string): boolean {
  return url.split('#')[0] === APP_URL;
}

export function bringForward(window: BrowserWindow): void {
  if (window.isDestroyed()) return;
  if (window.isMinimized()) window.restore();
  window.show();
}

/** Only for when the person has asked, since it takes the focus. */
export function showRoute(window: BrowserWindow, route: Route): void {
  if (!window.isDestroyed()) window.webContents.send(topicChannel('navigate'), route);
  bringForward(window);
}
