import type { Point, Rect } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import type { Accessible } from './accessible.ts';
import { type Frame, frameFor, ownPoint, screenBounds } from './frames.ts';
import { contains, keep, lineage, nearest, showingChildren } from './tree.ts';

const MAX_DESCENT = 60;
const POLL_MS = 2;
const RENDERER_MS = 60;
const MOST_NEIGHBOURS = 100;
/** Generous guesses at the room that a label takes. */
const LETTER_PIXELS = 16;
const LINE_PIXELS = { width: 800, height: 24 };
/** How far outside its bounds a control may be hit. GTK 4 leaves a widget's padding out of them. */
const MARGIN = { rounding: 2, padding: 24 };
const MENU_BORDER = 4;
const SUBMENU_LEVELS = 3;
const OFF_THE_PAGE = { x: -100_000, y: -100_000 };

const MENU_ENTRY = /^(menu|(check |radio )?menu item)$/;

/** For where a toolkit's own hit test stops short, as GTK's does at a notebook. */
async function childByBounds(
  node: Accessible,
  holds: (node: Accessible) => Promise<boolean>,
): Promise<Accessible | undefined> {
  const children = await showingChildren(node);
  const holding = await keep(children, holds);
  if (holding.length > 0) return holding.at(-1);
  // A tab's bounds are those of its label, though its page is its child.
  const tab = (await node.role()) === 'page tab list' ? await node.selectedChild() : undefined;
  return tab && childByBounds(tab, holds);
}

async function descend(
  start: Accessible,
  step: (node: Accessible) => Promise<Accessible | undefined>,
): Promise<Accessible> {
  let node = start;
  for (let depth = 0; depth < MAX_DESCENT; depth++) {
    const child = await step(node);
    if (!child) break;
    node = child;
  }
  return node;
}

/** Electron lays an empty panel over its page, which takes no clicks but is named for every point. */
async function pageUnder(hit: Accessible, window: Accessible, point: Point): Promise<Accessible | undefined> {
  const [role, name, children] = await Promise.all([hit.role(), hit.name(), hit.children()]);
  if (role !== 'panel' || name || children.length > 0) return undefined;
  const isInPage = async (node: Accessible): Promise<boolean> =>
    (await lineage(node)).slice(1).some((each) => each.role === 'document web');
  if (await isInPage(hit)) return undefined;
  const pages = await window.search({ state: 'showing', roles: ['document web'] }, MOST_NEIGHBOURS);
  return (
    await keep(pages, async (page) => contains(await page.bounds(), point) && !(await isInPage(page)))
  ).at(-1);
}

/**
 * Chromium answers a hit test at once, with its previous result if that covers the point and with a guess
 * otherwise, and only then asks the page. So each look ends by asking about a point off the page, whose result is
 * the whole document. The first answer after that which is not the document must be the page's own.
 */
async function hitInChromium(window: Accessible, point: Point, signal: AbortSignal): Promise<Accessible> {
  const first = (await window.childAt(point)) ?? window;
  const frame = (await pageUnder(first, window, point)) ?? window;
  let hit = frame === window ? first : ((await frame.childAt(point)) ?? frame);
  const deadline = performance.now() + RENDERER_MS;
  const page = (await lineage(hit)).findLast(({ role }) => role === 'document web')?.node;
  if (!page) return descend(hit, (node) => node.childAt(point));
  for (let primed = hit === page; ; primed ||= hit === page) {
    const late = performance.now() > deadline;
    hit = (await frame.childAt(point)) ?? page;
    if (late || (primed && hit !== page)) break;
    await sleep(POLL_MS, signal);
  }
  await page.childAt(OFF_THE_PAGE);
  // A busy page gives no answer, which must not pass for an empty spot.
  const holds = async (node: Accessible) => contains(await node.bounds(), point);
  return hit === page ? descend(page, (node) => childByBounds(node, holds)) : hit;
}

/** Chromium leaves the label of a check box out of the tree, so a click on it seems to hit what is behind. */
async function boxLabelledAt(
  frame: Frame,
  behind: Accessible,
  point: Point,
): Promise<Accessible | undefined> {
  const children = await behind.children();
  if (children.length === 0 || children.length > MOST_NEIGHBOURS) return undefined;
  const boxes = await keep(children, async (child) =>
    /^(check box|radio button|toggle button)$/.test(await child.role()),
  );
  const measure = async (node: Accessible) => {
    const [bounds, name] = await Promise.all([screenBounds(frame, node), node.name()]);
    if (!bounds) return [];
    const across = Math.abs(point.x - bounds.x - bounds.width / 2) / frame.scale;
    const down = Math.abs(point.y - bounds.y - bounds.height / 2) / frame.scale;
    const length = bounds.width / frame.scale + name.length * LETTER_PIXELS;
    const lines = Math.ceil(length / LINE_PIXELS.width);
    return across <= length && down <= (lines - 0.4) * LINE_PIXELS.height
      ? [{ node, gap: across + down * 50 }]
      : [];
  };
  return (await Promise.all(boxes.map(measure))).flat().sort((a, b) => a.gap - b.gap)[0]?.node;
}

/** The innermost objects whose bounds hold the point. */
async function holders(node: Accessible, point: Point): Promise<Accessible[]> {
  const inner = await keep(await showingChildren(node), async (child) =>
    contains(await child.bounds(), point),
  );
  return inner.length > 0 ? (await Promise.all(inner.map((child) => holders(child, point)))).flat() : [node];
}

/** GTK 4 names only what has been listed before, and never an icon. Then the bounds must leave no doubt. */
async function hitInGtk4(frame: Accessible, point: Point): Promise<Accessible | undefined> {
  const known = await frame.childAt(point);
  if (known) return known;
  const [only, rival] = await holders(frame, point);
  return (await frame.childAt(point)) ?? (rival ? undefined : only);
}

/** Browsers take the point in screen pixels, whatever they count their bounds in. */
async function askProgram(
  frame: Frame,
  onScreen: Point,
  signal: AbortSignal,
): Promise<Accessible | undefined> {
  if (frame.engine === 'chromium') return hitInChromium(frame.node, onScreen, signal);
  if (frame.engine) return descend(frame.node, (node) => node.childAt(onScreen));
  if ((await frame.node.toolkit()) === 'gtk4') return hitInGtk4(frame.node, ownPoint(frame, onScreen));
  const pointFor = async (node: Accessible) => ownPoint(await frameFor(frame, node), onScreen);
  const holds = async (node: Accessible) => contains(await node.bounds(), await pointFor(node));
  return descend(frame.node, async (node) => {
    const [child, role] = await Promise.all([node.childAt(await pointFor(node)), node.role()]);
    // GTK 2 answers for a tab's label with its page, even one that is hidden.
    if (role === 'page tab' && (await holds(node))) return undefined;
    return child ?? (role === 'menu' ? undefined : childByBounds(node, holds));
  });
}

/** What is at a point of the screen. Gives nothing when the program names something that lies elsewhere. */
export async function hitTest(
  frame: Frame,
  point: Point,
  signal: AbortSignal,
): Promise<Accessible | undefined> {
  const hit = await askProgram(frame, point, signal);
  // A browser names its whole window for what it has not described.
  if (!hit || (frame.engine && hit === frame.node)) return undefined;
  const margin = frame.scale * ((await hit.toolkit()) === 'gtk4' ? MARGIN.padding : MARGIN.rounding);
  if (!contains(await screenBounds(frame, hit), point, margin)) return undefined;
  return (frame.engine === 'chromium' && (await boxLabelledAt(frame, hit, point))) || hit;
}

const isOutsideDocuments = async (node: Accessible): Promise<boolean> =>
  !(await node.role()).startsWith('document');

/** The entries of the menu that is open in a popup. It hangs under whatever opened it, not under its own window. */
export async function menuEntries(frames: Accessible[], popup: Rect): Promise<Accessible[]> {
  // A submenu's title is a menu too. Firefox names the list itself after its choice.
  const isList = async (menu: Accessible): Promise<boolean> =>
    (await menu.name()) === '' || ((await menu.bounds())?.height ?? 0) >= popup.height - 1;
  const isEntry = async (node: Accessible): Promise<boolean> => {
    if (!MENU_ENTRY.test(await node.role())) return false;
    const own = await node.bounds();
    // An entry spans its menu, unlike the title in the menu bar and the menu itself.
    if (
      !own ||
      own.width < popup.width * 0.7 ||
      !contains(popup, { x: own.x + own.width / 2, y: own.y + own.height / 2 })
    )
      return false;
    return (await node.role()) !== 'menu' || !(await isList(node));
  };
  const enters = async (node: Accessible): Promise<boolean> =>
    (await node.role()) === 'menu' ? (await node.has('selected')) || isList(node) : isOutsideDocuments(node);
  const entries = await nearest(frames, isEntry, enters);
  if (entries.length > 0) return entries;
  const isMenu = async (node: Accessible): Promise<boolean> => (await node.role()) === 'menu';
  return unmarkedEntries(await nearest(frames, isMenu, isOutsideDocuments), popup);
}

/** GTK 2 marks neither the open menu nor its entries, so they are known by fitting the popup exactly. */
async function unmarkedEntries(menus: Accessible[], popup: Rect, depth = 0): Promise<Accessible[]> {
  const fits = async (node: Accessible): Promise<boolean> => {
    const own = await node.bounds();
    if (!own || !contains(popup, own)) return false;
    return own.x - popup.x <= MENU_BORDER && Math.abs(popup.width - own.width) <= 2 * MENU_BORDER;
  };
  const children = (await Promise.all(menus.map((menu) => menu.children()))).flat();
  const entries = await keep(children, async (node) => MENU_ENTRY.test(await node.role()) && fits(node));
  if (entries.length > 0 || children.length === 0 || depth >= SUBMENU_LEVELS) return entries;
  return unmarkedEntries(
    await keep(children, async (node) => (await node.role()) === 'menu'),
    popup,
    depth + 1,
  );
}
