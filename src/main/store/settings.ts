import type { z } from 'zod';
import { DEFAULT_SETTINGS, Settings } from '../../shared/tasks/settings.ts';
import { readable, type Store } from './store.ts';

/** Each setting is a document of its own, so that two processes never undo each other's changes. */
const COLLECTION = 'settings';

const SCHEMAS = new Map<string, z.ZodType>(Object.entries(Settings.shape));

/** A setting that cannot be read has its default, and is recorded as a loss. */
export async function readSettings(store: Store): Promise<Settings> {
  const stored = await readable(store, COLLECTION, (name) => SCHEMAS.get(name));
  return Settings.parse({ ...DEFAULT_SETTINGS, ...Object.fromEntries(stored) });
}

export async function changeSettings(store: Store, change: Partial<Settings>): Promise<Settings> {
  const entries = Object.entries(change).filter(([, value]) => value !== undefined);
  await store.putDocuments(COLLECTION, entries);
  return readSettings(store);
}
