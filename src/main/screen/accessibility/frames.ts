import type { Point, Rect } from '../../../shared/geometry.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { keep, lineage, nearest, showingChildren } from './tree.ts';
import type { WindowFacts } from './windows.ts';

/** How far, summed over its four edges, a frame may lie from its X window: the room for decorations. */
const FRAME_SLACK = 160;
/** The border that GTK 4 draws around a window where there are no shadows, with some to spare. */
const GTK4_BORDERS = 24;

/** The top of the tree that an X window shows, and how the program's own pixels lie on the screen. */
export interface Frame {
  node: Accessible;
  /** Screen pixels to one of the program's own. */
  scale: number;
  /** Where the program's own origin is. */
  origin: Point;
  /** Unset for a browser's file chooser, which the browser does not draw itself. */
  engine?: Application['engine'];
  /** For a misplaced pane, the window's own frame. */
  whole?: Frame;
}

type Fit = Pick<Frame, 'scale' | 'origin'>;

const place = ({ scale, origin }: Fit, { x, y, width, height }: Rect): Rect => ({
  x: Math.round(origin.x + x * scale),
  y: Math.round(origin.y + y * scale),
  width: Math.round(width * scale),
  height: Math.round(height * scale),
});

export const ownPoint = ({ scale, origin }: Fit, { x, y }: Point): Point => ({
  x: Math.floor((x - origin.x) / scale),
  y: Math.floor((y - origin.y) / scale),
});

/** The GTK widgets in a misplaced pane, such as its fields and its side bar, know where they really are. */
export async function frameFor(frame: Frame, node: Accessible): Promise<Frame> {
  return frame.whole && (await node.attributes()).get('toolkit') === 'gtk' ? frame.whole : frame;
}

/** Chromium counts its bars in its own pixels, but its pages in the screen's. */
export async function screenBounds(frame: Frame, node: Accessible): Promise<Rect | undefined> {
  const own = await node.bounds();
  const inPage =
    frame.engine === 'chromium' && (await lineage(node)).some(({ role }) => role === 'document web');
  return own && !inPage ? place(await frameFor(frame, node), own) : own;
}

function distance(a: Rect, b: Rect): number {
  const edges = ({ x, y, width, height }: Rect): number[] => [x, y, x + width, y + height];
  const others = edges(b);
  return edges(a).reduce((sum, edge, index) => sum + Math.abs(edge - (others[index] ?? 0)), 0);
}

/** Lays a frame on the middle of an area, if at that scale their sizes differ by no more than the slack. */
function centred(own: Rect, area: Rect, scale: number, slack: number): Fit | undefined {
  const [across, down] = [area.width - own.width * scale, area.height - own.height * scale];
  if (Math.max(Math.abs(across), Math.abs(down)) > slack * scale) return undefined;
  return { scale, origin: { x: area.x + across / 2 - own.x * scale, y: area.y + down / 2 - own.y * scale } };
}

function fitTo(own: Rect, area: Rect, { toolkit }: Application, named: boolean): Fit | undefined {
  const ratio = area.width / own.width;
  const whole = Math.max(1, Math.round(ratio));
  // GTK 4 does not know where its windows are.
  if (toolkit === 'gtk4') return centred(own, area, whole, GTK4_BORDERS);
  const isNear = (scale: number): boolean =>
    distance(place({ scale, origin: { x: 0, y: 0 } }, own), area) <= FRAME_SLACK;
  // Chromium and Qt scale by any fraction. On a second monitor they count from another origin.
  const exact = centred(own, area, whole, 1) ?? centred(own, area, ratio, 2);
  if (exact && (named || isNear(exact.scale))) return exact;
  // The frames of GTK 2 and 3 take in what the window manager draws around them.
  return isNear(whole) ? { scale: whole, origin: { x: 0, y: 0 } } : undefined;
}

/** Titles alone will not do, since a dialog's may differ from its name. Gives nothing when two frames fit alike. */
export async function frameOf(application: Application, window: WindowFacts): Promise<Frame | undefined> {
  const { bounds, title, popup } = window;
  if (!bounds) return undefined;
  const isGtk4 = application.toolkit === 'gtk4';
  if (popup && isGtk4) return undefined;
  const area = (isGtk4 && window.content) || bounds;
  const rate = async (node: Accessible) => {
    const [own, name, role, active] = await Promise.all([
      node.bounds(),
      node.name(),
      node.role(),
      node.has('active'),
    ]);
    const named = !popup && title !== '' && name.startsWith(title.replace(/…$/, ''));
    // Chromium does not describe its file chooser, which may lie just where the page or a bubble does.
    if (window.choosesFileFor && !named) return [];
    const found = own && fitTo(own, area, application, named);
    if (!own || !found) return [];
    const gap = distance(place(found, own), area);
    if (popup && gap > FRAME_SLACK / 2) return [];
    const moved = isGtk4 ? 0 : Math.min(Math.hypot(found.origin.x, found.origin.y), FRAME_SLACK / 2);
    const cost = gap + moved + (named ? 0 : 2 * FRAME_SLACK) + (active === Boolean(window.active) ? 0 : 1);
    const engine = role === 'file chooser' ? undefined : application.engine;
    return [{ node, ...found, engine, cost }];
  };
  const rated = (await Promise.all((await showingChildren(application.root)).map(rate))).flat();
  const [best, next] = rated.sort((a, b) => a.cost - b.cost);
  return !popup && best?.cost === next?.cost ? undefined : best;
}

/** Qt and GTK 4 hang a popup under whatever opened it, where it is known by its size. */
export async function nestedFrame(application: Application, popup: WindowFacts): Promise<Frame | undefined> {
  const { bounds, owner } = popup;
  const nests = application.toolkit === 'qt' || application.toolkit === 'gtk4';
  const outer = owner && nests && (await frameOf(application, owner));
  if (!outer || !bounds) return undefined;
  const fitOf = async (node: Accessible): Promise<Fit | undefined> => {
    const own = await node.bounds();
    return own && centred(own, bounds, outer.scale, 2);
  };
  const [node, twin] = await nearest(
    await showingChildren(application.root),
    async (each) => (await fitOf(each)) !== undefined,
    async () => true,
  );
  const found = node && !twin && (await fitOf(node));
  return found ? { node, ...found } : undefined;
}

/**
 * Until the pointer has entered a new LibreOffice window, all below its menu bar is reported too high by the
 * bar's height. The pane that holds it all then lies elsewhere than the panel that it fills.
 */
export async function misplacedPane(frame: Frame, { program }: WindowFacts): Promise<Frame | undefined> {
  if (!/office/i.test(program)) return undefined;
  const paneIn = async (node: Accessible): Promise<Accessible | undefined> =>
    (await keep(await node.children(), async (child) => (await child.role()) === 'root pane'))[0];
  const [panel] = await nearest(
    [frame.node],
    async (node) => (await paneIn(node)) !== undefined,
    async (node) => node === frame.node || (await node.role()) === 'panel',
  );
  const pane = panel && (await paneIn(panel));
  const [own, area] = await Promise.all([pane?.bounds(), panel?.bounds()]);
  if (!pane || !own || !area || own.height !== area.height || (own.x === area.x && own.y === area.y))
    return undefined;
  const { x, y } = place(frame, { ...area, x: area.x - own.x, y: area.y - own.y });
  return { node: pane, scale: frame.scale, origin: { x, y }, whole: frame };
}
