/** Gives undefined if the reading fails, as under /proc once a process has ended. */
export function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
