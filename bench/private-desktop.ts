import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { checkSandbox, createPrivateDesktops } from '../src/main/desktop/private/private-desktops.ts';
import type { PrivateDesktopSpec } from '../src/shared/tasks/desktops.ts';
import { descendants } from '../test/main/sandbox/processes.ts';
import { startDisplay } from '../test/support/display.ts';
import { tempFolder } from '../test/support/temp.ts';
import { median, type Row } from './support.ts';

const ROUNDS = 7;

async function timed<T>(times: number[], work: () => Promise<T>): Promise<T> {
  const start = performance.now();
  const result = await work();
  times.push(performance.now() - start);
  return result;
}

function kilobytes(pid: number): number {
  try {
    return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0);
  } catch {
    // It was part of starting, and has ended.
    return 0;
  }
}

/** The proportional set size of the processes that have been started since `earlier`, in MB. */
function megabytes(earlier: number[]): number {
  const sizes = descendants(process.pid)
    .filter((pid) => !earlier.includes(pid))
    .map(kilobytes);
  return (sizes.reduce((sum, size) => sum + size, 0) * 1024) / 1e6;
}

export async function run(): Promise<Row[]> {
  // No program that could use the network is started.
  const mode = (await checkSandbox()) ? 'off' : 'on';
  const spec: PrivateDesktopSpec = { type: 'private', network: { mode }, sandbox: true };
  const desktops = createPrivateDesktops({ dataFolder: tempFolder() });
  const task = { session: 'bench', workFolder: tempFolder() };
  const earlier = descendants(process.pid);
  const ours = { start: [] as number[], memory: [] as number[], spawn: [] as number[] };
  const plain = structuredClone(ours);
  for (let round = 0; round < ROUNDS; round++) {
    const host = await timed(ours.start, () => desktops.acquire(spec, task, AbortSignal.timeout(60_000)));
    ours.memory.push(megabytes(earlier));
    for (let command = 0; command < 5; command++) {
      await timed(ours.spawn, async () => (await host.programs!.spawn(['true'])).exited);
      await timed(plain.spawn, () => once(spawn('true'), 'exit'));
    }
    await host.release();
    await desktops.closeAll();

    const display = await timed(plain.start, () => startDisplay({ bus: true }));
    plain.memory.push(megabytes(earlier));
    await display.stop();
  }
  const row = (measure: string, key: keyof typeof ours, unit: string, other: string, limit: number) => {
    const [own, theirs] = [median(ours[key]), median(plain[key])];
    return {
      measure,
      ours: `${own.toFixed(0)} ${unit}`,
      against: `${theirs.toFixed(0)} ${unit} ${other} (${(own / theirs).toFixed(1)}×)`,
      target: `under ${limit} ${unit}`,
      met: own < limit,
    };
  };
  const bare = 'for Xvfb, openbox and D-Bus with no sandbox';
  return [
    row(`Private desktop ready (network ${mode})`, 'start', 'ms', bare, 1000),
    row('Private desktop’s memory (PSS), no program open', 'memory', 'MB', bare, 100),
    row('Running a trivial program in it', 'spawn', 'ms', 'directly', 20),
  ];
}
