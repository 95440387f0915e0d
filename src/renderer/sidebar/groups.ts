import { isLive, isUnsettled, RECENT_SESSIONS, type SessionSummary } from '../../shared/sessions/summary.ts';
import type { QueuedTask } from '../../shared/tasks/tasks.ts';

/** Sorts sessions into the sidebar's groups. One that is queued to go on appears only in the queue. */
export function groupSessions(sessions: SessionSummary[], queued: QueuedTask[], now: number) {
  const midnight = new Date(now).setHours(0, 0, 0, 0);
  const isQueued = (id: string) => queued.some((task) => task.id === id);
  const ended = sessions
    .filter(({ id, status }) => !isLive(status) && !isQueued(id))
    .sort((a, b) => b.updatedAt - a.updatedAt);
  const held = sessions.filter(({ status }) => status === 'waiting' || status === 'paused');
  return {
    needsYou: [...held.sort((a, b) => a.statusAt - b.statusAt), ...ended.filter(isUnsettled)],
    running: sessions.filter(({ status }) => status === 'running').sort((a, b) => a.startedAt - b.startedAt),
    today: ended.filter((one) => one.updatedAt >= midnight && !isUnsettled(one)).slice(0, RECENT_SESSIONS),
  };
}
