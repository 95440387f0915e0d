import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import type { Route } from '../../shared/ipc/manners.ts';

export type { Route };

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
