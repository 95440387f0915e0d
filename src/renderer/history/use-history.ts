import { useEffect, useRef, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';
import { listen } from '../bridge.ts';

const LISTED = ['session_started', 'session_resumed', 'session_ended', 'session_interrupted'];

/** Counts the changes that call for a fresh list: a start, an end, a new name or pin, a deletion. */
export function useHistoryChanges(): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const bump = () => setCount((before) => before + 1);
    const stops = [
      listen('sessionsDeleted', bump),
      listen('events', ({ events }) => {
        if (events.length === 0 || events.some(({ type }) => LISTED.includes(type))) bump();
      }),
    ];
    return () => {
      for (const stop of stops) stop();
    };
  }, []);
  return count;
}

/**
 * Fetches again whenever `key` changes, and keeps the old value meanwhile. One call is under way at a time,
 * so fast typing needs no delay and builds up no queue.
 */
export function useFetched<Value>(key: string, fetch: () => Promise<Value>) {
  const [state, setState] = useState<{ key?: string; value?: Value; problem?: Problem }>({});
  const busy = useRef(false);
  useEffect(() => {
    if (busy.current || state.key === key) return;
    busy.current = true;
    void fetch()
      .then(
        (value) => ({ key, value }),
        (error: unknown) => ({ key, problem: problemOf(error) }),
      )
      .then((next) => {
        busy.current = false;
        setState(next);
      });
  });
  return { value: state.value, problem: state.problem, fresh: state.key === key };
}
