import type { PanelContext } from './context.ts';

/**
 * Marks each task that ends in the panel short of its goal, unless the person stopped it. Gives a function that
 * dismisses the mark. Continuing the session takes it off too.
 */
export function followUnsettled({ core: { store, history, runner }, publish, log, quitting }: PanelContext) {
  async function label(session: string, unsettled: boolean): Promise<void> {
    await store.labelSession(session, { unsettled });
    if (!quitting.aborted) publish('events', { events: [], summaries: [await history.summary(session)] });
  }
  const mark = (session: string): void =>
    void label(session, true).catch((error: unknown) => log.error('Needs you', error));

  runner.onStart(async ({ run, ended }) => {
    if (quitting.aborted) return mark(run.log.session);
    const { status } = await ended;
    // A row is settled in its table.
    if (run.options.routine?.row !== undefined) return;
    if (status !== 'done' && status !== 'stopped' && !quitting.aborted) mark(run.log.session);
  });
  quitting.addEventListener('abort', () => {
    for (const { run } of runner.all()) mark(run.log.session);
  });
  return (session: string) => label(session, false);
}
