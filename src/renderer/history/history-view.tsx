import './history-view.css';
import { type KeyboardEvent, useCallback, useEffect, useRef } from 'react';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import { counted } from '../../shared/text.ts';
import { api } from '../bridge.ts';
import { useDraft } from '../stores/drafts.ts';
import { go } from '../stores/navigation.ts';
import { useCall, useFetched } from '../stores/queries.ts';
import { EmptyState } from '../widgets/empty-state.tsx';
import { ProblemNote } from '../widgets/note.tsx';
import { Page } from '../widgets/page.tsx';
import { dateValue, isNarrowed, NO_SEARCH, queryOf, type Search } from './history-query.ts';
import { HistoryRow } from './history-row.tsx';
import { SearchBar } from './search-bar.tsx';
import { SpendingChart } from './spending-chart.tsx';

const PAGE_SIZE = 30;
const DAY = new Intl.DateTimeFormat('en-GB', { dateStyle: 'full' });
/** What the arrow keys move between. */
const STOPS = '.history-search, .history-open';

function headingOf({ updatedAt, pinned }: SessionSummary): string {
  if (pinned) return 'Pinned';
  const day = DAY.format(updatedAt);
  if (day === DAY.format()) return 'Today';
  return day === DAY.format(new Date().setHours(-1)) ? 'Yesterday' : day;
}

let underWay: Promise<unknown> = Promise.resolve();

/** One search runs at a time and those overtaken never start, so fast typing needs no delay and builds up no queue. */
async function find(search: Search, limit: number, signal: AbortSignal) {
  await underWay;
  signal.throwIfAborted();
  const sessions = api.findSessions({ ...queryOf(search), limit });
  underWay = sessions.catch(() => {});
  return { search, sessions: await sessions };
}

function onArrow(event: KeyboardEvent<HTMLElement>): void {
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!move || event.nativeEvent.isComposing) return;
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>(STOPS)];
  const index = stops.indexOf(event.target as HTMLElement);
  if (index < 0) return;
  event.preventDefault();
  stops[index + move]?.focus();
}

export function HistoryView() {
  const [draft, setDraft] = useDraft<Search & { limit: number }>('history');
  const { limit, ...search } = draft ?? { ...NO_SEARCH, limit: PAGE_SIZE };
  const change = (part: Partial<Search>) => setDraft({ ...search, ...part, limit: PAGE_SIZE });
  const overview = useCall('getHistoryOverview').value;
  // One more than is shown says whether there are more.
  const found = useFetched(['findSessions', search, limit], ({ signal }) => find(search, limit + 1, signal), {
    keepsOld: true,
  });
  const { sessions, search: answered = search } = found.value ?? {};
  const shown = sessions?.slice(0, limit) ?? [];
  const more = shown.length < (sessions?.length ?? 0);
  const empty = sessions?.length === 0 && !isNarrowed(answered);

  // A row that is pinned or deleted leaves its place, and would take the focus with it.
  const list = useRef<HTMLDivElement>(null);
  const lastUsed = useRef<{ id: string; index: number }>(undefined);
  const onMoving = useCallback(
    (id: string) => {
      lastUsed.current = { id, index: sessions?.findIndex((session) => session.id === id) ?? 0 };
    },
    [sessions],
  );
  useEffect(() => {
    const [used, root] = [lastUsed.current, list.current];
    if (!used || !root || !sessions || document.activeElement !== document.body) return;
    const stops = [...root.querySelectorAll<HTMLElement>(STOPS)];
    const index = sessions.findIndex(({ id }) => id === used.id);
    (stops[1 + (index < 0 ? used.index : index)] ?? stops.at(-1))?.focus();
    lastUsed.current = undefined;
  }, [sessions]);

  const chart = overview && !empty && (
    <SpendingChart
      days={overview.spending}
      onPick={(day) => change({ period: 'between', first: dateValue(day), last: dateValue(day) })}
    />
  );
  return (
    <Page title="History" aside={chart}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: the keys are those of the controls inside */}
      <div ref={list} className="history" onKeyDown={onArrow} aria-busy={found.fetching}>
        {!empty && <SearchBar search={search} desktops={overview?.desktops ?? []} onChange={change} />}
        <ProblemNote problem={found.problem} />
        <p className="unseen" role="status">
          {sessions &&
            isNarrowed(answered) &&
            `${more ? 'Over ' : ''}${counted(shown.length, 'session')} found`}
        </p>
        {empty && (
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
        {sessions?.length === 0 && !empty && (
          <EmptyState icon="clock" title="No session matches" text="Try fewer words, or fewer filters.">
            <button type="button" className="button" onClick={() => change(NO_SEARCH)}>
              Show all sessions
            </button>
          </EmptyState>
        )}
        {[...Map.groupBy(shown, headingOf)].map(([day, ofDay]) => (
          <div key={day}>
            <h2 className="eyebrow">{day}</h2>
            <ul className="history-list">
              {ofDay.map((session) => (
                <HistoryRow key={session.id} found={session} words={answered.text} onMoving={onMoving} />
              ))}
            </ul>
          </div>
        ))}
        {more && (
          <button
            type="button"
            className="button"
            onClick={() => setDraft({ ...search, limit: limit + PAGE_SIZE })}
          >
            Show older sessions
          </button>
        )}
      </div>
    </Page>
  );
}
