import './app.css';
import { type ReactNode, useEffect } from 'react';
import { DesktopsView } from './desktops/desktops-view.tsx';
import { HistoryView } from './history/history-view.tsx';
import { LibraryView } from './library/library-view.tsx';
import { NewTaskView } from './new-task/new-task-view.tsx';
import { QueuedView } from './queued/queued-view.tsx';
import { SessionView } from './session/session-view.tsx';
import { SettingsView } from './settings/settings-view.tsx';
import { onShortcut } from './shortcuts.ts';
import { Sidebar } from './sidebar/sidebar.tsx';
import { useActivity } from './stores/activity.ts';
import { type Route, useNavigation } from './stores/navigation.ts';
import { loadSetup, useSetup } from './stores/setup.ts';
import { Boundary } from './widgets/boundary.tsx';
import { EmptyState } from './widgets/empty-state.tsx';
import { Messages } from './widgets/messages.tsx';

export function App() {
  const route = useNavigation((state) => state.route);
  const problem = useSetup((state) => state.problem);
  const setupLoaded = useSetup((state) => state.loaded);
  const activityLoaded = useActivity((state) => state.loaded);
  useEffect(() => {
    window.addEventListener('keydown', onShortcut);
    return () => window.removeEventListener('keydown', onShortcut);
  }, []);

  return (
    <div className="app">
      <Sidebar />
      <main className="app-main">
        {problem && (
          <EmptyState heading="h1" icon="alert" title={problem.cause} text={problem.fix}>
            <button type="button" className="button" onClick={loadSetup}>
              Try again
            </button>
          </EmptyState>
        )}
        {setupLoaded && activityLoaded && (
          <Boundary key={route.view === 'task' ? route.id : route.view}>{viewFor(route)}</Boundary>
        )}
        <Messages />
      </main>
    </div>
  );
}

function viewFor(route: Route): ReactNode {
  switch (route.view) {
    case 'new':
      return <NewTaskView />;
    case 'task':
      return <TaskView id={route.id} />;
    case 'history':
      return <HistoryView />;
    case 'desktops':
      return <DesktopsView />;
    case 'library':
      return <LibraryView />;
    case 'settings':
      return <SettingsView />;
  }
}

/** A task keeps its id when it starts, so one route follows it from the queue into its session. */
function TaskView({ id }: { id: string }) {
  const queued = useActivity(({ queue, sessions }) =>
    sessions[id] ? undefined : queue.tasks.find((task) => task.id === id && !task.followUp),
  );
  return queued ? <QueuedView task={queued} /> : <SessionView id={id} />;
}
