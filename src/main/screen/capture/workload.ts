import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../../util/attempt.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus } from '../x11/focus.ts';
import { clientPid } from '../x11/top-windows.ts';

/** In shares of one core. A browser that has nothing to do still uses a few hundredths. */
const SHARE = { idle: 0.12, busy: 0.3 };
/** A program that is between two frames looks idle for less than this. */
export const SPAN_MS = 18;
const LIST_AGAIN_MS = 200;

export type Load = 'idle' | 'busy' | 'unclear';

const read = (path: string): string => attempt(() => readFileSync(`/proc/${path}`, 'utf8')) ?? '';

/** A program may be waiting for another, such as a server. The one thread that runs is this one. */
export const isMachineIdle = (): boolean => / 1\//.test(read('loadavg'));

/** Tells whether the program that got the input is still at work, from the processor time of its threads. */
export class Workload {
  readonly #x: XConnection;
  readonly #desktop: number | undefined;
  #parents = new Map<number, number>();
  #root: number | undefined;
  #threads: string[] = [];
  #listedAt = 0;
  #last: { time: number; used: Map<string, number>; load: Load } | undefined;

  /** With `desktop`, all that descends from that process counts. Without, the program that has the focus does. */
  constructor(x: XConnection, desktop?: number) {
    this.#x = x;
    this.#desktop = desktop;
  }

  /** Call it after input. */
  async follow(): Promise<void> {
    this.#root = this.#desktop ?? (await this.#focused());
    this.#list();
    this.restart();
  }

  restart(): void {
    this.#last = undefined;
  }

  /** Over the latest span. The first call after a restart only begins one. */
  measure(): Load {
    const [last, time] = [this.#last, performance.now()];
    if (last && time - last.time < SPAN_MS) return last.load;
    if (time - this.#listedAt > LIST_AGAIN_MS) this.#list();
    const used = new Map<string, number>();
    let spentMs = 0;
    for (const thread of this.#threads) {
      const ms = Number.parseInt(read(`${thread}/schedstat`), 10) / 1e6;
      // A kernel may keep no such figures.
      if (!(ms > 0)) continue;
      used.set(thread, ms);
      spentMs += ms - (last?.used.get(thread) ?? 0);
    }
    const share = last && used.size > 0 ? spentMs / (time - last.time) : Number.NaN;
    const load = share < SHARE.idle ? 'idle' : share > SHARE.busy ? 'busy' : 'unclear';
    this.#last = { time, used, load };
    return load;
  }

  /** Undefined for a program whose number may mean another process here, as over ssh or in a container. */
  async #focused(): Promise<number | undefined> {
    const x = this.#x;
    const focus = await findFocus(x);
    if (!focus) return undefined;
    const [own, seen, [claimed]] = await Promise.all([
      clientPid(x, x.setup.resource_base),
      clientPid(x, focus.window),
      x.numberProperty(focus.window, '_NET_WM_PID'),
    ]);
    return own === process.pid && seen === claimed ? seen : undefined;
  }

  #list(): void {
    this.#listedAt = performance.now();
    this.#threads = [];
    if (this.#root === undefined) return;
    const pids = (attempt(() => readdirSync('/proc')) ?? []).map(Number).filter(Boolean);
    this.#parents = new Map(pids.map((pid) => [pid, this.#parents.get(pid) ?? parentOf(pid)]));
    const children = Map.groupBy(pids, (pid) => this.#parents.get(pid));
    const family = new Set([this.#root]);
    for (const pid of family) for (const child of children.get(pid) ?? []) family.add(child);
    for (const pid of family) {
      for (const thread of attempt(() => readdirSync(`/proc/${pid}/task`)) ?? [])
        this.#threads.push(`${pid}/task/${thread}`);
    }
  }
}

/** A private desktop's X server is nobody's child here, since its work is mostly our own reading of the screen. */
function parentOf(pid: number): number {
  const [, name, parent] = /\((.*)\) \S (\d+)/s.exec(read(`${pid}/stat`)) ?? [];
  return name === 'Xvfb' ? 0 : Number(parent ?? 0);
}
