import type { Point, Rect } from '../../../shared/geometry.ts';
import { sleep } from '../../util/waiting.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { contains, keep, lineage, nearest, showingChildren } from './tree.ts';

const MAX_DESCENT = 60;
const POLL_MS = 2;
const RENDERER_MS = 60;
const MOST_NEIGHBOURS = 100;
/** Generous guesses at the room that a label takes. */
const LETTER_PIXELS = 16;
const LINE_PIXELS = { width: 800, height: 24 };
const MENU_BORDER = 4;
const SUBMENU_LEVELS = 3;
const OFF_THE_PAGE = { x: -100_000, y: -100_000 };

const MENU_ENTRY = /^(menu|(check |radio )?menu item)$/;

/** For where a toolkit's own hit test stops short, as GTK's does at a notebook. */
async function childByBounds(node: Accessible, point: Point): Promise<Accessible | undefined> {
  const children = await showingChildren(node);
  const holding = await keep(children, async (child) => contains(await child.bounds(), point));
  if (holding.length > 0) return holding.at(-1);
  // A tab's bounds are those of its label, though its page is its child.
  const tab = (await node.role()) === 'page tab list' ? await node.selectedChild() : undefined;
  return tab && childByBounds(tab, point);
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

/**
 * Chromium answers a hit test at once, with its previous result if that covers the point and with a guess
 * otherwise, and only then asks the page. So each look ends by asking about a point off the page, whose result is
 * the whole document. The first answer after that which is not the document must be the page's own.
 */
async function hitInChromium(frame: Accessible, point: Point, signal: AbortSignal): Promise<Accessible> {
  let hit = (await frame.childAt(point)) ?? frame;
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
  if (hit === page) hit = await descend(page, (node) => childByBounds(node, point));
  return (await boxLabelledAt(hit, point)) ?? hit;
}

/** Chromium leaves the label of a check box out of the tree, so a click on it seems to hit what is behind. */
async function boxLabelledAt(behind: Accessible, point: Point): Promise<Accessible | undefined> {
  const children = await behind.children();
  if (children.length === 0 || children.length > MOST_NEIGHBOURS) return undefined;
  const boxes = await keep(children, async (child) =>
    /^(check box|radio button|toggle button)$/.test(await child.role()),
  );
  const measure = async (node: Accessible) => {
    const [bounds, name] = await Promise.all([node.bounds(), node.name()]);
    if (!bounds) return [];
    const across = Math.abs(point.x - bounds.x - bounds.width / 2);
    const down = Math.abs(point.y - bounds.y - bounds.height / 2);
    const length = bounds.width + name.length * LETTER_PIXELS;
    const lines = Math.ceil(length / LINE_PIXELS.width);
    return across <= length && down <= (lines - 0.4) * LINE_PIXELS.height
      ? [{ node, gap: across + down * 50 }]
      : [];
  };
  return (await Promise.all(boxes.map(measure))).flat().sort((a, b) => a.gap - b.gap)[0]?.node;
}

export function hitTest(
  { engine }: Application,
  frame: Accessible,
  point: Point,
  signal: AbortSignal,
): Promise<Accessible> {
  if (engine === 'chromium') return hitInChromium(frame, point, signal);
  return descend(frame, async (node) => {
    if (engine) return node.childAt(point);
    const [child, role] = await Promise.all([node.childAt(point), node.role()]);
    // GTK 2 answers for a tab's label with its page, even one that is hidden.
    if (role === 'page tab' && contains(await node.bounds(), point)) return undefined;
    return child ?? (role === 'menu' ? undefined : childByBounds(node, point));
  });
}

const isOutsideDocuments = async (node: Accessible): Promise<boolean> =>
  !(await node.role()).startsWith('document');

/** The entries of the menu that is open in a popup. It hangs under whatever opened it, not under its own window. */
export async function menuEntries(frames: Accessible[], popup: Rect): Promise<Accessible[]> {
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
    return (await node.role()) !== 'menu' || (await node.name()) !== '';
  };
  const enters = async (node: Accessible): Promise<boolean> =>
    (await node.role()) === 'menu'
      ? (await node.has('selected')) || (await node.name()) === ''
      : isOutsideDocuments(node);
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

/**
 * Until the pointer has entered a new LibreOffice window, all below its menu bar is reported too high by the
 * bar's height. The pane that holds it all then lies elsewhere than the panel that it fills.
 */
export async function misplacedPane(
  frame: Accessible,
): Promise<{ pane: Accessible; area: Rect; shift: Point } | undefined> {
  const paneIn = async (node: Accessible): Promise<Accessible | undefined> =>
    (await keep(await node.children(), async (child) => (await child.role()) === 'root pane'))[0];
  const [panel] = await nearest(
    [frame],
    async (node) => (await paneIn(node)) !== undefined,
    async (node) => node === frame || (await node.role()) === 'panel',
  );
  const pane = panel && (await paneIn(panel));
  const [own, area] = await Promise.all([pane?.bounds(), panel?.bounds()]);
  if (!pane || !own || !area || own.height !== area.height || (own.x === area.x && own.y === area.y))
    return undefined;
  return { pane, area, shift: { x: area.x - own.x, y: area.y - own.y } };
}
