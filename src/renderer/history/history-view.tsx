import './history-view.css';
import { useEffect, useState } from 'react';
import { desktopLabel } from '../../shared/desktops.ts';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { type SessionSummary, titleOf } from '../../shared/summary.ts';
import { counted, formatCost, formatDuration, STATUS_LABELS } from '../../shared/words.ts';
import { api } from '../bridge.ts';
import { useActivity } from '../stores/activity.ts';
import { useDraft } from '../stores/drafts.ts';
import { go, openTask } from '../stores/navigation.ts';
import { EmptyState } from '../widgets/empty-state.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { STATUS_TONES } from '../widgets/tones.ts';

const PAGE_SIZE = 50;
const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full' });
const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'short' });

function headingOf({ startedAt, pinned }: SessionSummary): string {
  if (pinned) return 'Pinned';
  const day = DAY.format(startedAt);
  if (day === DAY.format()) return 'Today';
  return day === DAY.format(new Date().setHours(-1)) ? 'Yesterday' : day;
}

function useFound(limit: number) {
  const [found, setFound] = useState<{ sessions?: SessionSummary[]; problem?: Problem }>({});
  const known = useActivity(({ sessions }) => Object.keys(sessions).length);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new session calls for a new list
  useEffect(() => {
    let wanted = true;
    // One more than is shown says whether there are more.
    api.findSessions({ limit: limit + 1 }).then(
      (sessions) => wanted && setFound({ sessions }),
      (error: unknown) => wanted && setFound({ problem: problemOf(error) }),
    );
    return () => {
      wanted = false;
    };
  }, [limit, known]);
  return found;
}

export function HistoryView() {
  const [limit = PAGE_SIZE, setLimit] = useDraft<number>('history-length');
  const { sessions, problem } = useFound(limit);
  const days = Map.groupBy(sessions?.slice(0, limit) ?? [], headingOf);
  return (
    <Page title="History">
      <ProblemNote problem={problem} />
      {sessions?.length === 0 && (
        <EmptyState
          icon="clock"
          title="No sessions yet"
          text="Each task is kept here with its steps, pictures and cost."
        >
          <button type="button" className="button" onClick={() => go({ view: 'new' })}>
            Write a task
          </button>
        </EmptyState>
      )}
      {[...days].map(([day, ofDay]) => (
        <div key={day}>
          <h2 className="eyebrow">{day}</h2>
          <ul className="history-list">
            {ofDay.map((session) => (
              <HistoryRow key={session.id} found={session} />
            ))}
          </ul>
        </div>
      ))}
      {sessions && sessions.length > limit && (
        <button type="button" className="button" onClick={() => setLimit(limit + PAGE_SIZE)}>
          Show older sessions
        </button>
      )}
    </Page>
  );
}

function HistoryRow({ found }: { found: SessionSummary }) {
  const session = useActivity(({ sessions }) => sessions[found.id]) ?? found;
  const { id, title, status, answer, denials } = session;
  const facts = [
    TIME.format(session.startedAt),
    desktopLabel(session.options.desktop),
    counted(session.steps, 'step'),
    ...(denials > 0 ? [counted(denials, 'denial')] : []),
    formatDuration(session.activeMs),
    formatCost(session.cost),
  ];
  return (
    <li>
      <button type="button" className="history-row" onClick={() => openTask(id)}>
        <span className="grow">
          <span className="one-line field-label" dir="auto">
            {title}
          </span>
          {answer && (
            <span className="one-line muted" dir="auto">
              {titleOf(answer.slice(0, 400).replace(/\*\*|`|^#+ /gm, ''))}
            </span>
          )}
          <span className="one-line hint">{facts.join(' · ')}</span>
        </span>
        <span className="chip" data-tone={STATUS_TONES[status]}>
          {STATUS_LABELS[status]}
        </span>
      </button>
    </li>
  );
}
