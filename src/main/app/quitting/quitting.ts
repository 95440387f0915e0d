import { app, dialog } from 'electron';
import { unlessAborted } from '../../util/waiting.ts';
import type { PanelContext } from '../context.ts';
import type { FaultLog } from '../fault-log/fault-log.ts';
import { bringForward } from '../window.ts';
import { type QuitWarning, quitWarning, unsavedWarning } from './quit-warning.ts';

/** Longer than a named desktop waits for its browsers to save their logins. */
const FINISH_DEADLINE_MS = 45_000;
const READ_DEADLINE_MS = 3000;

/** However the app is asked to quit, `finish` runs once before the process ends. Call it once Electron is ready. */
export function finishBeforeExit(log: FaultLog, finish: () => Promise<void>): void {
  let begun = false;
  app.on('will-quit', (event) => {
    event.preventDefault();
    if (begun) return;
    begun = true;
    setTimeout(() => {
      log.note('Quitting took too long');
      app.exit(1);
    }, FINISH_DEADLINE_MS);
    finish()
      .catch((error: unknown) => log.error('Quitting', error))
      .finally(() => app.exit());
  });
  // Electron's own handlers are lost as soon as a library listens for these, as execa does.
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => app.quit());
}

/** The person's ways to quit all close the window. A signal or a logout quits the app, and is never held up. */
export function warnBeforeClosing({ core: { runner, store, desktops }, queue, window }: PanelContext): void {
  const leaving = new AbortController();
  let asking = false;
  app.on('before-quit', () => leaving.abort());

  async function mayQuit(): Promise<boolean> {
    const reading = import('./due-schedules.ts').then(({ dueSchedules }) => dueSchedules(store));
    // A store that is broken or stuck must not keep the window open.
    const due = await unlessAborted(reading, AbortSignal.timeout(READ_DEADLINE_MS)).catch(() => []);
    const { tasks, paused } = queue.state;
    const running = runner.all().length;
    if (!(await agrees(quitWarning({ running, queued: tasks.length, queuePaused: paused, due }))))
      return false;
    if (desktops.private.list().some(({ name, usedBy }) => name && usedBy)) {
      if (tasks.length > 0) await queue.setPaused(true);
      await runner.stopAll();
    }
    const open = desktops.private.list().filter(({ name, open, usedBy }) => name && open && !usedBy);
    const unsaved = await Promise.all(open.map(({ key }) => desktops.private.closeUnlessUnsaved(key)));
    return agrees(unsavedWarning(unsaved.flat()));
  }

  async function agrees(warning: QuitWarning | undefined): Promise<boolean> {
    if (!warning || leaving.signal.aborted) return true;
    bringForward(window);
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Quit Deskhand?',
      ...warning,
      defaultId: 0,
      cancelId: 0,
      signal: leaving.signal,
    });
    return response === 1;
  }

  window.on('close', async (event) => {
    if (leaving.signal.aborted) return;
    event.preventDefault();
    if (asking) return;
    asking = true;
    const agreed = await mayQuit().finally(() => {
      asking = false;
    });
    if (agreed) app.quit();
  });
}
