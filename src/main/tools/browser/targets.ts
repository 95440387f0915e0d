import type { ElementHandle, Frame } from 'playwright-core';
import { TARGET_TEXT_LIMIT, Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { openWindows, type WindowFacts } from '../../screen/accessibility/windows.ts';
import type { DisplayAddress } from '../../screen/x11/address.ts';
import { connectDisplay } from '../../screen/x11/connection.ts';
import { controlText } from './content.ts';
import type { Facts } from './page/facts.ts';
import { painted, type Tab } from './visit.ts';

const MOST_FIELDS = 12;
const FIELD_NAME_LIMIT = 40;

/** An element, and what input to it would reach. */
export interface Located {
  frame: Frame;
  ref: number;
  subject: ElementHandle<Element>;
  /** What gets the click, and where. */
  surface: ElementHandle<Element>;
  position: Point;
  /** That spot in pixels of the display. */
  point: Point;
  target: Target;
  /** Tells one element from its twin. */
  identity: number;
  isOption: boolean;
  /** Playwright's own checks before a click cannot run on this page. */
  force: boolean;
}

/** The tab's window as the X server knows it, which is also where the accessibility reader gets its names. */
export async function windowOf({ browser, page }: Tab, address: DisplayAddress): Promise<WindowFacts> {
  const title = await browser.titleOf(page);
  const x = await connectDisplay(address);
  try {
    const own = (await openWindows(x)).filter(({ pid }) => pid === browser.pid);
    return own.find((each) => each.title.startsWith(title)) ?? own[0] ?? { program: 'Chromium', title };
  } finally {
    x.close();
  }
}

/** Cuts every text to length, and leaves out what is empty or false. */
export function targetFrom(facts: Facts, window: WindowFacts, url: string, bounds?: Rect): Target {
  const { form } = facts;
  const cut = (names?: string[]) =>
    names?.slice(0, MOST_FIELDS).map((name) => shorten(name, FIELD_NAME_LIMIT));
  const whole = {
    ...facts,
    form: form && { ...form, fields: cut(form.fields) },
    chosen: cut(facts.chosen),
    url,
    bounds,
  };
  const json = JSON.stringify({ ...whole, program: window.program, window: window.title }, (key, value) => {
    if (value === false || (value === '' && !/^\d+$/.test(key))) return undefined;
    return typeof value === 'string' ? shorten(value, TARGET_TEXT_LIMIT) : value;
  });
  return Target.parse({ readable: true, name: '', window: '', ...JSON.parse(json) });
}

/** A frame's own address counts, since that site gets the input; `about:srcdoc` and the like are their parent's. */
function addressOf(frame: Frame): string {
  const parent = frame.parentFrame();
  return parent && !/^https?:/.test(frame.url()) ? addressOf(parent) : frame.url();
}

/** Where the page's top left corner is on the display, and the size there of one of its pixels. */
async function viewportOf({ browser, page }: Tab): Promise<Point & { scale: number }> {
  const [{ cssVisualViewport }, view] = await Promise.all([
    browser.session(page).then((cdp) => cdp.send('Page.getLayoutMetrics')),
    page.evaluate(() => ({
      screenX,
      screenY,
      outerWidth,
      outerHeight,
      innerWidth,
      innerHeight,
      devicePixelRatio,
    })),
  ]);
  const scale = view.devicePixelRatio;
  const density = scale / (cssVisualViewport.zoom ?? 1);
  const spare = (view.outerWidth * density - view.innerWidth * scale) / 2;
  // A border is as wide below as at the sides. More room than that is a side panel, on the right.
  const border = spare < 40 * density ? Math.max(0, spare) : 0;
  return {
    x: view.screenX * density + border,
    y: (view.screenY + view.outerHeight) * density - view.innerHeight * scale - border,
    scale,
  };
}

/** Scrolls an element into view and describes it. A click needs a spot that nothing covers; typing does not. */
export async function locate(
  tab: Tab,
  { frame, ref }: Pick<Located, 'frame' | 'ref'>,
  purpose: 'click' | 'type',
  address: DisplayAddress,
): Promise<Located> {
  const { scripts } = tab.browser;
  const aimed = await scripts.numbering(frame, (script) =>
    script.evaluate(
      ({ dom, reading, aiming, facts }, { ref, purpose }) => {
        const element = reading.element(ref);
        if (!element || !aiming.isUsable(element)) return undefined;
        let aim = aiming.aim(element);
        if (purpose === 'type') {
          const fields = [dom.controlOf(element) ?? element, ...dom.inside(element)].filter(dom.isField);
          const [field] = fields;
          if (!field || fields.length > 1)
            return { fault: 'is not a text field', of: reading.control(element) };
          if (field.matches('[readonly]')) return { fault: 'is read-only', of: reading.control(field) };
          aim = { subject: field, surface: field, position: { x: 0, y: 0 } };
        }
        if ('obstacle' in aim) {
          if (!aim.obstacle) return { fault: 'is out of sight', of: reading.control(element) };
          return { fault: 'would get the click instead', of: reading.control(aim.obstacle) };
        }
        const { subject, surface, position } = aim;
        if ([subject, surface].some(dom.isDisabled))
          return { fault: 'is disabled', of: reading.control(subject) };
        const refs = { subject: reading.refOf(subject), surface: reading.refOf(surface) };
        return {
          refs,
          position,
          facts: facts(subject),
          isOption: subject.matches('select option'),
          force: dom.misleadsScripts(),
        };
      },
      { ref, purpose },
    ),
  );
  const gone = new Failure('The element is no longer on show.', 'Read the page again.');
  if (aimed?.of) {
    const which = controlText({ ...aimed.of, value: undefined, states: [] });
    throw new Failure(`${which} ${aimed.fault}, so nothing was done.`);
  }
  if (!aimed) throw gone;
  const { refs, position, facts, isOption, force } = aimed;
  const [subject, surface, window] = await Promise.all([
    scripts.element(frame, refs.subject),
    scripts.element(frame, refs.surface),
    windowOf(tab, address),
    painted(tab.page),
  ]);
  const [box, view] = await Promise.all([surface?.boundingBox(), viewportOf(tab)]);
  if (!subject || !surface || !box) throw gone;
  const onDisplay = (x: number, y: number): Point => ({
    x: Math.round(view.x + x * view.scale),
    y: Math.round(view.y + y * view.scale),
  });
  const size = { width: Math.round(box.width * view.scale), height: Math.round(box.height * view.scale) };
  const target = targetFrom(facts, window, addressOf(frame), { ...onDisplay(box.x, box.y), ...size });
  const point = onDisplay(box.x + position.x, box.y + position.y);
  return { frame, ref, subject, surface, position, point, target, identity: refs.subject, isOption, force };
}
