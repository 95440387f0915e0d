/** One line of the results. One that only informs has no target. */
export interface Row {
  measure: string;
  ours: string;
  against?: string;
  target?: string;
  met?: boolean;
}

/** How many times to measure. BENCH_QUICK asks for the smaller sample. */
export const sample = (full: number, quick: number) => (process.env.BENCH_QUICK ? quick : full);

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]!;

export async function timed(job: () => Promise<unknown>) {
  const start = performance.now();
  await job();
  return performance.now() - start;
}

export const ms = (time: number) => `${time.toFixed(time < 10 ? 1 : 0)} ms`;
