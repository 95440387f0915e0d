import { useCallback, useMemo } from 'react';
import type { Step } from '../../shared/sessions/timeline.ts';
import { setDraft, useDraft } from './drafts.ts';
import { openTask } from './navigation.ts';

const keyOf = (session: string): string => `selected:${session}`;

/** With no step, the session opens at its summary. */
export function openAtStep(session: string, step: number | undefined): void {
  setDraft(keyOf(session), step === undefined ? undefined : { step });
  openTask(session);
}

/** The `seq` of the entry that the person picked. With none, the view follows the newest. */
export function useSelection(session: string, steps: Step[]) {
  const [draft, setSelected] = useDraft<number | { step: number }>(keyOf(session));
  const selected = useMemo(
    () => (typeof draft === 'object' ? steps.find(({ number }) => number >= draft.step)?.seq : draft),
    [draft, steps],
  );
  return [selected, useCallback((seq: number | undefined) => setSelected(seq), [setSelected])] as const;
}
