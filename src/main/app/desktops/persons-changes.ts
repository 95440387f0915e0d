import { Failure } from '../../../shared/problem.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import type { Core } from '../../core.ts';
import { listChanges } from '../../history/file-changes.ts';

type Parts = Pick<Core, 'paths' | 'store' | 'runner' | 'secrets'>;

/** Only the process that runs a session can tell its Claude of a change. */
export async function assertNotElsewhere({ store, runner }: Parts, session: string): Promise<void> {
  if (runner.get(session) || !isLive((await store.summary(session)).status)) return;
  throw new Failure('Another Deskhand process is running this task.', 'Stop it, or wait until it ends.');
}

/** Records a change that the person has made to a session's files. Claude hears of it with its next request. */
export async function recordChange(
  parts: Parts,
  session: string,
  words: { text: string; forClaude: string },
): Promise<void> {
  const notice = { type: 'notice', level: 'info', ...words } as const;
  const run = parts.runner.get(session)?.run;
  if (!run) return parts.store.append(session, [notice]).then(() => listChanges(parts, session));
  run.controls.deliver([words.forClaude]);
  await run.log.append(notice);
}
