import { create } from 'zustand';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { QueueState } from '../../shared/tasks/tasks.ts';
import { api, listen } from '../bridge.ts';
import { loadLastingDrafts } from './drafts.ts';
import { attempt } from './messages.ts';
import { go, useNavigation } from './navigation.ts';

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
  listen('sessionsDeleted', (ids) => {
    const gone = new Set(ids);
    set(({ sessions }) => ({ sessions: byId(Object.values(sessions).filter(({ id }) => !gone.has(id))) }));
    const { route } = useNavigation.getState();
    if (route.view === 'task' && gone.has(route.id)) go({ view: 'history' });
  });
  const fetched = Promise.all([api.getQueue(), api.getRecentSessions()]).then(([queue, recent]) =>
    set((state) => ({
      queue: state.queue === NO_QUEUE ? queue : state.queue,
      sessions: { ...byId(recent), ...state.sessions },
    })),
  );
  void Promise.all([attempt(fetched), attempt(loadLastingDrafts())]).then(() => set({ loaded: true }));
}
