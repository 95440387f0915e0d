import './sidebar.css';
import { isUnsettled, type SessionSummary } from '../../shared/sessions/summary.ts';
import { counted, formatCost, formatDuration } from '../../shared/text.ts';
import { desktopLabel, statusLabel } from '../../shared/wording/labels.ts';
import { api } from '../bridge.ts';
import { openRoutines } from '../routines/places.ts';
import { useActivity } from '../stores/activity.ts';
import { attempt } from '../stores/messages.ts';
import { go, type Route, useNavigation } from '../stores/navigation.ts';
import { useRowRuns } from '../stores/row-runs.ts';
import { Icon } from '../widgets/icon.tsx';
import { TaskButton } from '../widgets/task-button.tsx';
import { STATUS_TONES } from '../widgets/tones.ts';
import { useNow } from '../widgets/use-now.ts';
import { groupSessions } from './groups.ts';
import { QueueGroup } from './queue-group.tsx';
import { TableGroup } from './table-group.tsx';

const LINKS: { view: Exclude<Route['view'], 'task' | 'rows'>; label: string; key?: string }[] = [
  { view: 'history', label: 'History', key: 'K' },
  { view: 'routines', label: 'Routines' },
  { view: 'desktops', label: 'Desktops' },
  { view: 'library', label: 'Memory and skills' },
  { view: 'settings', label: 'Settings', key: ',' },
];

const DAY = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short' });

/** A row that needs nobody is left to its table's entry, or to History. `tables` names the routines that have one. */
function isInTable({ options: { routine }, status }: SessionSummary, tables: string): boolean {
  if (routine?.row === undefined) return false;
  return status === 'done' || (status === 'running' && tables.includes(routine.id));
}

export function Sidebar() {
  const { sessions, queue, loaded } = useActivity();
  const view = useNavigation(({ route }) => route.view);
  const tables = useRowRuns(({ runs }) => runs.flatMap((run) => (run.running ? run.routine : [])).join());
  const own = Object.values(sessions).filter((session) => !isInTable(session, tables));
  const { needsYou, running, today } = groupSessions(own, queue.tasks, Date.now());
  return (
    <nav className="sidebar" aria-label="Tasks" data-area tabIndex={-1}>
      <p className="sidebar-name">Deskhand</p>
      <button
        type="button"
        className="button primary sidebar-new"
        aria-keyshortcuts="Control+N"
        onClick={() => go({ view: 'new' })}
      >
        New task <kbd aria-hidden>Ctrl+N</kbd>
      </button>
      <div className="sidebar-groups">
        <SessionGroup title="Needs you" sessions={needsYou} />
        <SessionGroup title="Running" sessions={running} />
        <TableGroup />
        {loaded && <QueueGroup />}
        <SessionGroup title="Today" sessions={today} />
      </div>
      <div className="sidebar-links">
        {LINKS.map((link) => (
          <button
            key={link.view}
            type="button"
            aria-current={view === link.view ? 'page' : undefined}
            aria-keyshortcuts={link.key && `Control+${link.key}`}
            onClick={() => (link.view === 'routines' ? openRoutines() : go({ view: link.view }))}
          >
            {link.label} {link.key && <kbd aria-hidden>Ctrl+{link.key}</kbd>}
          </button>
        ))}
      </div>
    </nav>
  );
}

function SessionGroup({ title, sessions }: { title: string; sessions: SessionSummary[] }) {
  if (sessions.length === 0) return null;
  return (
    <section aria-label={title}>
      <div className="sidebar-heading">
        <h2 className="eyebrow">{title}</h2>
      </div>
      <ul>
        {sessions.map((session) => (
          <SessionItem key={session.id} session={session} />
        ))}
      </ul>
    </section>
  );
}

function SessionItem({ session }: { session: SessionSummary }) {
  const now = useNow(session.status === 'waiting');
  return (
    <li className="sidebar-item">
      <TaskButton
        id={session.id}
        title={session.title}
        tone={STATUS_TONES[session.unapplied && session.status === 'done' ? 'waiting' : session.status]}
        detail={detailOf(session, now)}
      />
      {isUnsettled(session) && (
        <button
          type="button"
          className="button small quiet square sidebar-dismiss"
          aria-label={`Dismiss ${session.title}`}
          title="Dismiss. It stays in History."
          onClick={({ detail, currentTarget }) => {
            // The second click of a double click would land on the row that has moved up.
            if (detail > 1) return;
            currentTarget.closest<HTMLElement>('[data-area]')?.focus();
            void attempt(api.dismissSession({ session: session.id }));
          }}
        >
          <Icon name="close" />
        </button>
      )}
    </li>
  );
}

function detailOf(session: SessionSummary, now: number): string {
  const { status, statusAt, steps, options, activeMs, cost } = session;
  const label = statusLabel(session);
  if (status === 'waiting') return `${label} · ${formatDuration(now - statusAt)}`;
  if (status === 'paused') return steps > 0 ? `${label} · Step ${steps}` : label;
  if (status === 'running')
    return `${steps > 0 ? `Step ${steps}` : 'Starting'} · ${desktopLabel(options.desktop)}`;
  if (session.unapplied) return `${counted(session.unapplied, 'change')} not applied`;
  if (isUnsettled(session))
    return `${status === 'stopped' ? 'Stopped on quitting' : label} · ${DAY.format(statusAt)}`;
  // A narrow sidebar cuts the end off, and the cost matters more than the time.
  return `${label} · ${formatCost(cost)} · ${formatDuration(activeMs)}`;
}
