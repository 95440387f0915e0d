/** The views that the window does not open on. They load just after its first paint. */
export { DesktopsView } from './desktops/desktops-view.tsx';
export { HistoryView } from './history/history-view.tsx';
export { LossNotice } from './history/loss-notice.tsx';
export { LibraryView } from './library/library-view.tsx';
export { QueuedView } from './queued/queued-view.tsx';
export { RoutinesView } from './routines/routines-view.tsx';
export { RowsView } from './rows/rows-view.tsx';
export { SessionView } from './session/session-view.tsx';
export { SettingsView } from './settings/settings-view.tsx';
export { ShortcutsView } from './settings/shortcuts-view.tsx';
