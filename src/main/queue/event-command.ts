import { messageOf } from '../../shared/problem.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionLog } from '../session/session-log.ts';
import { readSettings } from '../store/settings.ts';
import type { Store } from '../store/store.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';

const PATIENCE_MS = 30_000;

/** Whether the task now waits, or has ended, other than by the person's own pause. */
export function isNews(event: ShownEvent): boolean {
  if (event.type === 'paused') return event.reason !== 'person' && event.reason !== 'takeover';
  return ['approval_requested', 'question_asked', 'session_ended'].includes(event.type);
}

/** Runs the person's own command, if they have set one, with the event on its standard input. */
export async function announce(store: Store, event: object, title: () => Promise<string>): Promise<void> {
  const { eventCommand } = await readSettings(store);
  if (!eventCommand) return;
  await runProgram('sh', ['-c', eventCommand], {
    input: `${JSON.stringify({ ...event, title: await title() })}\n`,
    env: childEnvironment(),
    extendEnv: false,
    stdout: 'ignore',
    stderr: 'ignore',
    timeout: PATIENCE_MS,
  });
}

/** Announces a session's event. It never rejects. */
export async function runEventCommand(log: SessionLog, event: ShownEvent): Promise<void> {
  try {
    await announce(log.store, event, async () => (await log.store.summary(log.session)).title);
  } catch (error) {
    const { exitCode, timedOut } = error as { exitCode?: number; timedOut?: boolean };
    const why = timedOut ? 'it took over 30 s' : exitCode ? `exit code ${exitCode}` : messageOf(error);
    // Nothing follows a session's end in its log.
    if (event.type !== 'session_ended')
      await log.warnOnce(`Your command for events failed (${why}).`).catch(() => {});
  }
}
