/** One line of the results. */
export interface Row {
  measure: string;
  ours: string;
  against: string;
  target: string;
  met: boolean;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

export async function timed(job: () => Promise<unknown>) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export const ms = (time: number) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;
