import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { shellTool } from '../src/main/tools/shell/index.ts';
import type { RunContext } from '../src/main/tools/tool.ts';
import { sleep } from '../src/main/util/waiting.ts';
import { sleepers, uniqueSeconds } from '../test/support/programs.ts';
import { openTool } from '../test/support/tools.ts';
import { median, type Row, timed } from './support.ts';

async function medianOver(rounds: number, measure: () => Promise<number>): Promise<number> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) times.push(await measure());
  return median(times);
}

const ms = (time: number) => `${time.toFixed(1)} ms`;

export async function run(): Promise<Row[]> {
  const harness = await openTool(shellTool);
  const same = (text: string) => text;

  /** The tool alone: recording the step is measured with the store. */
  async function bash(command: string, signal = new AbortController().signal) {
    const context: RunContext = {
      signal,
      output: () => {},
      reveal: same,
      redact: same,
      keep: async () => '',
    };
    const action = harness.parse('bash', { command });
    await action.describe(signal);
    return action.run(context);
  }

  async function stopTime(): Promise<number> {
    const seconds = uniqueSeconds();
    const stop = new AbortController();
    const running = bash(`setsid sleep ${seconds} & sleep ${seconds}`, stop.signal).catch(() => {});
    while (sleepers(seconds) < 2) await sleep(5);
    return timed(async () => {
      stop.abort();
      await running;
      while (sleepers(seconds) > 0) await sleep(1);
    });
  }

  try {
    const call = await medianOver(51, () => timed(() => bash('true')));
    const fresh = await medianOver(21, () =>
      timed(() => promisify(execFile)('bash', ['--norc', '-c', 'true'])),
    );
    const stop = await medianOver(7, stopTime);
    const against = `${ms(fresh)} to start a new bash`;
    return [
      { measure: 'A trivial bash call', ours: ms(call), against, target: 'under 20 ms', met: call < 20 },
      {
        measure: 'Stop, until a command and its detached child are gone',
        ours: ms(stop),
        against,
        target: 'under 200 ms',
        met: stop < 200,
      },
    ];
  } finally {
    await harness.close();
  }
}
