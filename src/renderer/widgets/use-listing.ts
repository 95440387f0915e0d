import { useCallback, useEffect, useRef, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { listen } from '../bridge.ts';

export interface Listing<Item> {
  /** Undefined until the first answer. */
  items?: Item[];
  problem?: Problem;
  reload(): Promise<void>;
}

/** A list that tasks, commands and editors change too, so it is read again after a task and on returning to the window. */
export function useListing<Item>(load: () => Promise<Item[]>): Listing<Item> {
  const [state, setState] = useState<{ items?: Item[]; problem?: Problem }>({});
  const newest = useRef(0);
  const reload = useCallback(async () => {
    const turn = ++newest.current;
    const next = await load().then(
      (items) => ({ items }),
      (error: unknown) => ({ problem: problemOf(error) }),
    );
    if (turn === newest.current) setState(next);
  }, [load]);

  useEffect(() => {
    void reload();
    window.addEventListener('focus', reload);
    const stop = listen('events', ({ events }) => {
      if (events.some(({ type }) => type === 'session_ended')) void reload();
    });
    return () => {
      window.removeEventListener('focus', reload);
      stop();
    };
  }, [reload]);
  return { ...state, reload };
}
