import { join } from 'node:path';
import { app, dialog, Menu } from 'electron';
import { problemOf } from '../../shared/problem.ts';
import { WINDOW_CLASS } from '../../shared/shortcuts.ts';
import { findPaths } from '../util/paths.ts';
import { openFaultLog } from './fault-log/fault-log.ts';
import { openPanel } from './panel.ts';
import { registerSchemes } from './protocols.ts';

const { data } = findPaths();
app.setName(WINDOW_CLASS);
// GTK names its dialogs by these. The class is how a task's actions are kept from Deskhand's own windows.
for (const name of ['class', 'name']) app.commandLine.appendSwitch(name, WINDOW_CLASS);
// Chromium's profile holds the lock that keeps the panel to one instance, so each data folder has its own.
app.setPath('userData', join(data, 'window'));
// The panel is text and pictures. Drawing it in software saves a process, and works on every display.
app.disableHardwareAcceleration();
// Spares Electron the building of its default menu.
Menu.setApplicationMenu(null);
registerSchemes();

if (app.requestSingleInstanceLock()) {
  const log = openFaultLog(data);
  openPanel(log).catch(async (error: unknown) => {
    const { cause, fix } = problemOf(error);
    log.error('Starting', error);
    console.error(`deskhand: ${cause} ${fix}`);
    await app.whenReady();
    dialog.showErrorBox('Deskhand cannot start', `${cause}\n\n${fix}`);
    app.exit(1);
  });
} else {
  app.quit();
}
