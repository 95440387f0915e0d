import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';

export type Route =
  { view: 'new' | 'history' | 'desktops' | 'library' | 'settings' } | { view: 'task'; id: string };

interface Navigation {
  route: Route;
  /** When this window opened. A reload keeps it; a restart does not. */
  openedAt: number;
}

export const useNavigation = create<Navigation>()(
  persist((): Navigation => ({ route: { view: 'new' }, openedAt: Date.now() }), {
    name: 'navigation',
    storage: createJSONStorage(() => sessionStorage),
  }),
);
// The store is written only when it changes, and `openedAt` must outlast the first reload.
useNavigation.setState({});

export function go(route: Route): void {
  useNavigation.setState({ route });
}

export function openTask(id: string): void {
  go({ view: 'task', id });
}
