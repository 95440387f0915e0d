import { isDeepStrictEqual } from 'node:util';
import type { Point, Rect, Size } from '../../../shared/geometry.ts';
import type { Picture } from '../../../shared/pictures.ts';
import { fillParts, grown, intersection, union } from '../../util/rects.ts';
import { ended } from '../../util/stages.ts';
import { sleep } from '../../util/waiting.ts';
import { coverParts } from './blanking.ts';
import { encode } from './encode.ts';
import { compare, crop, type Difference, type Frame, isCaret, TILE, tileCount } from './frame.ts';
import type { Mirror } from './mirror.ts';
import { looksDifferent } from './visible-difference.ts';
import { isMachineIdle, type Load, SPAN_MS, type Workload } from './workload.ts';

const POLL_MS = 6;
const TALLEST_FIELD = 150;
/**
 * How long the screen must rest. Two frames will do where nothing is left to make a third. One that changes in
 * instalments may have more to come, and gets longer. A program that is still at work gets longer again.
 */
const QUIET_MS = { idle: 35, once: 80, instalments: 150, busy: 600 };
const INSTALMENTS_MS = 70;
/** How long a program gets to begin reacting. */
const PATIENCE_MS = 600;
const LONGEST_MS = { action: 3000, look: 1000 };
/** Encoding starts this far into a rest, so that the picture is ready when the rest is over. */
const HEAD_START_MS = 5;
/** For this long a picture serves although a caret or a spinner has moved on. */
const FRESH_MS = 250;
/** How long a program gets to draw what Deskhand's window covered: before a picture, and before a difference counts. */
const REDRAW_MS = { look: 200, check: 2000 };
/** A change to this share of the screen counts, however faint it is and whatever was moving there. */
const LARGE_SHARE = 0.1;

export interface Settled {
  picture: Picture;
  /** In pixels of the whole display; null when nothing changed but carets and what was already moving. */
  changed: Rect | null;
  /** The wait ran out on a new window that was still blank, or on a bar that had opened none. */
  pending?: 'painting' | 'launch';
  /** Why the keys may not have arrived as meant: an input method stayed on, or the program gave no sign of them. */
  doubt?: 'composed' | 'unseen';
}

/** What is known of the input that was sent. */
export interface Sent {
  /** What was clicked: its lighting up is not yet the result of the click. */
  control?: Rect;
  /** Programs often answer text after a timer of their own, and look idle until then. */
  typed: boolean;
}

/** Part of the screen as it once was. */
export interface Sample {
  frame: Frame;
  /** Marks the pixels that were moving by themselves, or were blank. */
  moving: Uint8Array;
}

interface Shot {
  size: Size;
  version: number;
  time: number;
  picture: Promise<Picture>;
  done: boolean;
}

/** Decides when the screen has settled, and makes its pictures. It runs in a thread of its own. */
export class Watcher {
  readonly #mirror: Mirror;
  readonly #workload: Workload;
  /** A wait for the program's work ran out, and it has not been seen idle since. */
  #alwaysBusy = false;
  /** The change that the last action settled on. */
  #settledOn: number | undefined;
  #shot: Shot | undefined;
  #held: { frame: Frame; version: number } | undefined;
  /** What lay under the last picture's covers. */
  #lastCovered: Frame[] = [];
  #begunAt = 0;
  /** What the input changed before its last `rest`. */
  #earlier: Rect | undefined;
  #settledAt = Number.NEGATIVE_INFINITY;
  #wait = new AbortController();

  constructor(mirror: Mirror, workload: Workload) {
    this.#mirror = mirror;
    this.#workload = workload;
  }

  /** Notes the screen, and what is moving on it, just before input. */
  async begin(): Promise<void> {
    const mirror = this.#mirror;
    await mirror.refresh();
    mirror.mark();
    this.#begunAt = performance.now();
    mirror.ignored = mirror.motion.moving(this.#begunAt);
    this.#earlier = undefined;
  }

  /** Lets the screen rest in the middle of input. Only what changes after this is a reaction to the remainder. */
  async rest(ms: number): Promise<void> {
    const mirror = this.#mirror;
    const start = performance.now();
    for (let now = start; now - start < LONGEST_MS.look; now = performance.now()) {
      await mirror.refresh();
      if (now - Math.max(start, mirror.activity.time) >= ms) break;
      await sleep(POLL_MS);
    }
    this.#earlier = this.#withEarlier(this.#judge(undefined).changed) ?? undefined;
    mirror.mark();
  }

  /** The screen now, and what has changed since the last input began or this was last called. */
  async review(size: Size): Promise<Settled> {
    const picture = await this.picture(size);
    const changed = this.#withEarlier(this.#judge(undefined).changed);
    this.#mirror.mark();
    this.#earlier = undefined;
    return { picture, changed };
  }

  /** Waits for the reaction to the input since `begin`. */
  async settle(size: Size, { control, typed }: Sent): Promise<Settled> {
    const mirror = this.#mirror;
    this.#wait = new AbortController();
    const { signal } = this.#wait;
    const start = performance.now();
    let firstChange: number | undefined;
    let unpainted = false;
    let judged: { version: number; reacted: boolean; changed: Rect | null } | undefined;
    const judge = (): NonNullable<typeof judged> => {
      if (judged?.version !== mirror.activity.version)
        judged = { version: mirror.activity.version, ...this.#judge(control) };
      return judged;
    };

    await this.#workload.follow();
    let load: Load = 'unclear';
    for (let seen = mirror.activity; ; ) {
      const now = performance.now();
      await mirror.refresh();
      const hasChanged = mirror.activity !== seen;
      seen = mirror.activity;
      if (hasChanged) this.#workload.restart();
      const last = Math.max(start, mirror.activity.time);
      const rested = now - last;
      if (last > start) firstChange ??= last;
      const inInstalments = last - (firstChange ?? last) > INSTALMENTS_MS;
      const quiet = inInstalments ? QUIET_MS.instalments : QUIET_MS.once;
      let wait = POLL_MS;
      if (rested >= HEAD_START_MS) {
        const { reacted } = judge();
        // A picture of a mere highlight would hold up the picture of the result.
        const likelyFinal = reacted || now - start >= PATIENCE_MS - QUIET_MS.once;
        if (likelyFinal && this.#shot?.done !== false && !this.#shows(size)) void this.#picture(size);
        if (!reacted) firstChange = undefined;
        const usual = reacted ? quiet : Math.max(quiet, start + PATIENCE_MS - last);
        const least = reacted && !inInstalments && !typed && !mirror.rearranged ? QUIET_MS.idle : usual;
        const most = reacted ? QUIET_MS.busy : LONGEST_MS.action;
        load = rested >= least - SPAN_MS - POLL_MS ? this.#workload.measure() : 'unclear';
        if (load === 'idle') this.#alwaysBusy = false;
        const atWork = load === 'busy' && !this.#alwaysBusy && rested < most;
        if (rested >= usual ? !atWork : rested >= least && load === 'idle' && isMachineIdle()) {
          unpainted = await mirror.hasUnpaintedWindow();
          if (!unpainted) {
            mirror.motion.forgetSince(this.#begunAt, mirror.ignored);
            this.#settledOn = mirror.activity.version;
            break;
          }
        }
        if (rested < least) wait = Math.min(wait, last + least - performance.now());
      }
      if (now - start >= LONGEST_MS.action) break;
      // While the screen keeps changing, to read at every stroke would take the program's core.
      const waiting = sleep(Math.max(1, wait), signal);
      await (hasChanged ? waiting : Promise.race([waiting, mirror.nextDrawing()]));
    }
    this.#alwaysBusy ||= load === 'busy';
    ended('reaction', performance.now() - Math.max(start, mirror.activity.time));
    ended('rest');
    if (!judge().reacted) {
      await mirror.refresh({ whole: true });
      judged = undefined;
    }
    const [picture, { changed }] = [this.#picture(size, !judge().reacted), judge()];
    await picture;
    ended('encoding');
    this.#settledAt = performance.now();
    const settled = { picture: await picture, changed: this.#withEarlier(changed) };
    return unpainted && (await mirror.hasUnpaintedWindow()) ? { ...settled, pending: 'painting' } : settled;
  }

  /** A program describes its controls a moment after it draws them, so the next input gets the usual rest. */
  async finishRest(): Promise<void> {
    const mirror = this.#mirror;
    if (performance.now() - this.#settledAt >= QUIET_MS.once) return;
    while (
      performance.now() - mirror.activity.time < QUIET_MS.once &&
      performance.now() - this.#settledAt < QUIET_MS.instalments
    ) {
      await sleep(POLL_MS);
      await mirror.refresh();
    }
  }

  cancel(): void {
    this.#wait.abort();
  }

  /** Resolves once no read or encoding is under way. */
  async idle(): Promise<void> {
    await Promise.allSettled([this.#mirror.refresh(), this.#shot?.picture]);
  }

  /** The screen now, or once it has finished a change that is under way. */
  async picture(size: Size): Promise<Picture> {
    const mirror = this.#mirror;
    const start = performance.now();
    await mirror.refresh({ whole: start - this.#settledAt > FRESH_MS });
    mirror.ignored = mirror.motion.moving(start);
    const restless = (now: number): boolean =>
      (now - mirror.activity.time < QUIET_MS.once && mirror.activity.version !== this.#settledOn) ||
      now - mirror.blanking.uncoveredAt < REDRAW_MS.look;
    for (let now = start; restless(now) && now - start < LONGEST_MS.look; ) {
      await sleep(POLL_MS);
      now = performance.now();
      await mirror.refresh();
    }
    return this.#picture(size, start - this.#settledAt > FRESH_MS);
  }

  async zoom(region: Rect, size: Size): Promise<Picture> {
    await this.#mirror.refresh();
    return encode(crop(this.#mirror.frame, region), size);
  }

  /** Waits until the screen has rested, if it does so soon, and keeps it for `covered`. */
  async hold(restMs: number): Promise<void> {
    const mirror = this.#mirror;
    const start = performance.now();
    await mirror.refresh();
    while (performance.now() - mirror.activity.time < restMs && performance.now() - start < 2 * restMs) {
      await sleep(POLL_MS);
      await mirror.refresh();
    }
    this.#held = { frame: crop(mirror.frame, mirror.frame.area), version: mirror.activity.version };
  }

  async movedSinceHold(): Promise<boolean> {
    await this.#mirror.refresh();
    return this.#held?.version !== this.#mirror.activity.version;
  }

  /** The screen that was held, or a region of it, with some parts blank. */
  covered(parts: Rect[], size: Size, region?: Rect): Promise<Picture> {
    const frame = this.#held?.frame;
    if (!frame) throw new Error('no screen is held');
    this.#held = undefined;
    // A browser can describe its next page while it still draws the last.
    const lingering = this.#lastCovered.filter((before) =>
      isDeepStrictEqual(before, crop(frame, before.area)),
    );
    this.#lastCovered = parts
      .flatMap((part) => intersection(part, frame.area) ?? [])
      // A window that went whole, as its program was busy, must come back.
      .filter(({ height }) => height <= TALLEST_FIELD)
      .map(({ x, y, width, height }) =>
        crop(frame, {
          x: Math.floor(x),
          y: Math.floor(y),
          width: Math.floor(width),
          height: Math.floor(height),
        }),
      );
    coverParts(frame, [...parts, ...lingering.map(({ area }) => area)]);
    return encode(region ? crop(frame, region) : frame, size);
  }

  async sample(region: Rect): Promise<Sample> {
    const { frame, motion } = this.#mirror;
    await this.#mirror.refresh();
    const tiles = motion.moving(performance.now());
    const { columns } = tileCount(frame.area);
    const moving = new Uint8Array(region.width * region.height).map((_, index) => {
      const x = region.x - frame.area.x + (index % region.width);
      const y = region.y - frame.area.y + Math.floor(index / region.width);
      return tiles[Math.floor(y / TILE) * columns + Math.floor(x / TILE)] ?? 0;
    });
    return { frame: crop(frame, region), moving: this.#withBlanks(moving, region) };
  }

  async hasChanged({ frame, moving }: Sample): Promise<boolean> {
    const mirror = this.#mirror;
    const start = performance.now();
    for (let whole = true; ; whole = false) {
      await mirror.refresh({ whole });
      const skip = this.#withBlanks(moving.slice(), frame.area);
      if (!looksDifferent(frame, crop(mirror.frame, frame.area), skip)) return false;
      if (performance.now() - Math.min(start, mirror.blanking.uncoveredAt) >= REDRAW_MS.check) return true;
      await sleep(POLL_MS);
    }
  }

  reachesOwn(point: Point | undefined): Promise<boolean> {
    return this.#mirror.reachesOwn(point);
  }

  #withEarlier(changed: Rect | null): Rect | null {
    return changed ? union(this.#earlier, changed) : (this.#earlier ?? null);
  }

  /** Their rim is marked too, since it makes an edge. */
  #withBlanks(marks: Uint8Array, region: Rect): Uint8Array {
    const blanks = this.#mirror.blanking.own.parts.map((part) => grown(part, 1));
    fillParts(marks, region, blanks, 1);
    return marks;
  }

  #judge(control: Rect | undefined): { reacted: boolean; changed: Rect | null } {
    const { baseline, frame, drift, ignored } = this.#mirror;
    if (!drift) return { reacted: false, changed: null };
    const difference = compare(baseline, frame, drift, ignored);
    const large = frame.pixels.length * LARGE_SHARE;
    if (!difference.box || isCaret(difference.box)) {
      return { reacted: false, changed: difference.ignoredCount > large ? drift : null };
    }
    return {
      reacted: !control || difference.count > large || this.#isResult(difference, control),
      changed: difference.box,
    };
  }

  /** Whether a click has done more than highlight things. */
  #isResult({ strong }: Difference, control: Rect): boolean {
    if (!strong || isCaret(strong)) return false;
    const near = grown(control, TILE);
    const reach = union(near, strong);
    if (reach.width > near.width || reach.height > near.height) return true;
    const { baseline, frame } = this.#mirror;
    const inside = intersection(control, frame.area);
    return !inside || looksDifferent(crop(baseline, inside), crop(frame, inside));
  }

  /** Whether the last picture has everything but the latest moves of carets and of what was already moving. */
  #shows({ width, height }: Size): boolean {
    const shot = this.#shot;
    return (
      shot?.size.width === width &&
      shot.size.height === height &&
      shot.version >= this.#mirror.activity.version
    );
  }

  #picture(size: Size, exact = false): Promise<Picture> {
    const { frame, version } = this.#mirror;
    const time = performance.now();
    const last = this.#shot;
    const current = last?.version === version || (!exact && last && time - last.time < 2 * FRESH_MS);
    if (last && current && this.#shows(size)) return last.picture;
    const shot: Shot = { size, version, time, picture: encode(frame, size), done: false };
    shot.picture.then(
      () => {
        shot.done = true;
      },
      () => {
        this.#shot = undefined;
      },
    );
    this.#shot = shot;
    return shot.picture;
  }
}
