import { create } from 'zustand';
import type { SessionSummary } from '../../shared/summary.ts';
import type { QueueState } from '../../shared/tasks.ts';
import { api, listen } from '../bridge.ts';
import { attempt } from './messages.ts';

interface Activity {
  loaded: boolean;
  queue: QueueState;
  /** Live and recent sessions, by id. */
  sessions: Record<string, SessionSummary>;
}

const NO_QUEUE: QueueState = { paused: false, tasks: [] };

export const useActivity = create<Activity>(() => ({ loaded: false, queue: NO_QUEUE, sessions: {} }));

const byId = (summaries: SessionSummary[]) => Object.fromEntries(summaries.map((one) => [one.id, one]));

/** Subscribes before it fetches, and lets whatever was pushed meanwhile win, so that nothing is missed. */
export function followActivity(): void {
  const set = useActivity.setState;
  listen('queue', (queue) => set({ queue }));
  listen('events', ({ summaries }) =>
    set(({ sessions }) => ({ sessions: { ...sessions, ...byId(summaries) } })),
  );
  const fetched = Promise.all([api.getQueue(), api.getRecentSessions()]).then(([queue, recent]) =>
    set((state) => ({
      queue: state.queue === NO_QUEUE ? queue : state.queue,
      sessions: { ...byId(recent), ...state.sessions },
    })),
  );
  void attempt(fetched).then(() => set({ loaded: true }));
}
