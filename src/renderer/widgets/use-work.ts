import { useRef, useState } from 'react';
import { type Problem, problemOf } from '../../shared/problem.ts';

/** Runs one piece of work at a time, so that a double click does it once, and keeps its fault to show. */
export function useWork() {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });

  async function run(work: () => Promise<unknown>): Promise<void> {
    if (running.current) return;
    running.current = true;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: problemOf(error) });
    } finally {
      running.current = false;
    }
  }

  const dismiss = (): void => setState((now) => (now.problem ? { busy: now.busy } : now));
  return { ...state, run, dismiss };
}
