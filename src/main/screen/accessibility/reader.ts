import type { Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay, type XConnection } from '../x11/connection.ts';
import { type Accessible, Reading } from './accessible.ts';
import { type Application, applicationsOf, type Frame, frameOf } from './applications.ts';
import { type Bus, connectBus, socketOf, withDeadline } from './bus.ts';
import { describeControl } from './describe.ts';
import { findFocus } from './focus.ts';
import { hitTest, menuEntries, misplacedPane } from './hit.ts';
import { contains, keep, showingChildren } from './tree.ts';
import type { WindowFacts } from './windows.ts';

/** A browser builds its tree when it is first asked, and its first answers are incomplete. */
const WARM_UP_MS = [30, 60, 120, 200];

const scaled = ({ x, y, width, height }: Rect, by: number): Rect => ({
  x: x * by,
  y: y * by,
  width: width * by,
  height: height * by,
});

type Locate = (
  application: Application,
  signal: AbortSignal,
) => Promise<(Frame & { shift?: Point }) | undefined>;

/** The entries of the menu in a popup, whether or not the popup has a tree of its own. */
async function openMenu(
  application: Application,
  popup: WindowFacts,
): Promise<{ entries: Accessible[]; scale: number }> {
  const own = await frameOf(application, popup);
  const frames = own ? [own.node] : await showingChildren(application.root);
  const scale = own?.scale ?? (popup.owner && (await frameOf(application, popup.owner))?.scale) ?? 1;
  return { entries: popup.bounds ? await menuEntries(frames, scaled(popup.bounds, 1 / scale)) : [], scale };
}

/** Holds the connections to a display and its accessibility bus, and makes them again when they are lost. */
export class Reader {
  readonly #address: DisplayAddress;
  readonly #busAddress: string | undefined;
  readonly #pids = new Map<string, number>();
  readonly #warm = new Set<string>();
  readonly #lastFocus = new Map<string, string>();
  #x: Promise<XConnection> | undefined;
  #bus: { socket: string; bus: Bus } | undefined;
  #closed = false;

  constructor(address: DisplayAddress, busAddress?: string) {
    this.#address = address;
    this.#busAddress = busAddress;
  }

  display(): Promise<XConnection> {
    if (this.#closed) return Promise.reject(new Error('the reader is closed'));
    if (this.#x) return this.#x;
    const forget = (): void => {
      this.#x = undefined;
    };
    this.#x = connectDisplay(this.#address);
    this.#x.then((x) => x.gone.addEventListener('abort', forget), forget);
    return this.#x;
  }

  /** The session bus is never asked, since it may belong to another display. */
  async bus(): Promise<Bus | undefined> {
    const x = await this.display();
    const socket = socketOf(this.#busAddress ?? (await x.textProperty(x.root, 'AT_SPI_BUS')) ?? '');
    if (socket === undefined || this.#closed) return undefined;
    if (this.#bus?.socket !== socket || this.#bus.bus.closed.aborted) {
      this.#bus?.bus.close();
      this.#pids.clear();
      this.#warm.clear();
      this.#bus = { socket, bus: connectBus(socket) };
    }
    return this.#bus.bus;
  }

  /** Gives the first result for a program of the window's process. Rejects when the program does not answer. */
  async ask<T>(
    { pid }: WindowFacts,
    signal: AbortSignal,
    job: (application: Application, signal: AbortSignal) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const bus = await this.bus();
    if (!bus || pid === undefined) return undefined;
    return withDeadline(bus, signal, async (call, deadline) => {
      for (const application of await applicationsOf(new Reading(call), pid, this.#pids)) {
        const result = await job(application, deadline);
        if (result !== undefined) return result;
      }
      return undefined;
    });
  }

  async #read(window: WindowFacts, signal: AbortSignal, locate: Locate): Promise<Target | undefined> {
    for (let attempt = 0; ; attempt++) {
      let cold: string | undefined;
      const target = await this.ask(window, signal, async (application, deadline) => {
        if (application.engine && !this.#warm.has(application.owner)) {
          cold = application.owner;
          await wake(application);
        }
        const found = await locate(application, deadline);
        const described = found && (await describeControl(found.node, window));
        if (!described?.bounds || !found) return described;
        const { bounds } = described;
        const { scale, shift = { x: 0, y: 0 } } = found;
        return {
          ...described,
          bounds: scaled({ ...bounds, x: bounds.x + shift.x, y: bounds.y + shift.y }, scale),
        };
      });
      if (cold === undefined) return target;
      const pause = WARM_UP_MS[attempt];
      if (pause === undefined || (target?.name && target.role !== 'frame')) {
        if (pause === undefined || target?.url) this.#warm.add(cold);
        return target;
      }
      await sleep(pause, signal);
    }
  }

  at(window: WindowFacts, point: Point, signal: AbortSignal): Promise<Target | undefined> {
    return this.#read(window, signal, async (application, deadline) => {
      const within = (scale: number): Point => ({ x: point.x / scale, y: point.y / scale });
      const frame = await frameOf(application, window);
      if (frame) {
        const { x, y } = within(frame.scale);
        const misplaced = /office/i.test(window.program) ? await misplacedPane(frame.node) : undefined;
        const { pane, shift } =
          misplaced && contains(misplaced.area, { x, y })
            ? misplaced
            : { pane: frame.node, shift: { x: 0, y: 0 } };
        const node = await hitTest(application, pane, { x: x - shift.x, y: y - shift.y }, deadline);
        return { node, scale: frame.scale, shift };
      }
      if (!window.popup) return undefined;
      const { entries, scale } = await openMenu(application, window);
      const [node] = await keep(entries, async (entry) => contains(await entry.bounds(), within(scale)));
      return node && { node, scale };
    });
  }

  focused(
    window: WindowFacts,
    popup: WindowFacts | undefined,
    signal: AbortSignal,
  ): Promise<Target | undefined> {
    return this.#read(window, signal, async (application) => {
      if (popup) {
        // An open menu takes the keys, though the control behind it keeps the focus.
        const { entries, scale } = await openMenu(application, popup);
        const [chosen] = await keep(
          entries,
          async (entry) => (await entry.has('selected')) || entry.has('focused'),
        );
        const node = chosen ?? (await (await entries[0]?.parent())?.selectedChild());
        if (node) return { node, scale };
        // A browser's popup may be a list of choices, which leaves the keys to its field.
        if (!application.engine) return undefined;
      }
      const frame = await frameOf(application, window);
      const node = frame && (await findFocus(application, frame.node, this.#lastFocus));
      return node && { node, scale: frame.scale };
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#bus?.bus.close();
    (await this.#x?.catch(() => undefined))?.close();
  }
}

/** Chromium takes these two questions as a sign that someone wants its pages described. */
async function wake({ root }: Application): Promise<void> {
  const frames = await root.children();
  await Promise.all(frames.flatMap((frame) => [frame.attributes(), frame.related('labelledBy')]));
}
