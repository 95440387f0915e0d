import { isDeepStrictEqual } from 'node:util';
import { Transformer } from '@napi-rs/image';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { contains, fillParts, intersection, union } from '../../util/rects.ts';
import { sleep } from '../../util/waiting.ts';
import { BLANK } from '../capture/blanking.ts';
import { openCapture } from '../capture/capture.ts';
import { applyCapture, blankFrame, crop } from '../capture/frame.ts';
import { LayoutWatch } from '../layout.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay } from '../x11/connection.ts';
import { NO_OWN_WINDOWS, type OwnWindows, readOwnWindows } from '../x11/own-windows.ts';
import { EVENT_MASK } from '../x11/protocol.ts';
import { listenToInput } from './raw-input.ts';

const FRAME_MS = 70;
/** For a server that cannot report drawing. */
const POLL_MS = 500;
const RESTACKING = ['MapNotify', 'UnmapNotify', 'ConfigureNotify', 'CirculateNotify', 'ReparentNotify'];

export interface LiveCaptureOptions {
  address: DisplayAddress;
  monitor?: string;
  /** Whether Deskhand's own windows could be on this display. */
  shared: boolean;
}

export interface Shot {
  /** The monitor, in pixels of the whole display. Everything else counts from its corner. */
  area: Rect;
  pointer: Point | null;
  patch?: { rect: Rect; png: Uint8Array };
  own: boolean;
}

export interface LiveCapture {
  /** Waits until something differs from the last shot. Nothing is read between calls. */
  next(): Promise<Shot>;
  /** Looks for the pointer again: a program can move it without the server saying so. */
  nudge(): void;
}

/** Captures one monitor for as long as its thread lives. */
export async function openLiveCapture({
  address,
  monitor,
  shared,
}: LiveCaptureOptions): Promise<LiveCapture> {
  // Pixels come over a connection of their own, since a damage event can land in the middle of them.
  const [x, reader] = await Promise.all([connectDisplay(address), connectDisplay(address)]);
  const eventMask = EVENT_MASK.structure | (shared ? EVENT_MASK.substructure : 0);
  await x.request('ChangeWindowAttributes', x.root, { eventMask });
  const [layout, damage] = await Promise.all([LayoutWatch.open(x, monitor), x.extension('damage')]);
  const capture = openCapture(reader, 'auto');
  const damageId = x.client.AllocID();
  let frame = blankFrame(layout.area);
  let drawn: Rect | undefined = layout.area;
  let rearranged = false;
  let ownWindows: Promise<OwnWindows> | undefined;
  let last: Pick<Shot, 'pointer' | 'own'> | undefined;
  let lookedAt = Number.NEGATIVE_INFINITY;
  let news = Promise.withResolvers<void>();
  const nudge = (): void => news.resolve();

  const hearInput = await listenToInput(x, nudge);
  x.gone.addEventListener('abort', nudge);
  layout.onChange(() => {
    rearranged = true;
    nudge();
  });
  x.onEvent(({ name = '', area: box }) => {
    if (RESTACKING.includes(name)) ownWindows = undefined;
    if (name !== 'DamageNotify' || !box) return;
    drawn = union(drawn, { x: box.x, y: box.y, width: box.w, height: box.h });
    nudge();
  });
  // The server stays silent until the box grows or is cleared, so a view that nobody reads costs nothing.
  damage?.Create(damageId, x.root, damage.ReportLevel.BoundingBox);
  nudge();

  async function readChange(rect: Rect, hidden: Rect[]): Promise<Shot['patch']> {
    const pixels = await capture(rect).catch(async (error: unknown) => {
      // A display that has just shrunk is read again once its new size is known.
      await x.sync();
      await layout.assertUnchanged().then(
        () => Promise.reject(error),
        () => {},
      );
    });
    if (!pixels) return undefined;
    // Otherwise the view would show itself.
    fillParts(pixels, rect, hidden, BLANK);
    const { all } = applyCapture(frame, rect, pixels);
    if (!all) return undefined;
    const bytes = new Uint8Array(crop(frame, all).pixels.buffer);
    // Lossless, and five times as quick as this library's JPEG.
    const png = await Transformer.fromRgbaPixels(bytes, all.width, all.height).png();
    return { rect: { ...all, x: all.x - frame.area.x, y: all.y - frame.area.y }, png };
  }

  async function look(): Promise<Shot> {
    if (rearranged) {
      rearranged = false;
      await layout.accept();
      frame = blankFrame(layout.area);
      drawn = layout.area;
    }
    const { area } = frame;
    await x.sync();
    const rect = damage ? drawn && intersection(drawn, area) : area;
    if (drawn) damage?.Subtract(damageId, 0, 0);
    drawn = undefined;
    ownWindows ??= shared ? readOwnWindows(x) : Promise.resolve(NO_OWN_WINDOWS);
    const [{ rootX, rootY, sameScreen }, { parts: hidden }] = await Promise.all([
      x.request('QueryPointer', x.root),
      ownWindows,
    ]);
    const at = { x: rootX, y: rootY };
    const covered = hidden.some((part) => contains(part, at));
    const shown = sameScreen && contains(area, at) && !covered;
    return {
      area,
      pointer: shown ? { x: rootX - area.x, y: rootY - area.y } : null,
      patch: rect && (await readChange(rect, hidden)),
      own: hidden.length > 0 || last?.own === true,
    };
  }

  async function next(): Promise<Shot> {
    for (;;) {
      // Only while a frame is wanted, or every move of a real mouse would wake this thread.
      hearInput?.(true);
      await (damage ? news.promise : sleep(POLL_MS));
      hearInput?.(false);
      await sleep(Math.max(0, lookedAt + FRAME_MS - performance.now()));
      news = Promise.withResolvers();
      lookedAt = performance.now();
      const shot = await look();
      const before = last;
      last = { pointer: shot.pointer, own: shot.own };
      // A pointer that has moved may go on moving while nothing is listening.
      if (!isDeepStrictEqual(before, last)) nudge();
      else if (!shot.patch) continue;
      return shot;
    }
  }

  return { next, nudge };
}
