import { isLive } from '../../shared/sessions/summary.ts';
import type { Core } from '../core.ts';
import { type Steering, steeringOf } from '../queue/steering.ts';

/** How the panel reaches a running task: one of its own, or an MCP client's. A command's is steered at its terminal. */
export async function steeringFor(
  { runner, store, paths }: Pick<Core, 'runner' | 'store' | 'paths'>,
  session: string,
): Promise<Steering | undefined> {
  const summary = runner.get(session) ? undefined : await store.summary(session);
  const running = runner.get(session);
  if (running) return steeringOf(running);
  if (!summary?.options.client || !isLive(summary.status)) return undefined;
  return (await import('../queue/remote-steering.ts')).remoteSteering(paths.data, session);
}
