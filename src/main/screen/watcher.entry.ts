import type { Point, Rect, Size } from '../../shared/geometry.ts';
import { serveThread } from '../util/threads.ts';
import type { CaptureMethod } from './capture/capture.ts';
import { Mirror } from './capture/mirror.ts';
import { type Sample, type Sent, Watcher } from './capture/watcher.ts';
import { Workload } from './capture/workload.ts';
import type { DisplayAddress } from './x11/address.ts';
import { connectDisplay, type XConnection } from './x11/connection.ts';

let connections: XConnection[] = [];
let current: Watcher | undefined;

function watcher(): Watcher {
  if (!current) throw new Error('no screen is being watched');
  return current;
}

const functions = {
  /** Calling it again moves to another area. The server frees what the old connections held. */
  async watch(address: DisplayAddress, area: Rect, method: CaptureMethod, desktop?: number): Promise<void> {
    for (const connection of connections) connection.close();
    const [events, reader] = await Promise.all([connectDisplay(address), connectDisplay(address)]);
    connections = [events, reader];
    current = new Watcher(await Mirror.open(events, reader, area, method), new Workload(events, desktop));
  },
  begin: () => watcher().begin(),
  rest: (ms: number) => watcher().rest(ms),
  review: (size: Size) => watcher().review(size),
  settle: (size: Size, sent: Sent) => watcher().settle(size, sent),
  finishRest: () => watcher().finishRest(),
  cancel: () => watcher().cancel(),
  picture: (size: Size) => watcher().picture(size),
  zoom: (region: Rect, size: Size) => watcher().zoom(region, size),
  hold: (restMs: number) => watcher().hold(restMs),
  movedSinceHold: () => watcher().movedSinceHold(),
  covered: (parts: Rect[], size: Size, region?: Rect) => watcher().covered(parts, size, region),
  sample: (region: Rect) => watcher().sample(region),
  hasChanged: (sample: Sample) => watcher().hasChanged(sample),
  reachesOwn: (point?: Point) => watcher().reachesOwn(point),
  /** Lets work that is under way finish, so that scrot leaves no file behind. */
  async stop(): Promise<void> {
    for (const connection of connections) connection.close();
    await current?.idle();
  },
};

export type WatcherThread = typeof functions;

serveThread(functions);
