import { isDeepStrictEqual } from 'node:util';
import type { Rect } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import { intersection } from '../util/rects.ts';
import type { XConnection } from './x11/connection.ts';
import { type Layout, readLayout } from './x11/monitors.ts';

/** Changes of the screen, of a CRTC and of an output. */
const RANDR_EVENTS = 0b111;

function chooseArea({ size, monitors }: Layout, name: string | undefined, display: string): Rect {
  const monitor =
    name === undefined
      ? (monitors.find(({ primary }) => primary) ?? monitors[0])
      : monitors.find((monitor) => monitor.name === name);
  const area = monitor && intersection(monitor, { x: 0, y: 0, ...size });
  if (area) return area;
  throw new Failure(
    `Display ${display} shows no monitor named “${name ?? monitor?.name}”.`,
    `Its monitors are: ${monitors.map(({ name }) => name).join(', ')}.`,
  );
}

/** Keeps to one monitor, and notices when the monitors are rearranged. */
export class LayoutWatch {
  area: Rect;
  readonly #x: XConnection;
  readonly #listeners = new Set<() => void>();
  readonly #name: string | undefined;
  #accepted: Layout;
  #changed = false;

  /** The connection must be listening to the root's structure. */
  static async open(x: XConnection, monitor: string | undefined): Promise<LayoutWatch> {
    (await x.extension('randr'))?.SelectInput(x.root, RANDR_EVENTS);
    return new LayoutWatch(x, await readLayout(x), monitor);
  }

  private constructor(x: XConnection, layout: Layout, monitor: string | undefined) {
    this.#x = x;
    this.#name = monitor;
    this.#accepted = layout;
    this.area = chooseArea(layout, monitor, x.address.display);
    x.onEvent(({ name, wid1 }) => {
      const rootChanged = name === 'ConfigureNotify' && wid1 === x.root;
      // A lost connection is reported through its own signal.
      if (name === 'RRScreenChangeNotify' || rootChanged) this.#compare().catch(() => {});
    });
  }

  /** True when part of the display lies outside the area. */
  get partial(): boolean {
    return !isDeepStrictEqual(this.area, { x: 0, y: 0, ...this.#accepted.size });
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  /** Asks the server rather than trusting events, one of which may still be on its way. */
  async assertUnchanged(): Promise<void> {
    await this.#compare();
    if (!this.#changed) return;
    throw new Failure(
      'The layout of the monitors has changed, so nothing was done.',
      'Once the task is resumed, take a new screenshot.',
    );
  }

  async accept(): Promise<void> {
    const layout = await readLayout(this.#x);
    this.area = chooseArea(layout, this.#name, this.#x.address.display);
    this.#accepted = layout;
    this.#changed = false;
  }

  async #compare(): Promise<void> {
    const layout = await readLayout(this.#x);
    if (this.#changed || isDeepStrictEqual(layout, this.#accepted)) return;
    this.#changed = true;
    for (const listener of this.#listeners) listener();
  }
}
