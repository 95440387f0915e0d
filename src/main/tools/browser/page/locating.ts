import type { Point, Rect } from '../../../../shared/geometry.ts';
import type { Aiming } from './aiming.ts';
import type { Dom } from './dom.ts';
import type { Facts } from './facts.ts';
import type { Control, Reading } from './reading.ts';
import type { Settling } from './settling.ts';

/**
 * `click` needs a spot that reaches the element's own control, and `point` one anywhere on it that nothing covers.
 * `upload` takes the first kind if there is one, but the element may be hidden. `type` needs a field,
 * `look` only that it is in view, and `as is` not even that.
 */
export type Purpose = 'click' | 'point' | 'type' | 'look' | 'upload' | 'as is';

/** In the pixels of one document's viewport. */
export interface Spot {
  point: Point;
  box: Rect;
}

export interface Place extends Spot {
  /** What the input acts on, and what gets it, which for a control can be its label. */
  subject: number;
  surface: number;
  /** What is clicked in the element's place. */
  standIn?: number;
  facts: Facts;
  /** An input's or a list's own type, or "option" for one of a list's. */
  kind?: string;
  /** How many characters a field takes, if it says. */
  room?: number;
}

export type Fault = { fault: string; of: Control };

/** Says where an element is and what it is, having scrolled it into view. */
export function locatingKit(
  dom: Dom,
  reading: Reading,
  aiming: Aiming,
  settling: Settling,
  facts: (element: Element) => Facts,
) {
  const boxOf = (element: Element): Rect => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x, y, width, height };
  };

  function placeOf(subject: Element, surface: Element, given?: Point): Place {
    const box = surface.matches('html, body')
      ? { x: 0, y: 0, width: innerWidth, height: innerHeight }
      : boxOf(surface);
    const middle = (start: number, length: number, most: number): number =>
      (Math.max(0, start) + Math.min(most, start + length)) / 2;
    const point = given ?? {
      x: middle(box.x, box.width, innerWidth),
      y: middle(box.y, box.height, innerHeight),
    };
    const typed = subject instanceof HTMLInputElement || subject instanceof HTMLSelectElement;
    const kind = typed ? subject.type : subject.matches('select option') ? 'option' : undefined;
    const room = subject instanceof HTMLInputElement && subject.maxLength > 0 ? subject.maxLength : undefined;
    return {
      room,
      subject: reading.refOf(subject),
      surface: reading.refOf(surface),
      point,
      box,
      kind,
      facts: facts(subject),
    };
  }

  function locateNow(element: Element, purpose: Purpose): Place | Fault {
    const faulty = (fault: string, of = element): Fault => ({ fault, of: reading.control(of) });
    if (purpose === 'as is' || element.matches('html, body')) return placeOf(element, element);
    if (purpose === 'upload') {
      const aim = aiming.aim(element, false);
      return 'obstacle' in aim ? placeOf(element, element) : placeOf(aim.subject, aim.surface, aim.point);
    }
    if (purpose === 'click' || purpose === 'point') {
      const aim = aiming.aim(element, purpose === 'point');
      if ('obstacle' in aim && aim.obstacle && aiming.standsFor(aim.obstacle, element)) {
        const cover = aiming.aimAsItIs(aim.obstacle);
        if ('point' in cover)
          return {
            ...placeOf(cover.subject, cover.surface, cover.point),
            standIn: reading.refOf(aim.obstacle),
          };
      }
      if ('obstacle' in aim)
        return aim.obstacle ? faulty('would get the click instead', aim.obstacle) : faulty('is out of sight');
      const { subject, surface, point } = aim;
      const isOff = purpose === 'click' && [subject, surface].some(dom.isDisabled);
      return isOff ? faulty('is disabled', subject) : placeOf(subject, surface, point);
    }
    aiming.reveal(element, 'nearest');
    if (purpose !== 'type') return placeOf(element, element);
    const [field, other] = [dom.controlOf(element) ?? element, ...dom.inside(element)].filter(
      (each) => dom.isField(each) || each.matches('input:is([type=range], [type=color])'),
    );
    if (!field || other) return faulty('is not a text field');
    if (field.matches('[readonly]')) return faulty('is read-only, and may open a picker when clicked', field);
    return dom.isDisabled(field) ? faulty('is disabled', field) : placeOf(field, field);
  }

  /** Gives undefined for an element that is no longer on show. */
  async function locate(ref: number, purpose: Purpose): Promise<Place | Fault | undefined> {
    const element = reading.element(ref);
    if (!element) return undefined;
    // The page shows even when its body has no size, or is behind a dialog.
    const isPage = purpose === 'look' && element.matches('html, body');
    if (purpose !== 'as is' && !isPage && !aiming.isUsable(element))
      return purpose === 'upload' ? placeOf(element, element) : undefined;
    const before = JSON.stringify(boxOf(element));
    const first = locateNow(element, purpose);
    const moves = 'fault' in first && settling.isMoving();
    settling.begin();
    if (!moves && JSON.stringify(boxOf(element)) === before) return first;
    // What is on the screen, and where a click goes, follow a scroll only once it is drawn.
    await Promise.all([settling.painted(), settling.atRest()]);
    return element.isConnected ? locateNow(element, purpose) : undefined;
  }

  /** How an element's own pixels are turned, skewed and scaled on their way to the viewport. */
  function distortionOf(element: Element): DOMMatrix {
    const own = (each: Element): DOMMatrix => {
      const { transform, rotate, scale } = dom.styleOf(each);
      const [x = 1, y = x] = scale === 'none' ? [] : scale.split(' ').map(Number);
      const turned = new DOMMatrix().rotate(/^\S+deg$/.test(rotate) ? Number.parseFloat(rotate) : 0);
      return turned.scale(x, y).multiply(new DOMMatrix(transform));
    };
    const { a, b, c, d } = dom
      .lineage(element)
      .reduce((inner, each) => own(each).multiply(inner), new DOMMatrix());
    return new DOMMatrix([a, b, c, d, 0, 0]).scale(element.currentCSSZoom ?? 1);
  }

  /** Where a spot in a frame is in this document, and what covers it here. */
  function outOfFrame(frame: Element, { point, box }: Spot): Spot & { cover?: Control } {
    const { offsetWidth, offsetHeight, clientLeft, clientTop } = frame as HTMLElement;
    const { paddingLeft, paddingTop } = dom.styleOf(frame);
    const [outer, matrix] = [boxOf(frame), distortionOf(frame)];
    // However it is distorted, its middle is the middle of its bounds.
    const out = (x: number, y: number): Point => {
      const moved = matrix.transformPoint({
        x: x + clientLeft + Number.parseFloat(paddingLeft) - offsetWidth / 2,
        y: y + clientTop + Number.parseFloat(paddingTop) - offsetHeight / 2,
      });
      return { x: outer.x + outer.width / 2 + moved.x, y: outer.y + outer.height / 2 + moved.y };
    };
    const corners = [box.x, box.x + box.width].flatMap((x) => [out(x, box.y), out(x, box.y + box.height)]);
    const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
    const [x, y, there] = [Math.min(...xs), Math.min(...ys), out(point.x, point.y)];
    const hit = aiming.elementAt(there);
    return {
      point: there,
      box: { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y },
      cover: hit && hit !== frame ? reading.control(dom.controlOf(hit) ?? hit) : undefined,
    };
  }

  const view = () => ({
    screenX,
    screenY,
    outerWidth,
    outerHeight,
    innerWidth,
    innerHeight,
    devicePixelRatio,
  });

  return { locate, outOfFrame, view };
}
