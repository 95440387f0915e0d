import type { Frame } from 'playwright-core';
import { TARGET_TEXT_LIMIT, Target } from '../../../shared/actions/effects.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import type { WindowFacts } from '../../screen/accessibility/windows.ts';
import { briefly, type Part } from './finding.ts';
import type { Facts } from './page/facts.ts';
import type { Place, Purpose, Spot } from './page/locating.ts';
import type { Control } from './page/reading.ts';
import type { Tab } from './tab.ts';

const MOST_FIELDS = 12;
const FIELD_NAME_LIMIT = 40;

/** An element, and what input to it would reach. Its `point` and `box` are in its own frame's pixels. */
export interface Located extends Part, Omit<Place, 'facts'> {
  /** That point in the pixels of the tab, and of the display. */
  at: Point;
  onDisplay: Point;
  target: Target;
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
    browser.scripts.ask(page.mainFrame(), 'view'),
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

/** Where a spot of a frame is in its tab, and what covers it on the way there. */
export async function inTab(tab: Tab, frame: Frame, spot: Spot): Promise<Spot & { cover?: Control }> {
  const parent = frame.parentFrame();
  if (!parent) return spot;
  // In the page, a handle is its element.
  const element = (await frame.frameElement()) as unknown as Element;
  const { cover, ...outer } = await tab.browser.scripts.ask(parent, 'outOfFrame', element, spot);
  const whole = await inTab(tab, parent, outer);
  return { ...whole, cover: whole.cover ?? cover };
}

/** Scrolls an element into view and describes it. */
export async function locate(
  tab: Tab,
  { frame, ref }: Part,
  purpose: Purpose,
  windowOf: Promise<WindowFacts>,
): Promise<Located> {
  const { scripts } = tab.browser;
  const [place, window, view] = await Promise.all([
    scripts.ask(frame, 'locate', ref, purpose),
    windowOf,
    viewportOf(tab),
  ]);
  const refusal = (control: Control, fault: string): Failure =>
    new Failure(`${briefly({ ...control, states: [] })} ${fault}, so nothing was done.`);
  if (!place) throw new Failure('The element is no longer on show.', 'Read the page again.');
  if ('fault' in place) throw refusal(place.of, place.fault);
  // The pages around a frame scroll a moment after it.
  if (frame.parentFrame()) await scripts.ask(tab.page.mainFrame(), 'painted');
  const { facts, ...rest } = place;
  const { point: at, box, cover } = await inTab(tab, frame, { point: place.point, box: place.box });
  if (cover && (purpose === 'click' || purpose === 'point'))
    throw refusal(cover, 'would get the click instead');
  const onDisplay = ({ x, y }: Point): Point => ({
    x: Math.round(view.x + x * view.scale),
    y: Math.round(view.y + y * view.scale),
  });
  // The browser's page about a fault has no address of its own.
  const url = addressOf(frame).startsWith('chrome-error:')
    ? await tab.browser.addressOf(tab.page)
    : addressOf(frame);
  const size = { width: Math.round(box.width * view.scale), height: Math.round(box.height * view.scale) };
  const target = targetFrom(facts, window, url, { ...onDisplay(box), ...size });
  return { ...rest, frame, ref, at, onDisplay: onDisplay(at), target };
}
