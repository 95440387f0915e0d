export const TIMERS = '__deskhandTimers';

export interface Timer {
  delay: number;
  /** By `performance.now()`. */
  due: number;
}

/** Runs before any script, and lists the page's latest short timers, since a result often comes from one. */
function listTimers(name: string): void {
  if (name in globalThis) return;
  const [LONGEST_MS, MOST] = [600, 200];
  const timers = new Map<unknown, Timer>();
  const now = performance.now.bind(performance);
  Object.defineProperty(globalThis, name, { value: timers });
  globalThis.setTimeout = new Proxy(setTimeout, {
    apply(set, self, given) {
      const id = Reflect.apply(set, self, given);
      const delay = given[1];
      if (typeof delay === 'number' && delay > 4 && delay <= LONGEST_MS)
        timers.set(id, { delay, due: now() + delay });
      if (timers.size > MOST) timers.delete(timers.keys().next().value);
      return id;
    },
  });
  globalThis.clearTimeout = new Proxy(clearTimeout, {
    apply(clear, self, given) {
      timers.delete(given[0]);
      return Reflect.apply(clear, self, given);
    },
  });
}

export const TIMERS_SOURCE = `(${listTimers})('${TIMERS}')`;
