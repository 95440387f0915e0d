import { LastChoices, type Replay } from '../../shared/schedules.ts';
import type { Store } from '../store/store.ts';

const COLLECTION = 'routine-choices';

/** By the routine's id. */
export async function lastChoices(store: Store): Promise<Map<string, LastChoices | undefined>> {
  const entries = await store.listDocuments(COLLECTION);
  return new Map(entries.map(([routine, choices]) => [routine, LastChoices.safeParse(choices).data]));
}

export async function noteChoices(
  store: Store,
  { routine, options, useModel }: Omit<Replay, 'values'>,
): Promise<void> {
  const sandboxed = options.desktop.type === 'private' && options.desktop.sandbox;
  const desktop = sandboxed ? options.desktop : (await lastChoices(store)).get(routine)?.desktop;
  await store.putDocuments(COLLECTION, [[routine, LastChoices.parse({ ...options, desktop, useModel })]]);
}

export const forgetChoices = (store: Store, routine: string) => store.deleteDocument(COLLECTION, routine);
