/** A page can be busy, gone or between documents at any moment. Gives the fallback for a late or failed answer. */
export function orAfter<T, F>(promise: Promise<T>, ms: number, fallback: F): Promise<T | F> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, ms, fallback);
    promise.then(resolve, () => resolve(fallback)).finally(() => clearTimeout(timer));
  });
}
