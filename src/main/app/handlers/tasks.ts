import type { Handlers } from '../../../shared/ipc/call.ts';
import type { taskCalls } from '../../../shared/ipc/tasks.ts';
import { Failure } from '../../../shared/problem.ts';
import { isLive } from '../../../shared/sessions/summary.ts';
import { requireKnownTask } from '../../../shared/tasks/tasks.ts';
import type { Steering } from '../../queue/steering.ts';
import type { PanelContext } from '../context.ts';
import { openDrafts } from '../drafts.ts';
import { followUnsettled } from '../needs-you.ts';
import { steeringFor } from '../steering.ts';

export function taskHandlers(context: PanelContext): Handlers<typeof taskCalls> {
  const { core, queue } = context;
  const { store, runner, history } = core;
  const drafts = openDrafts(context);
  const dismiss = followUnsettled(context);

  /** Gives undefined for a session that has ended. */
  async function steer(session: string): Promise<Steering | undefined> {
    const steering = await steeringFor(core, session);
    if (steering || !isLive((await store.summary(session)).status)) return steering;
    if (runner.get(session)) return steeringFor(core, session);
    throw new Failure('A command in a terminal is running this task.', 'Steer it there, or stop it here.');
  }

  return {
    getQueue: () => queue.state,
    addTask: ({ text, options }) => queue.add(text, options),
    editTask: ({ id, text, options }) => queue.edit(id, { text, options }),
    holdTasks: ({ ids }) => queue.holdForEditing(ids),
    moveTask: ({ id, index }) => queue.move(id, index),
    cancelTask: ({ id }) => queue.cancel(id),
    restoreTask: ({ id }) => queue.restore(id),
    pauseQueue: ({ paused }) => queue.setPaused(paused),
    getDrafts: drafts.list,
    keepDraft: ({ key, draft }) => drafts.keep(key, draft),

    getRecentSessions: async () =>
      (await Promise.all([history.recentSessions(), history.unsettledSessions()])).flat(),
    async getSession({ session, after }) {
      const ownedBefore = runner.get(session) !== undefined;
      const [summary, eventsJson] = await Promise.all([
        history.summary(session),
        history.shownEventsJson(session, after),
      ]);
      const running = runner.get(session);
      const here =
        !isLive(summary.status) || ownedBefore || !!summary.options.client || running !== undefined;
      return { summary, eventsJson, here, live: running?.run.log.arriving };
    },
    async retrySession({ session }) {
      const { task, options } = await store.summary(session);
      requireKnownTask(options);
      // Its table would not know, and would do the row as well.
      if (options.routine?.row !== undefined)
        throw new Failure('This is a row of a table.', 'Run it again from that table, with “For each row…”.');
      const id = await queue.add(task, { ...options, client: undefined });
      await dismiss(session);
      return id;
    },
    dismissSession: ({ session }) => dismiss(session),
    pauseSession: async ({ session }) => (await steer(session))?.pause(),
    async resumeSession({ session }) {
      const steering = await steer(session);
      await steering?.resume();
      if (!steering || runner.get(session)) await queue.followUp(session, '');
    },
    async stopSession({ session }) {
      const running = runner.get(session);
      if (running) running.run.stop();
      else await store.requestStop(session);
    },
    async tellSession({ session, text }) {
      if (await (await steer(session))?.tell(text)) return;
      await queue.followUp(session, text);
    },
    async changeOptions({ session, change }) {
      const steering = await steer(session);
      if (steering) return steering.changeOptions(change);
      const options = { ...(await store.summary(session)).options, ...change };
      await store.append(session, [{ type: 'options_changed', options }]);
      if (queue.state.tasks.some(({ id }) => id === session)) await queue.edit(session, { options });
    },
    answerApproval: async ({ session, answer }) =>
      (await steeringFor(core, session))?.answer(answer) ?? false,
  };
}
