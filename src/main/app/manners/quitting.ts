import { app, dialog } from 'electron';
import { counted } from '../../../shared/words.ts';
import type { PanelContext } from '../context.ts';
import { bringForward } from '../window.ts';
import type { FaultLog } from './fault-log.ts';

const FINISH_DEADLINE_MS = 20_000;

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
export function warnBeforeClosing({ core: { runner }, queue, window }: PanelContext): void {
  const leaving = new AbortController();
  let asking = false;
  app.on('before-quit', () => leaving.abort());

  window.on('close', async (event) => {
    const running = runner.all().length;
    const queued = queue.state.tasks.length;
    if (leaving.signal.aborted || (running === 0 && (queued === 0 || queue.state.paused))) return;
    event.preventDefault();
    if (asking) return;
    asking = true;
    bringForward(window);
    const { response } = await dialog.showMessageBox(window, {
      type: 'warning',
      title: 'Quit Deskhand?',
      message: running
        ? `${counted(running, 'task is', 'tasks are')} under way.`
        : `${counted(queued, 'task is', 'tasks are')} waiting to start.`,
      detail: [
        running > 0 && 'Quitting stops the work and closes private desktops. You can continue a task later.',
        queued > 0 && 'Queued tasks are kept, and wait until you resume the queue.',
      ]
        .filter(Boolean)
        .join(' '),
      buttons: ['Keep working', running ? 'Stop and quit' : 'Quit'],
      defaultId: 0,
      cancelId: 0,
      signal: leaving.signal,
    });
    asking = false;
    if (response === 1) app.quit();
  });
}
