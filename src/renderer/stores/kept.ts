const [load] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];

/**
 * What the page kept before it was reloaded. A new window does not look: nothing is there, and the first use of the
 * storage waits for the main process, which is busy starting.
 */
export const keptBeforeReload: Record<string, unknown> = Object.fromEntries(
  load?.type === 'navigate'
    ? []
    : Object.entries(sessionStorage).map(([key, text]) => [key, JSON.parse(text)]),
);

/** Keeps a value through a reload, but not a restart. Undefined discards it. */
export function keep(key: string, value: unknown): void {
  try {
    if (value === undefined) sessionStorage.removeItem(key);
    else sessionStorage.setItem(key, JSON.stringify(value));
  } catch {
    // Past the storage quota the value still lives in memory.
  }
}
