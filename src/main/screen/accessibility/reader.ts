import type { Target } from '../../../shared/actions/effects.ts';
import type { Point } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay, type XConnection } from '../x11/connection.ts';
import { type Accessible, Reading } from './accessible.ts';
import { type Application, applicationsOf } from './applications.ts';
import { type Bus, connectBus, socketOf, withDeadline } from './bus.ts';
import { describeControl } from './describe.ts';
import { findFocus } from './focus.ts';
import { type Frame, frameOf, misplacedPane, nestedFrame, ownPoint, screenBounds } from './frames.ts';
import { hitTest, menuEntries } from './hit.ts';
import { contains, keep, lineage, showingChildren } from './tree.ts';
import type { WindowFacts } from './windows.ts';

/** A browser builds its tree when it is first asked, and its first answers are incomplete. */
export const WARM_UP_MS = [30, 60, 120, 200];
const MOST_CHOICES = 300;

type Locate = (
  application: Application,
  signal: AbortSignal,
) => Promise<{ node?: Accessible; frame: Frame } | undefined>;

/** The entries of the menu in a popup, whether or not the popup has a tree of its own. */
export async function openMenu(
  application: Application,
  popup: WindowFacts,
): Promise<{ entries: Accessible[]; frame: Frame }> {
  const { root, engine } = application;
  const own = await frameOf(application, popup);
  const frame = own ??
    (popup.owner && (await frameOf(application, popup.owner))) ?? {
      node: root,
      scale: 1,
      origin: { x: 0, y: 0 },
      engine,
    };
  if (!popup.bounds) return { entries: [], frame };
  const { width, height } = popup.bounds;
  const area = { ...ownPoint(frame, popup.bounds), width: width / frame.scale, height: height / frame.scale };
  return { entries: await menuEntries(own ? [own.node] : await showingChildren(root), area), frame };
}

/** The popup of a page's drop-down list is empty in Chromium's tree. Its choices stay in the page, and have the focus. */
export async function openChoices(application: Application, { owner }: WindowFacts): Promise<Accessible[]> {
  const frame = owner && application.engine && (await frameOf(application, owner));
  const focus = frame && (await findFocus(application, frame, new Map()));
  const list = focus && (await lineage(focus)).find(({ role }) => role === 'combo box');
  return list ? list.node.search({ state: 'showing', roles: ['menu item'] }, MOST_CHOICES) : [];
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
    patience?: number,
  ): Promise<T | undefined> {
    const bus = await this.bus();
    if (!bus || pid === undefined) return undefined;
    return withDeadline(
      bus,
      signal,
      async (call, deadline) => {
        for (const application of await applicationsOf(new Reading(call), pid, this.#pids)) {
          const result = await job(application, deadline);
          if (result !== undefined) return result;
        }
        return undefined;
      },
      patience,
    );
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
        return found?.node && describeControl(found.node, found.frame, window);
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
      const whole = (await frameOf(application, window)) ?? (await nestedFrame(application, window));
      if (whole) {
        const pane = await misplacedPane(whole, window);
        const frame = pane && contains(await screenBounds(pane, pane.node), point) ? pane : whole;
        const node = await hitTest(frame, point, deadline);
        if (node) return { node, frame };
      }
      if (!window.popup) return undefined;
      const { entries, frame } = await openMenu(application, window);
      const choices = entries.length > 0 ? entries : await openChoices(application, window);
      const [node] = await keep(choices, async (entry) => contains(await screenBounds(frame, entry), point));
      return { node, frame };
    });
  }

  focused(
    window: WindowFacts,
    popup: WindowFacts | undefined,
    signal: AbortSignal,
  ): Promise<Target | undefined> {
    return this.#read(window, signal, async (application) => {
      const nested = popup && (await nestedFrame(application, popup));
      if (popup && !nested) {
        // An open menu takes the keys, though the control behind it keeps the focus.
        const { entries, frame } = await openMenu(application, popup);
        const [chosen] = await keep(
          entries,
          async (entry) => (await entry.has('selected')) || entry.has('focused'),
        );
        const node = chosen ?? (await (await entries[0]?.parent())?.selectedChild());
        if (node) return { node, frame };
        // A browser's popup may be a list of choices, which leaves the keys to its field.
        if (!application.engine) return undefined;
      }
      const frame = nested ?? (await frameOf(application, window));
      return frame && { node: await findFocus(application, frame, this.#lastFocus), frame };
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#bus?.bus.close();
    (await this.#x?.catch(() => undefined))?.close();
  }
}

/** Chromium takes these two questions as a sign that someone wants its pages described. */
export async function wake({ root }: Application): Promise<void> {
  const frames = await root.children();
  await Promise.all(frames.flatMap((frame) => [frame.attributes(), frame.related('labelledBy')]));
}
