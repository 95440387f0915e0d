import { readFileSync } from 'node:fs';
import { say } from '../test/support/api/index.ts';
import { demandClean, openClicking } from './clicking.ts';
import { median, ms, type Row } from './support.ts';

/** A turn is two steps. Each window is about one cycle of compaction, centred on step 100 or step 5,000. */
const WINDOWS = [50, 2500].map((turn) => [turn - 18, turn + 18] as const);

export async function run(): Promise<Row[]> {
  const { api, click, start, gaps, stop } = await openClicking('1280x800');
  try {
    const memory: number[] = [];
    api.always(({ picture }) => {
      const status = readFileSync(`/proc/${command.child.pid}/status`, 'utf8');
      memory.push(Number(/VmRSS:\s+(\d+)/.exec(status)![1]) / 1024);
      return memory.length > WINDOWS[1]![1] ? say('Done') : click(memory.length, picture!);
    });
    const command = start();
    demandClean(await command.finished);
    const times = gaps().filter((_, index) => api.requests[index]!.kind === 'turn');
    const row = (measure: string, values: number[], unit: (value: number) => string): Row => {
      const [early, late] = WINDOWS.map(([from, to]) => median(values.slice(from, to))) as [number, number];
      return {
        measure,
        ours: `${unit(late)}, ${(late / early).toFixed(2)}x`,
        against: `${unit(early)} at step 100`,
        target: '≤ 1.2x',
        met: late / early <= 1.2,
      };
    };
    return [
      row('Step time at step 5,000', times, ms),
      row('Memory at step 5,000', memory, (mb) => `${mb.toFixed(0)} MB`),
    ];
  } finally {
    await stop();
  }
}
