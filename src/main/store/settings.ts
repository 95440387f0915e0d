import { DEFAULT_SETTINGS, Settings } from '../../shared/tasks/settings.ts';
import type { Store } from './store.ts';

/** Each setting is a document of its own, so that two processes never undo each other's changes. */
const COLLECTION = 'settings';

export async function readSettings(store: Store): Promise<Settings> {
  return Settings.parse({
    ...DEFAULT_SETTINGS,
    ...Object.fromEntries(await store.listDocuments(COLLECTION)),
  });
}

export async function changeSettings(store: Store, change: Partial<Settings>): Promise<Settings> {
  const entries = Object.entries(change).filter(([, value]) => value !== undefined);
  await store.putDocuments(COLLECTION, entries);
  return readSettings(store);
}
