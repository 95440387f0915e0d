import { create } from 'zustand';
import type { Route } from '../../shared/ipc/application.ts';
import { keep, keptBeforeReload } from './kept.ts';

export type { Route };

interface Navigation {
  route: Route;
  /** When this window opened. A reload keeps it; a restart does not. */
  openedAt: number;
}

const AFTER_START_MS = 1000;

export const useNavigation = create<Navigation>(
  () =>
    (keptBeforeReload.navigation as Navigation | undefined) ?? {
      route: { view: 'new' },
      openedAt: Date.now(),
    },
);

const keepNavigation = (): void => keep('navigation', useNavigation.getState());
useNavigation.subscribe(keepNavigation);
// `openedAt` must outlast a reload even if the route never changes.
setTimeout(keepNavigation, AFTER_START_MS);

export function go(route: Route): void {
  useNavigation.setState({ route });
}

export function openTask(id: string): void {
  go({ view: 'task', id });
}
