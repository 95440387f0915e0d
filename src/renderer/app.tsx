import './app.css';
import { type ReactNode, useEffect, useState } from 'react';
import { WelcomeView } from './first-run/welcome-view.tsx';
import { NewTaskView } from './new-task-view.tsx';
import { onShortcut } from './shortcuts.ts';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useActivity } from './stores/activity.ts';
import { attempt } from './stores/messages.ts';
import { type Route, useNavigation } from './stores/navigation.ts';
import { loadSetup, useSetup } from './stores/setup.ts';
import { Boundary } from './widgets/boundary.tsx';
import { EmptyState } from './widgets/empty-state.tsx';
import { Messages } from './widgets/messages.tsx';

const LATER_VIEWS_WITHIN_MS = 100;

type LaterViews = typeof import('./later-views.ts');

export function App() {
  const route = useNavigation((state) => state.route);
  const problem = useSetup((state) => state.problem);
  const setupLoaded = useSetup((state) => state.loaded);
  const activityLoaded = useActivity((state) => state.loaded);
  const [later, setLater] = useState<LaterViews>();
  useEffect(() => {
    if (!setupLoaded || !activityLoaded) return;
    // The start-up benchmark reads this mark.
    requestAnimationFrame(() => performance.mark('usable'));
    const load = () => attempt(import('./later-views.ts').then(setLater));
    requestIdleCallback(load, { timeout: LATER_VIEWS_WITHIN_MS });
  }, [setupLoaded, activityLoaded]);
  useEffect(() => {
    window.addEventListener('keydown', onShortcut);
    return () => window.removeEventListener('keydown', onShortcut);
  }, []);

  return (
    <div className="app">
      <Sidebar />
      <main className="app-main">
        {later && <later.LossNotice />}
        {problem && (
          <EmptyState heading="h1" icon="alert" title={problem.cause} text={problem.fix}>
            <button type="button" className="button" onClick={loadSetup}>
              Try again
            </button>
          </EmptyState>
        )}
        {setupLoaded && activityLoaded && (
          <Boundary key={route.view === 'task' ? route.id : route.view}>{viewFor(route, later)}</Boundary>
        )}
        <Messages />
      </main>
    </div>
  );
}

function viewFor(route: Route, later: LaterViews | undefined): ReactNode {
  if (route.view === 'new') return <NewTaskView />;
  if (route.view === 'welcome') return <WelcomeView />;
  if (!later) return null;
  switch (route.view) {
    case 'shortcuts':
      return <later.ShortcutsView />;
    case 'task':
      return <TaskView id={route.id} later={later} />;
    case 'history':
      return <later.HistoryView />;
    case 'desktops':
      return <later.DesktopsView />;
    case 'routines':
      return <later.RoutinesView />;
    case 'rows':
      return <later.RowsView id={route.routine} />;
    case 'library':
      return <later.LibraryView />;
    case 'settings':
      return <later.SettingsView />;
  }
}

/** A task keeps its id when it starts, so one route follows it from the queue into its session. */
function TaskView({ id, later }: { id: string; later: LaterViews }) {
  const queued = useActivity(({ queue, sessions }) =>
    sessions[id] ? undefined : queue.tasks.find((task) => task.id === id && !task.followUp),
  );
  return queued ? <later.QueuedView task={queued} /> : <later.SessionView id={id} />;
}
