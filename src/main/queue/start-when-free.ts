import type { Task } from '../../shared/tasks/tasks.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';
import { sleep } from '../util/waiting.ts';
import type { Runner, Running, StartOptions } from './runner.ts';

const BUSY_RETRY_MS = 250;

/** Starts a task that is in no queue. `onBusy` is called once, if it has to wait for its desktop. */
export async function startWhenFree(
  runner: Runner,
  task: Task,
  options: StartOptions,
  onBusy: () => void,
): Promise<Running> {
  for (let tries = 0; ; tries++) {
    try {
      return await runner.start(task, options);
    } catch (error) {
      if (!(error instanceof DesktopBusy)) throw error;
      if (tries === 0) onBusy();
      await sleep(BUSY_RETRY_MS, options.signal);
    }
  }
}
