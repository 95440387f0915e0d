import type { Point, Rect } from '../../../shared/geometry.ts';
import type { XConnection } from '../x11/connection.ts';
import { unlessClosed } from '../x11/focus.ts';
import { kindOf } from './program-kinds.ts';

/** What the X server knows about where input goes. */
export interface WindowFacts {
  id?: number;
  program: string;
  title: string;
  pid?: number;
  bounds?: Rect;
  /** Its bounds without the shadow that it draws itself. */
  content?: Rect;
  active?: boolean;
  /** It is a file chooser, and this program gets the file. */
  choosesFileFor?: string;
  /** A menu or the like, which the window manager does not manage. */
  popup?: boolean;
  /** The window that opened a popup. */
  owner?: WindowFacts;
  /** Drawn by the window manager: a frame, its panel, its menus or the bare desktop. */
  manager?: boolean;
  /** One of those menus. */
  menu?: boolean;
}

const POINTER_ROOT = 1;
const VIEWABLE = 2;
const INPUT_OUTPUT = 1;
const MAX_DEPTH = 32;
/** These also draw launchers and password prompts, so not all of theirs is harmless. */
const SHELLS = /gnome shell|mutter|muffin|cinnamon|budgie|gala|enlightenment/i;
/** These show a file chooser on behalf of another program. */
const LENDS_CHOOSER = /portal|^kdialog$/i;

/** The server numbers each client's windows from a base of its own. */
function sameClient(x: XConnection, a: number, b: number): boolean {
  return ((a ^ b) & ~Number(Reflect.get(x.setup, 'resource_mask'))) === 0;
}

async function titleOf(x: XConnection, id: number): Promise<string> {
  const [modern, old] = await Promise.all([
    x.textProperty(id, '_NET_WM_NAME'),
    x.textProperty(id, 'WM_NAME'),
  ]);
  return modern ?? old ?? '';
}

async function programOf(x: XConnection, id: number): Promise<string> {
  const [instance = '', name] = (await x.textProperty(id, 'WM_CLASS'))?.split('\0') ?? [];
  return name || instance;
}

async function choosesFileFor(x: XConnection, id: number, program: string): Promise<string | undefined> {
  if (!LENDS_CHOOSER.test(program))
    return (await x.textProperty(id, 'WM_WINDOW_ROLE')) === 'GtkFileChooserDialog' ? program : undefined;
  const [parent] = await x.numberProperty(id, 'WM_TRANSIENT_FOR');
  return parent ? unlessClosed(programOf(x, parent)) : undefined;
}

async function factsOf(x: XConnection, id: number): Promise<WindowFacts> {
  const [program, title, [pid], { width, height }, origin, attributes, shadow, [active]] = await Promise.all([
    programOf(x, id),
    titleOf(x, id),
    x.numberProperty(id, '_NET_WM_PID'),
    x.request('GetGeometry', id),
    x.request('TranslateCoordinates', id, x.root, 0, 0),
    x.request('GetWindowAttributes', id),
    x.numberProperty(id, '_GTK_FRAME_EXTENTS'),
    x.numberProperty(x.root, '_NET_ACTIVE_WINDOW'),
  ]);
  const [left = 0, right = 0, top = 0, bottom = 0] = shadow;
  return {
    id,
    program,
    title,
    pid,
    bounds: { x: origin.destX, y: origin.destY, width, height },
    content: {
      x: origin.destX + left,
      y: origin.destY + top,
      width: width - left - right,
      height: height - top - bottom,
    },
    active: active === id,
    popup: attributes.overrideRedirect !== 0,
    choosesFileFor: await choosesFileFor(x, id, program),
  };
}

/** A popup often has no class, and never the title of the window that opened it. */
async function withOwner(x: XConnection, id: number, popup: WindowFacts): Promise<WindowFacts> {
  const [[parent], clients] = await Promise.all([
    x.numberProperty(id, 'WM_TRANSIENT_FOR'),
    x.numberProperty(x.root, '_NET_CLIENT_LIST_STACKING'),
  ]);
  const ownerId =
    clients.find((each) => each === parent) ?? clients.findLast((each) => sameClient(x, each, id));
  const owner = ownerId === undefined ? undefined : await unlessClosed(factsOf(x, ownerId));
  return owner
    ? { ...popup, program: owner.program, title: owner.title, pid: popup.pid ?? owner.pid, owner }
    : popup;
}

async function managerWindow(x: XConnection): Promise<number | undefined> {
  return (await x.numberProperty(x.root, '_NET_SUPPORTING_WM_CHECK'))[0];
}

async function isMenu(x: XConnection, id: number): Promise<boolean> {
  const [types, ...menuTypes] = await Promise.all([
    x.numberProperty(id, '_NET_WM_WINDOW_TYPE'),
    ...['MENU', 'POPUP_MENU', 'DROPDOWN_MENU', 'COMBO'].map((type) => x.atom(`_NET_WM_WINDOW_TYPE_${type}`)),
  ]);
  return types.some((type) => menuTypes.includes(type));
}

/** The chain leads from a child of the root down to the window that gets the input; it is empty for the root. */
async function describeChain(x: XConnection, chain: number[]): Promise<WindowFacts> {
  const [manager, classes] = await Promise.all([
    managerWindow(x),
    Promise.all(chain.map((id) => x.property(id, 'WM_CLASS'))),
  ]);
  const isForeign = (id: number): boolean => manager === undefined || !sameClient(x, id, manager);
  const client = chain.find((id, index) => isForeign(id) && classes[index]) ?? chain.find(isForeign);
  if (client !== undefined) {
    const facts = await factsOf(x, client);
    return facts.popup ? withOwner(x, client, facts) : facts;
  }
  const program = (manager !== undefined && (await titleOf(x, manager))) || 'Desktop';
  const [top] = chain;
  const framed = top === undefined ? undefined : (await x.request('QueryTree', top)).children.find(isForeign);
  const title = framed === undefined ? '' : await titleOf(x, framed);
  const menu = top !== undefined && framed === undefined && (await isMenu(x, top));
  return { program, title, menu, manager: framed !== undefined || !SHELLS.test(program) };
}

export async function windowAt(x: XConnection, point: Point): Promise<WindowFacts> {
  const chain: number[] = [];
  for (let id = x.root; chain.length < MAX_DEPTH; chain.push(id)) {
    id = (await x.request('TranslateCoordinates', x.root, id, Math.round(point.x), Math.round(point.y)))
      .child;
    if (id === 0) break;
  }
  return describeChain(x, chain);
}

/** From the bottom up. */
async function popupIds(x: XConnection): Promise<number[]> {
  const { children } = await x.request('QueryTree', x.root);
  const attributes = await Promise.all(
    children.map((id) => unlessClosed(x.request('GetWindowAttributes', id))),
  );
  return children.filter((_, index) => {
    const each = attributes[index];
    return each?.overrideRedirect && each.mapState === VIEWABLE && each.klass === INPUT_OUTPUT;
  });
}

export async function openPopups(x: XConnection): Promise<WindowFacts[]> {
  const all = await Promise.all((await popupIds(x)).map((id) => unlessClosed(describeChain(x, [id]))));
  return all.filter((facts) => facts !== undefined);
}

/** The popup on top, if it is of a kind that takes the keyboard without taking the focus. */
async function grabbingPopup(x: XConnection, focus: number): Promise<WindowFacts | undefined> {
  const popups = await popupIds(x);
  for (const id of popups.reverse()) {
    const [menu, classes] = await Promise.all([isMenu(x, id), x.textProperty(id, 'WM_CLASS')]);
    if (!menu && kindOf(classes?.split('\0')[1] ?? '') !== 'launcher') continue;
    const facts = await unlessClosed(describeChain(x, [id]));
    if (facts && (!menu || facts.manager || sameClient(x, id, focus))) return facts;
  }
  return undefined;
}

/** The window with the focus, and the menu or launcher that may be taking its keys. */
export async function focusedWindow(x: XConnection): Promise<{ window: WindowFacts; popup?: WindowFacts }> {
  const { focus } = await x.request('GetInputFocus');
  const locate = async (): Promise<WindowFacts> => {
    if (focus === POINTER_ROOT || focus === x.root) {
      const { rootX, rootY } = await x.request('QueryPointer', x.root);
      return windowAt(x, { x: rootX, y: rootY });
    }
    const chain: number[] = [];
    for (let id = focus; id !== 0 && id !== x.root; id = (await x.request('QueryTree', id)).parent) {
      chain.unshift(id);
    }
    return describeChain(x, chain);
  };
  const [window, popup] = await Promise.all([locate(), grabbingPopup(x, focus)]);
  return { window, popup };
}

/** The programs' own windows, without panels and desktop backgrounds. */
export async function openWindows(x: XConnection): Promise<WindowFacts[]> {
  const managed = await x.numberProperty(x.root, '_NET_CLIENT_LIST');
  const ids = managed.length > 0 ? managed : (await x.request('QueryTree', x.root)).children;
  const furniture = await Promise.all(
    ['DOCK', 'DESKTOP'].map((type) => x.atom(`_NET_WM_WINDOW_TYPE_${type}`)),
  );
  const read = async (id: number): Promise<WindowFacts | undefined> => {
    const [facts, types, { mapState }] = await Promise.all([
      factsOf(x, id),
      x.numberProperty(id, '_NET_WM_WINDOW_TYPE'),
      x.request('GetWindowAttributes', id),
    ]);
    const shown = managed.length > 0 || (mapState === VIEWABLE && !facts.popup);
    return shown && facts.program && !types.some((type) => furniture.includes(type)) ? facts : undefined;
  };
  return (await Promise.all(ids.map((id) => unlessClosed(read(id))))).filter((facts) => facts !== undefined);
}
