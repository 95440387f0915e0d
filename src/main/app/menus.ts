import { app, type BrowserWindow, clipboard, dialog, Menu, type MenuItemConstructorOptions } from 'electron';
import type { Route } from '../../shared/ipc/application.ts';
import { publisher } from './gateway.ts';
import { nearestZoom } from './window-state.ts';

type Item = MenuItemConstructorOptions;

const SEPARATOR: Item = { type: 'separator' };

export function setApplicationMenu(window: BrowserWindow, copyDiagnostics: () => Promise<void>): void {
  const { webContents } = window;
  const publish = publisher(window);
  /** The page handles these keys itself, in every keyboard layout. */
  const link = (label: string, route: Route, accelerator?: string): Item => ({
    label,
    accelerator,
    registerAccelerator: false,
    click: () => publish('navigate', route),
  });
  const zoom = (label: string, steps: number, [accelerator, ...others]: string[]): Item[] => {
    const click = () => webContents.setZoomFactor(steps ? nearestZoom(webContents.zoomFactor, steps) : 1);
    return [
      { label, accelerator, click },
      ...others.map((key) => ({ label, accelerator: key, click, visible: false })),
    ];
  };
  const tell = (message: string, detail: string) =>
    dialog.showMessageBox(window, { type: 'info', title: 'Deskhand', message, detail });

  const menus: Record<string, Item[]> = {
    '&File': [
      link('&New task', { view: 'new' }, 'Ctrl+N'),
      link('&Settings', { view: 'settings' }, 'Ctrl+,'),
      SEPARATOR,
      // Closing the window warns of work under way, which the role `quit` would not.
      { label: '&Quit', accelerator: 'Ctrl+Q', click: () => window.close() },
    ],
    '&Edit': editItems(),
    '&View': [
      link('&History', { view: 'history' }, 'Ctrl+K'),
      link('&Routines', { view: 'routines' }),
      link('&Desktops', { view: 'desktops' }),
      link('&Memory and skills', { view: 'library' }),
      SEPARATOR,
      ...zoom('Zoom &in', 1, ['Ctrl+Plus', 'Ctrl+=', 'Ctrl+numadd']),
      ...zoom('Zoom &out', -1, ['Ctrl+-', 'Ctrl+numsub']),
      ...zoom('&Actual size', 0, ['Ctrl+0', 'Ctrl+num0']),
      SEPARATOR,
      { label: '&Full screen', role: 'togglefullscreen' },
      { label: '&Reload the window', role: 'reload' },
    ],
    '&Help': [
      link('&Getting started', { view: 'welcome' }),
      link('&Keyboard shortcuts', { view: 'shortcuts' }, 'F1'),
      SEPARATOR,
      {
        label: 'Copy &diagnostics',
        async click() {
          await copyDiagnostics();
          await tell(
            'The diagnostics are copied.',
            'They hold no key, no secret and nothing from your tasks.',
          );
        },
      },
      {
        label: '&About Deskhand',
        click: () => tell(`Deskhand ${app.getVersion()}`, 'Hand desktop tasks to Claude and stay in charge.'),
      },
    ],
  };
  Menu.setApplicationMenu(
    Menu.buildFromTemplate(Object.entries(menus).map(([label, submenu]) => ({ label, submenu }))),
  );
}

function editItems(can?: Electron.EditFlags): Item[] {
  return [
    { label: '&Undo', role: 'undo', enabled: can?.canUndo ?? true },
    { label: '&Redo', role: 'redo', enabled: can?.canRedo ?? true },
    SEPARATOR,
    { label: 'Cu&t', role: 'cut', enabled: can?.canCut ?? true },
    { label: '&Copy', role: 'copy', enabled: can?.canCopy ?? true },
    { label: '&Paste', role: 'paste', enabled: can?.canPaste ?? true },
    { label: 'Select &all', role: 'selectAll', enabled: can?.canSelectAll ?? true },
  ];
}

export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on('context-menu', (_event, { isEditable, editFlags, selectionText, linkURL, x, y }) => {
    const items: Item[] = isEditable ? editItems(editFlags) : [];
    if (!isEditable && selectionText) items.push({ label: '&Copy', role: 'copy' });
    if (/^(https?|mailto):/.test(linkURL))
      items.push({ label: 'Copy &link', click: () => clipboard.writeText(linkURL) });
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window, x, y });
  });
}
