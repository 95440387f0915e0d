import type { Point, Rect } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import type { Anchor, Appearance } from '../../shared/routines/routines.ts';
import { anchorWords } from '../../shared/routines/step-words.ts';
import { varyingAt } from '../../shared/routines/texts.ts';
import type { Desktop } from '../desktop/desktop.ts';
import { crop } from '../screen/capture/frame.ts';
import type { Redactor } from '../secrets/redactor.ts';
import { contains, intersection } from '../util/rects.ts';
import { unlessAborted } from '../util/waiting.ts';
import type { Appearances } from './appearances.ts';
import type { Slots } from './slots.ts';
import { CONTAINER, differenceFrom } from './target-differences.ts';

/** Things are not as recorded, or not yet. Its message completes "Found …". */
export class NotAsRecorded extends Error {
  /** Nothing at all stands for the target. */
  readonly absent: boolean;

  constructor(found: string, absent = false) {
    super(found);
    this.absent = absent;
  }
}

/** Taller than this, a control is an area whose content keeps its place when it grows. */
const TALL = 120;

function pointIn(bounds: Rect, { size, offset }: Anchor): Point {
  const along = (start: number, now: number, then?: number, at?: number): number => {
    if (!then || at === undefined) return Math.round(start + now / 2);
    return Math.round(start + (at < now && bounds.height > TALL ? at : Math.min(now - 1, (at * now) / then)));
  };
  return {
    x: along(bounds.x, bounds.width, size?.width, offset?.x),
    y: along(bounds.y, bounds.height, size?.height, offset?.y),
  };
}

const isNear = (a: Point, b: Point): boolean => Math.abs(a.x - b.x) + Math.abs(a.y - b.y) <= 4;

export interface TargetFinderParts {
  desktop: Desktop;
  slots: Slots;
  appearances: Appearances;
  pictures: Map<string, Uint8Array>;
  /** The recording has secrets' names where the screen has their values. */
  secrets: Redactor;
}

/** Finds where a recorded target is on the screen now. Points are in pixels of the whole display. */
export class TargetFinder {
  readonly #parts: TargetFinderParts;

  constructor(parts: TargetFinderParts) {
    this.#parts = parts;
  }

  /** Gives its one place, or throws a NotAsRecorded. The caller must still check what input there would reach. */
  async find(anchor: Anchor, signal: AbortSignal): Promise<Point> {
    const { desktop, slots, secrets } = this.#parts;
    const { role, name, program, place, readable, offset } = anchor;
    // What was recorded shows the recorded choice, not this run's.
    const look = varyingAt(name) >= 0 ? undefined : anchor.appearance;
    const isControl = readable && !CONTAINER.test(role) && !anchor.multiline;
    if (look && !look.plain && (look.decisive || !isControl))
      return this.#only(anchor, await this.shown(look, signal), signal);
    if (place === 'window-manager')
      return this.#only(anchor, await this.#confirmed(look, offset ? [offset] : [], signal), signal);

    const named = (found: string): boolean =>
      CONTAINER.test(role) || slots.matches(name, secrets.redact(found));
    const { windows, controls } = await desktop.targets.find({ program, role, named }, signal);
    if (windows.length === 0) throw new NotAsRecorded(program ? `no window of ${program}` : 'no window');
    const usable = controls.filter(({ enabled }) => enabled).map(({ bounds }) => bounds);
    if (controls.length > 0 && usable.length === 0)
      throw new NotAsRecorded(`${anchorWords(anchor)}, but disabled`);
    const points = (readable ? usable : windows).map((bounds) => pointIn(bounds, anchor));
    if (look?.plain && (look.decisive || !isControl))
      return this.#only(anchor, await this.#confirmed(look, points, signal), signal);
    try {
      return await this.#only(anchor, points, signal);
    } catch (error) {
      // Some programs cannot list what they can name at a point, and namesakes may differ in looks.
      if (!(error instanceof NotAsRecorded) || !look || look.plain) throw error;
      const shown = await this.shown(look, signal);
      if (shown.length === 0) throw error;
      return this.#only(anchor, shown, signal);
    }
  }

  /** Where the screen has that appearance: anywhere, or among the points given. */
  async shown(look: Appearance, signal: AbortSignal, among?: Point[]): Promise<Point[]> {
    const { desktop, appearances, pictures } = this.#parts;
    const patch = pictures.get(look.picture.hash);
    if (!patch)
      throw new Failure('The routine has been changed or removed since this replay began.', 'Run it anew.');
    const { frame } = await desktop.screen.sample(desktop.screen.area, signal);
    const points = await unlessAborted(appearances.remote.find(frame, patch, look, among), signal);
    // A search takes time, and what it found must still be there.
    const zoomed = (length: number): number => Math.round(length * look.zoom);
    const size = { width: zoomed(look.picture.width), height: zoomed(look.picture.height) };
    for (const { x, y } of points) {
      const region = intersection(
        { x: x - zoomed(look.at.x), y: y - zoomed(look.at.y), ...size },
        frame.area,
      );
      const then = region && { frame: crop(frame, region), moving: new Uint8Array() };
      if (then && (await desktop.screen.hasChanged(then, signal)))
        throw new NotAsRecorded('that it keeps changing');
    }
    return points;
  }

  async #confirmed(look: Appearance | undefined, points: Point[], signal: AbortSignal): Promise<Point[]> {
    return look && points.length > 0 ? this.shown(look, signal, points) : points;
  }

  async #only(anchor: Anchor, candidates: Point[], signal: AbortSignal): Promise<Point> {
    const { desktop, slots, secrets } = this.#parts;
    const points = candidates.filter((point) => contains(desktop.screen.area, point));
    const [first] = points;
    if (!first) throw new NotAsRecorded('nothing like it', true);
    if (points.length === 1) return first;
    const fitting = new Map<string, Point>();
    let other = 'nothing like it';
    for (const point of points) {
      const target = secrets.redactDeep(await desktop.targets.at(point, signal));
      // This point was worked out from another window, which that one covers.
      const byPlace = !target.readable && (!anchor.appearance || anchor.appearance.plain);
      if (byPlace && target.bounds && !isNear(pointIn(target.bounds, anchor), point)) continue;
      const difference = differenceFrom(anchor, target, slots);
      const isControl = target.readable && target.bounds && !CONTAINER.test(target.role);
      if (difference) other = difference;
      else fitting.set(JSON.stringify(isControl ? target.bounds : point), point);
    }
    const [only] = fitting.values();
    if (only && fitting.size === 1) return only;
    throw new NotAsRecorded(only ? `${fitting.size} of them, and nothing to tell them apart` : other);
  }
}
