import { createStore } from 'zustand';
import type { Api, Bridge } from '../../shared/ipc/contract.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import type { LiveUpdate, ShownEvent } from '../../shared/sessions/events.ts';
import { advanceTimeline, type Timeline } from '../../shared/sessions/timeline.ts';

/** How much of a running command's output is kept on show. */
export const LIVE_OUTPUT_LENGTH = 50_000;

const DELETED = { cause: 'This session has been deleted.', fix: '' };

export interface SessionState {
  timeline?: Timeline;
  /** The name that the person gave, which is not among the events. */
  title?: string;
  /** False when a command owns the session. */
  here: boolean;
  problem?: Problem;
  /** Commentary that is still arriving. */
  stream: string;
  output?: { step: number; text: string };
}

interface Source {
  getSession: Api['getSession'];
  listen: Bridge['listen'];
}

function streamAfter(stream: string, event: ShownEvent): string {
  if (event.type === 'retry_scheduled' || event.type === 'session_ended') return '';
  if (event.type !== 'commentary') return stream;
  const [streamed, stored] = [stream.trimStart(), event.text.trim()];
  return streamed.startsWith(stored) ? streamed.slice(stored.length).trimStart() : '';
}

function withUpdate({ stream, output }: SessionState, update: LiveUpdate): Partial<SessionState> {
  switch (update.type) {
    case 'request_sent':
      return { stream: '' };
    case 'commentary_delta':
      return { stream: stream + update.text };
    case 'output_delta': {
      const text = (output?.step === update.step ? output.text : '') + update.text;
      return { output: { step: update.step, text: text.slice(-LIVE_OUTPUT_LENGTH) } };
    }
  }
}

/** One session, kept up to date from `follow()` until the function that it gives is called. */
export function createSessionStore(session: string, source: Source) {
  const store = createStore<SessionState>(() => ({ here: true, stream: '' }));
  /** Events pushed during the first fetch. Applied first, they would hide the earlier ones. */
  let early: ShownEvent[] = [];

  async function load(): Promise<void> {
    try {
      const after = store.getState().timeline?.seq ?? 0;
      const { eventsJson, live, here, summary } = await source.getSession({ session, after });
      const events: ShownEvent[] = JSON.parse(new TextDecoder().decode(eventsJson));
      const timeline = advanceTimeline(store.getState().timeline, [...events, ...early]);
      early = [];
      // It holds all that was pushed before it, so it replaces that.
      const arriving = live && withUpdate({ here, stream: '' }, live);
      store.setState({ timeline, here, title: summary.title, problem: undefined, ...arriving });
    } catch (error) {
      store.setState({ problem: problemOf(error) });
    }
  }

  function receive(events: ShownEvent[]): void {
    const { timeline, stream } = store.getState();
    if (!timeline) early.push(...events);
    store.setState({
      timeline: timeline && advanceTimeline(timeline, events),
      stream: events.reduce(streamAfter, stream),
    });
    // Each start may have another owner.
    if (events.some(({ type }) => type === 'session_started' || type === 'session_resumed')) void load();
  }

  function follow(): () => void {
    const stops = [
      source.listen('events', ({ events, summaries }) => {
        const title = summaries.find(({ id }) => id === session)?.title;
        if (title !== undefined) store.setState({ title });
        const own = events.filter((event) => event.session === session);
        if (own.length > 0) receive(own);
      }),
      source.listen('sessionsDeleted', (deleted) => {
        if (deleted.includes(session)) store.setState({ timeline: undefined, problem: DELETED });
      }),
      source.listen('live', (update) => {
        if (update.session === session) store.setState((state) => withUpdate(state, update));
      }),
    ];
    void load();
    return () => {
      for (const stop of stops) stop();
    };
  }

  return { store, follow, load };
}
