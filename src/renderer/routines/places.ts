import { type RoutineDraft, SAMPLE_ID } from '../../shared/routines/routines.ts';
import { defaultsIn, type TaskOptions } from '../../shared/tasks/tasks.ts';
import { api } from '../bridge.ts';
import { getDraft, setDraft } from '../stores/drafts.ts';
import { go, openTask } from '../stores/navigation.ts';
import { useSetup } from '../stores/setup.ts';

/** Within the Routines view. `draft` is the key under which the one being edited is kept. */
export type Place =
  | { page: 'list'; focus?: string }
  | { page: 'edit'; draft: string }
  | { page: 'run'; routine: string; scheduling?: boolean };

export const PLACE_KEY = 'routines-place';

export function openRoutines(place: Place = { page: 'list' }): void {
  setDraft(PLACE_KEY, place);
  go({ view: 'routines' });
}

export const draftKey = (key: string): string => `routine:${key}`;

/** Opens the editor. Changes left unsaved under the same key are taken up again. */
export async function editRoutine(
  key: string,
  load: () => Promise<RoutineDraft> | RoutineDraft,
): Promise<void> {
  const draft = draftKey(key);
  if (!getDraft(draft)) setDraft(draft, await load());
  openRoutines({ page: 'edit', draft });
}

/** Whatever the settings are, the sample keeps to a desktop of its own and stops to ask. */
export function sampleOptions(): TaskOptions {
  const defaults = defaultsIn(useSetup.getState().settings);
  const sandbox = defaults.desktop.type !== 'private' || defaults.desktop.sandbox;
  return {
    ...defaults,
    // Only the sandbox can turn the network off.
    desktop: { type: 'private', network: { mode: sandbox ? 'off' : 'on' }, sandbox },
    approval: { mode: 'risky', kinds: {} },
  };
}

export async function runSample(): Promise<void> {
  openTask(
    await api.runRoutine({ routine: SAMPLE_ID, values: {}, useModel: false, options: sampleOptions() }),
  );
}
