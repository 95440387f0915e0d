import type { Description } from '../../../shared/actions/actions.ts';
import type { Effect, Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Desktop } from '../../desktop/desktop.ts';
import type { Sample } from '../../screen/capture/watcher.ts';
import type { Button, Input } from '../../screen/input/input.ts';
import { chordLabel, parseChord } from '../../screen/x11/key-names.ts';
import { contains, grown, intersection } from '../../util/rects.ts';
import type { Action } from '../tool.ts';
import { findReplacement, findTarget } from './aim.ts';
import { hasMoved, perform } from './perform.ts';
import type { ComputerRequest } from './requests.ts';
import type { Scale } from './scale.ts';
import { controlWords, differenceWords, inPlace, placeOf, pointWords } from './wording.ts';

type PointerRequest = Extract<
  ComputerRequest,
  { action: `${string}${'click' | 'mouse' | 'scroll'}${string}` }
>;
type Gesture = Extract<Effect, { type: 'pointer' }>['gesture'];

const CLICKS = {
  left_click: ['Click', 'left', 1],
  right_click: ['Right-click', 'right', 1],
  middle_click: ['Middle-click', 'middle', 1],
  double_click: ['Double-click', 'left', 2],
  triple_click: ['Triple-click', 'left', 3],
} as const;

/** In a screenshot's pixels: the most that passes for one control, and what stands in for an unknown one. */
const CONTROL = { width: 480, height: 120 };
const NEARBY = { width: 96, height: 32 };
/** The rim of a control holds its focus ring and rounded corners. */
const RIM = 3;
/** A press and a release on one of these sets nothing off. */
const INERT_ROLES = /^(slider|scroll bar|split pane|separator|text|entry|terminal|canvas|drawing area)$/;
const isInert = (target?: Target): boolean => INERT_ROLES.test(target?.role ?? '');
/** A browser hands these every press and release, however brief. A game on a canvas may look only once a frame. */
const isPageControl = (target?: Target): boolean => Boolean(target?.url && controlWords(target));

interface Plan {
  kind: Description['kind'];
  gesture: Gesture;
  button?: Button;
  count?: number;
  /** The words before a control's name, and before a bare point. */
  verb: [string, string];
  input(at: Point, target: Target | undefined): Input;
}

function plan(request: PointerRequest, held: string[], to: Point | undefined, buttonHeld: boolean): Plan {
  switch (request.action) {
    case 'mouse_move':
      return {
        kind: buttonHeld ? 'drag' : 'move',
        gesture: 'move',
        verb: buttonHeld ? ['Drag to', 'Drag to'] : ['Point at', 'Point at'],
        input: (at) => ({ type: 'move', at }),
      };
    case 'left_mouse_down':
    case 'left_mouse_up': {
      const type = request.action === 'left_mouse_down' ? 'press' : 'release';
      const verb = `${type === 'press' ? 'Press' : 'Release'} the mouse button`;
      return {
        kind: 'click',
        gesture: type,
        verb: [`${verb} on`, `${verb} at`],
        input: (at, target) => ({ type, at, inert: isInert(target) }),
      };
    }
    case 'left_click_drag':
      return {
        kind: 'drag',
        gesture: 'drag',
        verb: ['Drag', 'Drag from'],
        input: (at, target) => ({ type: 'drag', at, to: to ?? at, held, inert: isInert(target) }),
      };
    case 'scroll': {
      const { scroll_direction: direction, scroll_amount: notches } = request;
      return {
        kind: 'scroll',
        gesture: 'scroll',
        count: notches,
        verb: [`Scroll ${direction} over`, `Scroll ${direction} at`],
        input: (at) => ({ type: 'scroll', at, direction, notches, held }),
      };
    }
    default: {
      const [verb, button, count] = CLICKS[request.action];
      const input: Plan['input'] = (at, target) => ({
        type: 'click',
        at,
        button,
        count,
        held,
        brief: isPageControl(target),
      });
      return { kind: 'click', gesture: 'click', button, count, verb: [verb, `${verb} at`], input };
    }
  }
}

/** The pixels that stand for a target: its own if it is the size of a control, else those round the point. */
function regionOf(at: Point, target: Target | undefined, { area, size }: Scale): Rect {
  const zoom = area.width / size.width;
  const bounds = target?.readable ? target.bounds : undefined;
  const fits =
    bounds &&
    contains(bounds, at) &&
    bounds.width <= CONTROL.width * zoom &&
    bounds.height <= CONTROL.height * zoom;
  const [width, height] = [Math.round(NEARBY.width * zoom), Math.round(NEARBY.height * zoom)];
  const nearby = { x: at.x - (width >> 1), y: at.y - (height >> 1), width, height };
  const own = fits ? intersection(grown(bounds, -RIM), area) : undefined;
  return own ?? intersection(nearby, area) ?? { ...at, width: 1, height: 1 };
}

/** A point, with what was there when the action was described. */
interface Spot {
  at: Point;
  target: Target;
  sample: Sample;
}

export function pointerAction(request: PointerRequest, desktop: Desktop, scale: Scale): Action {
  const { screen } = desktop;
  const dragging = request.action === 'left_click_drag';
  const coordinate = dragging ? request.start_coordinate : request.coordinate;
  const given = coordinate ? scale.toDisplay(coordinate) : undefined;
  const to = dragging ? scale.toDisplay(request.coordinate) : undefined;
  const keys = ('text' in request && request.text) || ('key' in request && request.key);
  const held = keys ? parseChord(keys) : [];
  const {
    kind,
    gesture,
    button = 'left',
    count = 1,
    verb,
    input,
  } = plan(request, held, to, screen.buttonHeld);
  const holding = held.length > 0 ? ` with ${chordLabel(held)} held` : '';
  const bare = (at: Point): string => pointWords(scale.toPicture(at));
  let spots: Spot[] = [];

  async function inspect(at: Point, signal: AbortSignal): Promise<Spot> {
    const target = await findTarget(desktop, at, signal);
    return { at, target, sample: await screen.sample(regionOf(at, target, scale), signal) };
  }

  function sentence(start: Spot, end: Spot | undefined, length: 'brief' | 'full'): string {
    const control = controlWords(start.target)?.[length];
    const source = control ? `${verb[0]} ${control}` : `${verb[1]} ${bare(start.at)}`;
    // A known control needs no program beside it in the timeline.
    const place = control && length === 'brief' ? '' : inPlace(start.target);
    if (!end) return `${source}${place}${holding}`;
    const destination = `to ${controlWords(end.target)?.[length] ?? bare(end.at)}`;
    if (inPlace(end.target) === inPlace(start.target)) return `${source} ${destination}${place}${holding}`;
    return `${source}${place} ${destination}${inPlace(end.target)}${holding}`;
  }

  return {
    title: `${verb[1]} ${given ? bare(given) : 'the pointer'}${to ? ` to ${bare(to)}` : ''}${holding}`,
    async describe(signal): Promise<Description> {
      const start = await inspect(given ?? (await screen.pointer()), signal);
      const end = to && (await inspect(to, signal));
      spots = end ? [start, end] : [start];
      const { target } = start;
      const at = scale.toPicture(start.at);
      const outline = controlWords(target) && scale.rectToPicture(target.bounds);
      return {
        kind,
        title: sentence(start, end, 'brief'),
        summary: sentence(start, end, 'full'),
        place: placeOf(target),
        mark: to ? { type: 'drag', from: at, to: scale.toPicture(to) } : { type: 'point', at, outline },
        effect: { type: 'pointer', gesture, button, count, held, target, dropTarget: end?.target },
      };
    },
    async recheck(signal) {
      if (hasMoved(screen, scale)) return 'The screen has changed its size or place.';
      for (const { at, target, sample } of spots) {
        const other = await findReplacement(desktop, target, at, signal);
        if (other) return `Something else is now at ${bare(at)}. ${differenceWords(target, other)}`;
        if (await screen.hasChanged(sample, signal))
          return `The screen at ${bare(at)} no longer looks as it did.`;
      }
      return null;
    },
    async run({ signal }) {
      // The person may have moved the pointer to answer. What they approved is the place that was described.
      const at = spots[0]?.at ?? given ?? (await screen.pointer());
      const control =
        kind === 'click' && gesture !== 'press' ? regionOf(at, spots[0]?.target, scale) : undefined;
      const target = spots[0]?.target;
      const mayLaunch = gesture === 'click' && button === 'left' && target?.place === 'window-manager';
      return perform(screen, scale, input(at, target), signal, { control, mayLaunch });
    },
  };
}
