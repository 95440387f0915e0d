import type { Topics } from '../../shared/ipc/contract.ts';
import { isLive, type SessionSummary } from '../../shared/sessions/summary.ts';
import type { Core } from '../core.ts';

/** A process that dies wakes nobody, so while another one runs a session, the feed also looks by itself. */
const FOREIGN_CHECK_MS = 2000;

type Listener = (changes: Topics['events']) => void;

export interface Feed {
  /** The sessions that are running, waiting or paused, in any process. */
  live(): SessionSummary[];
  listen(listener: Listener): void;
  close(): void;
}

/** Follows the events of every process on the same data. */
export async function openFeed({ store, runner, history }: Core): Promise<Feed> {
  const listeners: Listener[] = [];
  const live = new Map<string, SessionSummary>();
  let { cursor } = await store.changesSince();
  let reading = false;
  let again = false;
  let timer: NodeJS.Timeout | undefined;

  function track(summaries: readonly SessionSummary[]): void {
    for (const summary of summaries) {
      if (isLive(summary.status)) live.set(summary.id, summary);
      else live.delete(summary.id);
    }
    clearTimeout(timer);
    if ([...live.keys()].some((id) => !runner.get(id))) timer = setTimeout(read, FOREIGN_CHECK_MS);
  }

  async function read(): Promise<void> {
    again = true;
    if (reading) return;
    reading = true;
    try {
      while (again) {
        again = false;
        const { cursor: next, ...changes } = await history.changesSince(cursor);
        cursor = next;
        track(changes.summaries);
        if (changes.events.length > 0) for (const listener of listeners) listener(changes);
      }
    } catch {
      // The cursor has not moved, so the next wake-up brings the same events.
    } finally {
      reading = false;
    }
  }

  const stopListening = store.listen('changed', read);
  track(await store.recentSessions());
  return {
    live: () => [...live.values()],
    listen: (listener) => void listeners.push(listener),
    close() {
      stopListening();
      clearTimeout(timer);
    },
  };
}
