import { isDeepStrictEqual } from 'node:util';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { grown, intersection, union } from '../../util/rects.ts';
import { inTurn } from '../../util/waiting.ts';
import type { XConnection } from '../x11/connection.ts';
import { windowBounds } from '../x11/focus.ts';
import type { OwnWindows } from '../x11/own-windows.ts';
import type { Damage } from '../x11/protocol.ts';
import { Blanking } from './blanking.ts';
import { type Capture, type CaptureMethod, openCapture } from './capture.ts';
import { applyCapture, blankFrame, copyRect, type Frame, isCaret, isUniform } from './frame.ts';
import { Motion } from './motion.ts';

/** Between actions it looks this often at most, with a bounded share of a core, and not for ever. */
const IDLE = { everyMs: 80, restFactor: 6, forMs: 120_000 };
const UNMAP_NOTIFY = 18;
const MAP_NOTIFY = 19;
/** What a window manager may have drawn round a window, and the least that a window has inside that. */
const WINDOW = { border: 8, title: 24, inside: 64 };

/** A copy of the screen, kept up to date by reading only what the server reports as drawn on. Deskhand's own windows are blank in it. */
export class Mirror {
  readonly frame: Frame;
  /** The frame as it was at `mark`. It differs only within `drift`. */
  readonly baseline: Frame;
  drift: Rect | undefined;
  readonly motion: Motion;
  readonly blanking: Blanking;
  /** Tiles whose changes do not count as activity. */
  ignored: Uint8Array;
  /** Goes up with every change. */
  version = 0;
  /** The last change that was neither a caret nor in ignored tiles. */
  activity = { version: 0, time: Number.NEGATIVE_INFINITY };
  /** Whether a window has come or gone since `mark`. */
  rearranged = false;
  readonly #x: XConnection;
  readonly #capture: Capture;
  readonly #damage: Damage | undefined;
  readonly #damageId: number;
  readonly #inTurn = inTurn();
  #drawn: Rect | undefined;
  /** Where Deskhand's own windows have come, gone or moved since the last read. */
  #ownMoves: Rect[] = [];
  /** The windows that have come onto the screen since `mark`. */
  readonly #opened = new Set<number>();
  #onDrawn: (() => void) | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  #wantedAt = 0;
  #readMs = 0;
  /** The arrangement of Deskhand's windows that the frame is blank for. */
  #painted: OwnWindows | undefined;

  /**
   * Pixels come over a connection of their own. Reading can make the server draw a translucent window, and it
   * then puts the damage event in the middle of the picture's bytes, which garbles a shared connection.
   */
  static async open(x: XConnection, reader: XConnection, area: Rect, method: CaptureMethod): Promise<Mirror> {
    const [damage, blanking] = await Promise.all([x.extension('damage'), Blanking.open(x)]);
    return new Mirror(x, area, openCapture(reader, method), damage, blanking);
  }

  private constructor(
    x: XConnection,
    area: Rect,
    capture: Capture,
    damage: Damage | undefined,
    blanking: Blanking,
  ) {
    this.blanking = blanking;
    this.#x = x;
    this.#capture = capture;
    this.#damage = damage;
    this.#damageId = x.client.AllocID();
    this.#drawn = area;
    this.frame = blankFrame(area);
    this.baseline = blankFrame(area);
    this.motion = new Motion(area);
    this.ignored = this.motion.moving(0);
    damage?.Create(this.#damageId, x.root, damage.ReportLevel.BoundingBox);
    x.onEvent(({ name, type, wid, area: box }) => {
      if (wid && type === MAP_NOTIFY) this.#opened.add(wid);
      if (wid && type === UNMAP_NOTIFY) this.#opened.delete(wid);
      this.rearranged ||= type === MAP_NOTIFY || type === UNMAP_NOTIFY;
      if (name !== 'DamageNotify' || !box) return;
      this.#drawn = union(this.#drawn, { x: box.x, y: box.y, width: box.w, height: box.h });
      this.#onDrawn?.();
      this.#lookSoon();
    });
  }

  /** `whole` also finds drawing that the server did not report, as with some accelerated programs. */
  refresh({ whole = false } = {}): Promise<void> {
    this.#wantedAt = performance.now();
    return this.#inTurn(() => this.#read(whole));
  }

  /** Resolves when something is next drawn. Only the latest caller hears of it. */
  nextDrawing(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrawn = resolve;
    });
  }

  /** Whether input at a point, or else at the keyboard focus, would reach one of Deskhand's own windows. */
  async reachesOwn(point: Point | undefined): Promise<boolean> {
    await this.#inTurn(() => this.#followOwn());
    return this.blanking.reaches(point);
  }

  mark(): void {
    if (this.drift) copyRect(this.frame, this.baseline, this.drift);
    this.drift = undefined;
    this.#opened.clear();
    this.rearranged = false;
  }

  /** Whether a window that has opened since `mark` is still all one colour. */
  async hasUnpaintedWindow(): Promise<boolean> {
    const windows = await Promise.all([...this.#opened].map((window) => windowBounds(this.#x, window)));
    return windows.some((bounds) => {
      if (!bounds) return false;
      const body = { ...bounds, y: bounds.y + WINDOW.title, height: bounds.height - WINDOW.title };
      const inside = intersection(grown(body, -WINDOW.border), this.frame.area);
      if (!inside || Math.min(inside.width, inside.height) < WINDOW.inside) return false;
      // A window that was enlarged before it drew has leftovers of its old frame at the right and the bottom.
      const [width, height] = [Math.round(inside.width * 0.75), Math.round(inside.height * 0.75)];
      return !this.blanking.covers(inside) && isUniform(this.frame, { ...inside, width, height });
    });
  }

  #lookSoon(): void {
    if (this.#idleTimer || performance.now() - this.#wantedAt > IDLE.forMs) return;
    const look = (): void => {
      this.#idleTimer = undefined;
      // A lasting fault comes up again when a picture is asked for.
      this.#inTurn(() => this.#read(false)).catch(() => {});
    };
    this.#idleTimer = setTimeout(look, Math.max(IDLE.everyMs, this.#readMs * IDLE.restFactor));
  }

  /** Gives where Deskhand's windows showed until now, if that has changed. */
  async #followOwn(): Promise<Rect[] | undefined> {
    await this.#x.sync();
    const before = await this.blanking.update();
    if (!before) return undefined;
    const { own } = this.blanking;
    for (const part of [...before.parts, ...own.parts]) this.#drawn = union(this.#drawn, part);
    const onlyIn = (one: OwnWindows, other: OwnWindows): Rect[] =>
      one.windows
        .filter((window) => !other.windows.some((each) => isDeepStrictEqual(each, window)))
        .map(({ bounds }) => bounds);
    this.#ownMoves.push(...onlyIn(before, own), ...onlyIn(own, before));
    return before.parts;
  }

  async #read(whole: boolean): Promise<void> {
    await this.#followOwn();
    const { area } = this.frame;
    const drawn = whole || !this.#damage ? area : this.#drawn;
    if (!drawn) return;
    this.#drawn = undefined;
    this.#damage?.Subtract(this.#damageId, 0, 0);
    const rect = intersection(drawn, area);
    if (!rect) return;
    const ownMoves = this.#ownMoves.splice(0);
    const { own } = this.blanking;
    if (own === this.#painted && this.blanking.covers(rect)) return;
    const time = performance.now();
    await this.#x.sync();
    const captured = await this.#capture(rect).catch((error) => {
      this.#drawn = area;
      throw error;
    });
    this.blanking.paint(captured, rect, await this.#followOwn());
    this.#painted = own;
    const { all, watched, tiles } = applyCapture(this.frame, rect, captured, this.ignored);
    for (const moved of ownMoves.flatMap((bounds) => intersection(bounds, area) ?? []))
      copyRect(this.frame, this.baseline, moved);
    this.#readMs = performance.now() - time;
    if (!all) return;
    this.drift = union(this.drift, all);
    if (++this.version === 1) return;
    if (!isCaret(all)) this.motion.record(tiles, time);
    if (watched && !isCaret(watched)) this.activity = { version: this.version, time };
  }
}
