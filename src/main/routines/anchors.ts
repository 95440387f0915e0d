import type { Target } from '../../shared/actions/effects.ts';
import type { Point, Rect } from '../../shared/geometry.ts';
import type { PictureRef } from '../../shared/pictures.ts';
import { Anchor, type Appearance } from '../../shared/routines/routines.ts';
import { hashOf } from '../store/blob-files.ts';
import type { Store } from '../store/store.ts';
import { Scale } from '../tools/computer/scale.ts';
import { grown, intersection } from '../util/rects.ts';
import type { Appearances } from './appearances.ts';
import { around, type CutRequest } from './matching.ts';
import { CONTAINER } from './target-differences.ts';

/** A window that cannot be read and is no larger than this is a dialog, and all of it belongs to its buttons. */
const DIALOG = { width: 640, height: 320 };
/** Their names are not drawn in them, so looking alike does not make them twins. */
const LABELLED = /^(entry|text|password text|spin button|check box|radio button|combo box|slider)$/;

export function bareAnchor(target: Target): Anchor {
  return Anchor.strip().parse(target);
}

/** For a control that was chosen by a name of its own, and that the last picture may not show. */
export function middleOf(target: Target): Anchor {
  const { width = 0, height = 0 } = target.bounds ?? {};
  return { ...bareAnchor(target), size: { width, height }, offset: { x: width >> 1, y: height >> 1 } };
}

export function isUnreadableDialog({ readable, place, bounds }: Target): boolean {
  return !readable && !place && !!bounds && bounds.width <= DIALOG.width && bounds.height <= DIALOG.height;
}

function cutRequest(target: Target, at: Point, own: Rect | undefined): CutRequest | undefined {
  const { readable, role, place, multiline } = target;
  if (multiline || place === 'terminal') return undefined;
  if (own && isUnreadableDialog(target)) return { at, first: own, wider: [], within: own };
  if (place === 'window-manager')
    return { at, first: around(at, { width: 48, height: 18 }), wider: [{ width: 160, height: 18 }] };
  if (!readable || CONTAINER.test(role) || !own) {
    const wider = [
      { width: 240, height: 48 },
      { width: 640, height: 64 },
      { width: 640, height: 200 },
    ];
    return { at, first: around(at, { width: 128, height: 32 }), wider, within: own };
  }
  const first = intersection(own.height > 12 ? grown(own, -3) : own, around(at, { width: 480, height: 96 }));
  const height = Math.min(96, own.height + 4);
  const wider = [
    { width: 400, height },
    { width: 1000, height },
    { width: 2560, height },
    { width: 640, height: 200 },
  ];
  return first && { at, first, wider: target.name && LABELLED.test(role) ? [] : wider };
}

export interface AnchorParts {
  store: Store;
  appearances: Appearances;
  /** Gets the pictures that are cut. */
  drafted: Map<string, Uint8Array>;
}

/** The screen that an action was aimed at, and the part of the display that it shows. */
export interface View {
  picture: PictureRef;
  area?: Rect;
}

/** `at` is in the picture's pixels, and is the middle of the target by default. */
export async function anchorAt(parts: AnchorParts, target: Target, view: View, at?: Point): Promise<Anchor> {
  const { picture, area = { x: 0, y: 0, width: picture.width, height: picture.height } } = view;
  const scale = new Scale(area, picture);
  const { bounds } = target;
  const own = scale.rectToPicture(bounds);
  const aim = at ?? {
    x: (own?.x ?? 0) + ((own?.width ?? 0) >> 1),
    y: (own?.y ?? 0) + ((own?.height ?? 0) >> 1),
  };
  const point = scale.toDisplay([Math.min(aim.x, picture.width - 1), Math.min(aim.y, picture.height - 1)]);
  const request = cutRequest(target, aim, own);
  const screen = request && (await parts.store.blobs.get(picture.hash));
  const cut = screen && (await parts.appearances.remote.cut(screen, request));
  let appearance: Appearance | undefined;
  if (cut) {
    const { bytes, ...facts } = cut.picture;
    const hash = hashOf(bytes);
    parts.drafted.set(hash, bytes);
    const isControl = target.readable && !CONTAINER.test(target.role);
    const hasTwins = cut.kind === 'widened' || (cut.kind === 'repeated' && request.wider.length > 0);
    appearance = {
      picture: { ...facts, hash },
      at: cut.at,
      zoom: Math.max(1, area.width / picture.width),
      plain: cut.kind === 'blank' || cut.kind === 'repeated' || undefined,
      decisive: (isControl && hasTwins) || undefined,
    };
  }
  return {
    ...bareAnchor(target),
    size: bounds && { width: bounds.width, height: bounds.height },
    offset: { x: point.x - (bounds?.x ?? 0), y: point.y - (bounds?.y ?? 0) },
    appearance,
  };
}
