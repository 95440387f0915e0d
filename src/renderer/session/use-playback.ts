import { useEffect, useState } from 'react';
import type { Step } from '../../shared/sessions/timeline.ts';
import { indexAt } from '../stores/selection.ts';

const FRAME_MS = 1000;

export interface Playback {
  playing: boolean;
  toggle(): void;
  stop(): void;
}

/** Moves the selection through the steps by itself. From the last step, or from none, it starts at the first. */
export function usePlayback(
  steps: Step[],
  selected: number | undefined,
  select: (seq: number) => void,
): Playback {
  const [wanted, setWanted] = useState(false);
  const next = selected === undefined ? undefined : steps[indexAt(steps, selected) + 1]?.seq;
  useEffect(() => {
    if (!wanted) return;
    if (next === undefined) return setWanted(false);
    const timer = setTimeout(() => select(next), FRAME_MS);
    return () => clearTimeout(timer);
  }, [wanted, next, select]);
  return {
    playing: wanted,
    stop: () => setWanted(false),
    toggle() {
      if (!wanted && next === undefined && steps[0]) select(steps[0].seq);
      setWanted(!wanted);
    },
  };
}
