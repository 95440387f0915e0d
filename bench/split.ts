/** Where the time of a step goes, from the notes that the command makes when DESKHAND_STAGES names a file. */
import { readFileSync } from 'node:fs';
import { STAGES, type Stage } from '../src/main/util/stages.ts';
import { median, ms, type Row } from './support.ts';

/** From the end of a reply to the arrival of the next request, by `performance.now()`. */
export type Span = [from: number, to: number];

export function splitOf(file: string, spans: Span[]): Row[] {
  const offset = performance.now() - Number(process.hrtime.bigint()) / 1e6;
  const ends = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => ({ time: Number.parseFloat(line) + offset, stage: line.split(' ')[1] as Stage }))
    .sort((a, b) => a.time - b.time);
  const steps = spans.map(([from, to]) => {
    const spent = new Map<Stage, number>();
    const within = ends.filter(({ time }) => time > from && time < to);
    for (const { time, stage } of [...within, { time: to, stage: 'request' as const }]) {
      spent.set(stage, (spent.get(stage) ?? 0) + time - from);
      from = time;
    }
    return spent;
  });
  return (Object.keys(STAGES) as Stage[]).map((stage) => ({
    measure: `↳ ${STAGES[stage]}`,
    ours: ms(median(steps.map((spent) => spent.get(stage) ?? 0))),
  }));
}
