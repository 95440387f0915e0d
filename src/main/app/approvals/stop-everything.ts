import type { PanelContext } from '../context.ts';

/** Stops the tasks of every process, and pauses the queue so that no other starts. */
export async function stopEverything({ core: { store, runner }, queue }: PanelContext): Promise<void> {
  const pausing = queue.setPaused(true);
  await Promise.all([runner.stopAll(), store.requestStop(), pausing]);
  // One may have been starting meanwhile.
  await runner.stopAll();
}
