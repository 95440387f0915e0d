import { useEffect, useState } from 'react';
import type { DesktopEntry } from '../../shared/ipc/desktops.ts';
import type { Problem } from '../../shared/problem.ts';
import { api, listen } from '../bridge.ts';
import { attempt } from '../stores/messages.ts';

const FIRST_LOOK_WITHIN_MS = 300;

/** The named desktops and the open throwaways; undefined until they are known. */
export function useDesktops(): DesktopEntry[] | undefined {
  const [desktops, setDesktops] = useState<DesktopEntry[]>();
  useEffect(() => {
    void attempt(api.listDesktops().then((listed) => setDesktops((pushed) => pushed ?? listed)));
    return listen('desktops', setDesktops);
  }, []);
  return desktops;
}

export interface DesktopCheck {
  sandbox: Problem | null;
  apps: Problem[];
}

/** Parts of one form that ask together share a look. */
let looking: Promise<DesktopCheck> | undefined;
function checkDesktops(): Promise<DesktopCheck> {
  looking ??= api.checkDesktops().finally(() => {
    looking = undefined;
  });
  return looking;
}

/** What stands in the way of a sandboxed desktop. It is looked at again on returning to the window. */
export function useDesktopCheck(): DesktopCheck | undefined {
  const [check, setCheck] = useState<DesktopCheck>();
  useEffect(() => {
    const over = new AbortController();
    const { signal } = over;
    const look = () => attempt(checkDesktops().then((found) => signal.aborted || setCheck(found)));
    // It starts a program, which must not hold up the window's first frame.
    const first = requestIdleCallback(look, { timeout: FIRST_LOOK_WITHIN_MS });
    window.addEventListener('focus', look, { signal });
    return () => {
      cancelIdleCallback(first);
      over.abort();
    };
  }, []);
  return check;
}
