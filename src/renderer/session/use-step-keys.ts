import { useEffect } from 'react';
import type { Step } from '../../shared/sessions/timeline.ts';
import { indexAt } from '../stores/selection.ts';

/** These have their own use for the arrow keys. */
const OWN_KEYS = 'input, textarea, select, [tabindex="0"], [popover], dialog';

/** Left and right go through the steps from anywhere in a session that has ended, with no need to focus a list. */
export function useStepKeys(
  on: boolean,
  steps: Step[],
  selected: number | undefined,
  select: (seq: number) => void,
): void {
  useEffect(() => {
    if (!on) return;
    function onKeyDown(event: KeyboardEvent): void {
      const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!move || event.defaultPrevented || event.altKey || event.ctrlKey || event.shiftKey) return;
      if (event.target instanceof Element && event.target.closest(OWN_KEYS)) return;
      const step =
        selected === undefined ? steps.at(move > 0 ? 0 : -1) : steps[indexAt(steps, selected) + move];
      if (step) select(step.seq);
    }
    window.addEventListener('keydown', onKeyDown);
    return () => window.removeEventListener('keydown', onKeyDown);
  }, [on, steps, selected, select]);
}
