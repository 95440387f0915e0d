import type { Point } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { sleep } from '../../util/waiting.ts';
import { orAfter } from './deadline.ts';
import type { Tab } from './tab.ts';
import { inTab, type Located } from './targets.ts';

/** A page that has not handled a press by then is busy with it. */
const BUSY_MS = 2500;
const MOST_TRIES = 5;
const RETRY_MS = 60;
const DRAG_STEPS = 8;

export type How = 'double' | 'right' | undefined;

/** Looks for the same element again, and throws if it is no longer as it was judged. */
export type Relocate = () => Promise<Located>;

/** Moves the pointer until the page itself says that it is over the element. */
async function reach(
  { browser, page }: Tab,
  first: Located,
  again: Relocate,
  signal: AbortSignal,
): Promise<Located> {
  for (let [located, tries] = [first, 1]; ; tries++) {
    const { frame, ref, standIn = ref, surface, point, at } = located;
    signal.throwIfAborted();
    await page.mouse.move(at.x, at.y);
    if (await browser.scripts.ask(frame, 'expectPress', standIn, surface, point)) return located;
    if (tries === MOST_TRIES)
      throw new Failure(
        'The pointer did not reach the element, which is covered or keeps moving, so nothing was clicked.',
        'Take a screenshot.',
      );
    await sleep(RETRY_MS * tries, signal);
    located = await again();
  }
}

export async function click(
  tab: Tab,
  first: Located,
  again: Relocate,
  how: How,
  signal: AbortSignal,
): Promise<string> {
  const { browser, page } = tab;
  const { name } = first.target;
  if (first.kind === 'option')
    return (await browser.scripts.ask(first.frame, 'pick', first.subject))
      ? `Picked “${name}”.`
      : `“${name}” is not picked now.`;
  // Its list would open in a window that these tools cannot see, and take the keyboard.
  if (first.kind?.startsWith('select-'))
    throw new Failure('That is a list.', 'Give the option to pick as text, beside this selector.');

  const { frame, ref, standIn = ref, surface, point } = await reach(tab, first, again, signal);
  signal.throwIfAborted();
  const button = how === 'right' ? 'right' : 'left';
  // The page may close its tab in answer to any of these.
  const send = (event: Promise<void>): Promise<boolean> =>
    orAfter(
      event.catch(() => {}).then(() => true),
      BUSY_MS,
      false,
    );
  const pressed = await send(page.mouse.down({ button }));
  const after = pressed
    ? await orAfter(browser.scripts.ask(frame, 'afterPress', standIn, surface, point), BUSY_MS, undefined)
    : undefined;
  if (after?.arrived && after.at) {
    const spot = await orAfter(inTab(tab, frame, { point: after.at, box: first.box }), BUSY_MS, undefined);
    if (spot) await send(page.mouse.move(spot.point.x, spot.point.y));
  }
  const released = await send(page.mouse.up({ button }));
  if (after?.arrived === false)
    throw new Failure('The element moved away just then, so it was not clicked.', 'Try again.');
  if (how === 'double' && released) {
    await send(page.mouse.down({ clickCount: 2 }));
    await send(page.mouse.up({ clickCount: 2 }));
  }
  // Taking this for a failure would have the click made twice.
  return released
    ? 'Clicked.'
    : 'Clicked. The page is busy, or waits on a dialog of the browser’s own, such as Print. Take a screenshot.';
}

export async function drag(
  tab: Tab,
  from: Located,
  again: Relocate,
  findEnd: Relocate,
  signal: AbortSignal,
): Promise<string> {
  const { mouse } = tab.page;
  const { at: start, frame, ref, standIn = ref, surface, point } = await reach(tab, from, again, signal);
  const glide = async (a: Point, b: Point): Promise<void> => {
    for (let step = 1; step <= DRAG_STEPS; step++) {
      signal.throwIfAborted();
      await mouse.move(a.x + ((b.x - a.x) * step) / DRAG_STEPS, a.y + ((b.y - a.y) * step) / DRAG_STEPS);
    }
  };
  await mouse.down();
  try {
    if (!(await tab.browser.scripts.ask(frame, 'afterPress', standIn, surface, point)).arrived)
      throw new Failure('The element moved away just then, so it was not dragged.', 'Try again.');
    const { at: end } = await findEnd();
    await glide(start, end);
    // Many pages choose the place of a drop only on a later move, or a timer.
    await sleep(RETRY_MS * 2, signal);
    await mouse.move(end.x, end.y + Math.sign(end.y - start.y) * 2);
    await tab.browser.scripts.ask(frame, 'painted');
  } catch (error) {
    // Letting go here would drop it somewhere that nobody has judged.
    await orAfter(
      tab.page.keyboard.press('Escape').then(() => mouse.move(start.x, start.y)),
      BUSY_MS,
      undefined,
    );
    throw error;
  } finally {
    await orAfter(mouse.up(), BUSY_MS, undefined);
  }
  return 'Dragged.';
}

export type Direction = 'up' | 'down' | 'left' | 'right';

export async function scroll(
  { browser, page }: Tab,
  { frame, ref, at, box }: Located,
  direction: Direction,
  screens: number,
): Promise<string> {
  const across = direction === 'left' || direction === 'right';
  const signed = direction === 'up' || direction === 'left' ? -screens : screens;
  const scrolled = await browser.scripts.ask(frame, 'scroll', ref, across, signed);
  if (scrolled)
    return scrolled.moved
      ? `Scrolled to ${Math.round(scrolled.share * 100)}%.`
      : `It goes no further ${direction}.`;
  // An editor, a grid or a map may do its own scrolling.
  await page.mouse.move(at.x, at.y);
  await page.mouse.wheel(across ? signed * box.width : 0, across ? 0 : signed * box.height);
  return 'Nothing there has a scroll bar, so the wheel was turned.';
}
