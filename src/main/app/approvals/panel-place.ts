import type { BrowserWindow } from 'electron';
import type { Rect } from '../../../shared/geometry.ts';
import { connectDisplay, type XConnection } from '../../screen/x11/connection.ts';
import { anyKeyDown, findFocus, ping, windowBounds } from '../../screen/x11/focus.ts';
import { ownShare, readOwnWindows } from '../../screen/x11/own-windows.ts';
import { EVENT_MASK } from '../../screen/x11/protocol.ts';
import {
  giveFocus,
  holdsWithin,
  isOnScreen,
  restack,
  stackedWindows,
  unminimise,
} from '../../screen/x11/stacking.ts';
import { inTurn } from '../../util/waiting.ts';

const PATIENCE_MS = { keys: 5000, manager: 2000, program: 2000, raising: 500 };
const WHOLE = { x: 0, y: 0, width: 1, height: 1 };
/** Behind the other windows the panel may take up this share of the task's screen. Past that it is minimised. */
const MOST_IN_THE_WAY = 1 / 3;

/** Where the panel is among the windows of its display, and how to move it without taking the focus. */
export class PanelPlace {
  readonly #window: BrowserWindow;
  readonly #id: number;
  readonly #quitting: AbortSignal;
  readonly #inTurn = inTurn();
  #display: Promise<XConnection | undefined> | undefined;
  #minimisedForTask = false;

  constructor(window: BrowserWindow, quitting: AbortSignal) {
    this.#window = window;
    this.#id = window.getNativeWindowHandle().readUInt32LE(0);
    this.#quitting = quitting;
    window.on('restore', () => {
      this.#minimisedForTask = false;
    });
  }

  /** Undefined when the panel is no X window, as under Wayland. */
  display(): Promise<XConnection | undefined> {
    this.#display ??= this.#connect().catch(() => undefined);
    return this.#display;
  }

  /** How much of a part of the window, given in shares of its size, no other window covers. */
  async shareInSight(part: Rect): Promise<number> {
    const x = await this.display();
    if (!x) return 1;
    const [whole, own] = await Promise.all([windowBounds(x, this.#id), readOwnWindows(x)]);
    if (!whole) return 0;
    return ownShare(own, {
      x: whole.x + part.x * whole.width,
      y: whole.y + part.y * whole.height,
      width: part.width * whole.width,
      height: part.height * whole.height,
    });
  }

  /** The window that has the focus, unless it is Deskhand's. */
  async otherFocus(): Promise<number | undefined> {
    const x = await this.display();
    if (!x) return undefined;
    const [focus, { windows }] = await Promise.all([findFocus(x), readOwnWindows(x)]);
    return windows.some(({ id }) => id === focus?.window) ? undefined : focus?.window;
  }

  /**
   * Gets out of the way of a task that works in `area`. If the panel has the focus, that goes to `focus`, or
   * else to the top window.
   */
  stepAside(area: Rect, focus: number | undefined, signal: AbortSignal): Promise<void> {
    return this.#inTurn(async () => {
      const x = await this.display();
      if (!x) return;
      // The key that answered would repeat in the next window, and a modifier would change the action.
      await holdsWithin(PATIENCE_MS.keys, async () => !(await anyKeyDown(x)), signal);
      signal.throwIfAborted();
      const own = await readOwnWindows(x);
      const others = (await stackedWindows(x)).filter((other) => !own.windows.some(({ id }) => id === other));
      const next = others.find((other) => other === focus) ?? others.at(-1);
      const hadFocus = (await findFocus(x))?.window === this.#id;
      if (ownShare(own, area) > 0) await this.#lower(x, others, signal);
      if (hadFocus && next) await giveFocus(x, next);
      if ((hadFocus && !next) || ownShare(await readOwnWindows(x), area) > MOST_IN_THE_WAY) {
        await this.#minimise(x, signal);
      }
      // Minimising can leave the focus with nobody, if the window manager was just then giving it to the panel.
      const now = await findFocus(x);
      const dropped = this.#minimisedForTask && !(now && (await windowBounds(x, now.window)));
      if (!next || !(hadFocus || dropped)) return;
      if (dropped) await giveFocus(x, next);
      // A program names its focused control only once it has heard that it has the focus.
      if ((await findFocus(x))?.pings) await ping(x, next, PATIENCE_MS.program, signal);
    });
  }

  /** Comes into sight, and leaves the focus and any open menu alone. A panel that the person minimised stays so. */
  comeBack(): Promise<void> {
    return this.#inTurn(async () => {
      const x = await this.display();
      if (!x || this.#window.isDestroyed()) return;
      if (this.#minimisedForTask) await unminimise(x, this.#id, this.#quitting);
      this.#minimisedForTask = false;
      await restack(x, this.#id, 'top');
    });
  }

  /** For when the person has asked. A full-screen window gives way only if the panel takes the focus. */
  async reveal(): Promise<void> {
    await this.comeBack();
    if (this.#window.isDestroyed() || this.#window.isMinimized()) return;
    const shows = async (): Promise<boolean> => (await this.shareInSight(WHOLE)) > 0;
    if (!(await holdsWithin(PATIENCE_MS.raising, shows, this.#quitting))) this.#window.focus();
  }

  async #lower(x: XConnection, others: number[], signal: AbortSignal): Promise<void> {
    const isLowest = async (): Promise<boolean> => {
      const stack = await stackedWindows(x);
      return !stack.slice(0, Math.max(0, stack.indexOf(this.#id))).some((below) => others.includes(below));
    };
    await restack(x, this.#id, 'bottom');
    // A window that is kept on top does not go down.
    if (!(await holdsWithin(PATIENCE_MS.manager, isLowest, signal))) await this.#minimise(x, signal);
  }

  async #minimise(x: XConnection, signal: AbortSignal): Promise<void> {
    // Only a window manager can, and could bring it back.
    if (!(await x.property(this.#id, 'WM_STATE'))) return;
    this.#window.minimize();
    await holdsWithin(PATIENCE_MS.manager, async () => !(await isOnScreen(x, this.#id)), signal);
    this.#minimisedForTask = true;
  }

  async #connect(): Promise<XConnection | undefined> {
    const x = await connectDisplay({ display: process.env.DISPLAY ?? '' });
    const [pid] = await x.numberProperty(this.#id, '_NET_WM_PID');
    if (pid !== process.pid || this.#quitting.aborted) return void x.close();
    this.#quitting.addEventListener('abort', () => x.close());
    await x.request('ChangeWindowAttributes', x.root, { eventMask: EVENT_MASK.substructure });
    return x;
  }
}
