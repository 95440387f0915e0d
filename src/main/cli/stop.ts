import { Failure } from '../../shared/problem.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import { sleep } from '../util/waiting.ts';
import { findSession, withStore } from './command.ts';
import { print } from './output.ts';

const PATIENCE_MS = 15_000;
const POLL_MS = 20;

/** Returns once the tasks have really stopped. */
export function stop(given: string | undefined): Promise<void> {
  return withStore(async (store) => {
    const asked = await store.requestStop(given === undefined ? undefined : await findSession(store, given));
    if (asked.length === 0) print(given === undefined ? 'No task is running.' : 'That task is not running.');
    const deadline = Date.now() + PATIENCE_MS;
    for (const session of asked) {
      while (isLive((await store.summary(session)).status)) {
        if (Date.now() > deadline) {
          throw new Failure(
            `Session ${session} has been told to stop, but its process has not answered.`,
            'If that process is suspended, resume it or end it.',
          );
        }
        await sleep(POLL_MS);
      }
      print(`Stopped ${session}.`);
    }
  });
}
