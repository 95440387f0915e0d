import type { Point, Rect } from '../../../shared/geometry.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { XConnection } from '../x11/connection.ts';
import { windowBounds } from '../x11/focus.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { nameOf, shownText, tidy } from './context.ts';
import { type Frame, frameOf, misplacedPane, nestedFrame, screenBounds } from './frames.ts';
import type { ControlQuery, Sighting } from './queries.ts';
import type { Reader } from './reader.ts';
import { keep, lineage, showingChildren } from './tree.ts';
import { openPopups, openWindows, type WindowFacts } from './windows.ts';

const MOST_NODES = 4000;
const MENU = /^(menu|(check |radio )?menu item)$/;
const LEAF = /^(push button|scroll bar|separator|check box|radio button|slider|terminal)$/;
const LIST = /^(table|tree table|tree|list|list box|layered pane)$/;
const ROW = /^(table cell|list item|tree item|icon)$/;
/** Finer than any row or cell of a list. */
const GRID = { across: 64, down: 14, points: 1500 };
const SCAN = 8;

/** A list too long to give its children still says what is at a point, and only what shows can be clicked. */
export async function visibleRows(list: Accessible): Promise<Accessible[]> {
  const area = await list.bounds();
  if (!area) return [];
  const points: Point[] = [];
  for (let y = GRID.down / 2; y < area.height && points.length < GRID.points; y += GRID.down) {
    for (let x = GRID.across / 2; x < area.width; x += GRID.across)
      points.push({ x: area.x + x, y: area.y + y });
  }
  const hits = await Promise.all(points.map((point) => list.childAt(point)));
  return [...new Set(hits.filter((hit) => hit !== undefined))];
}

/** Every cell that shows of a table too long to give its children, however narrow or merged its columns are. */
export async function visibleCells(table: Accessible): Promise<Accessible[]> {
  const area = await table.bounds();
  if (!area) return [];
  const right = area.x + area.width;
  const heights = Array.from(
    { length: Math.floor(area.height / SCAN) },
    (_, step) => area.y + 2 + step * SCAN,
  );
  const probes = [area.x + SCAN, area.x + area.width / 2, right - 3 * SCAN];
  const hits = await Promise.all(heights.map((y) => Promise.all(probes.map((x) => table.childAt({ x, y })))));
  const rows = heights.filter((_, row) => hits[row]?.some((hit, at) => hit && hit !== hits[row - 1]?.[at]));
  const across = async (y: number): Promise<Accessible[]> => {
    const cells: Accessible[] = [];
    for (let x = area.x + 2; x < right; ) {
      const cell = await table.childAt({ x, y });
      const own = await cell?.bounds();
      if (cell) cells.push(cell);
      x = own && own.x + own.width + 2 > x ? own.x + own.width + 2 : x + SCAN;
    }
    return cells;
  };
  return [...new Set((await Promise.all(rows.map(across))).flat())];
}

async function isWanted(node: Accessible, { role, named }: ControlQuery): Promise<boolean> {
  const own = await node.role();
  if (own !== role && !(role === 'entry' && (await node.has('editable')))) return false;
  const name = await nameOf(node);
  if (name) return named(name);
  return named('') || named(await shownText(node)) || named(tidy(await node.description()));
}

/** It walks the tree itself, since asking LibreOffice to search freezes it. */
async function walk({ root, engine, toolkit }: Application, query: ControlQuery): Promise<Accessible[]> {
  const wantsMenu = MENU.test(query.role);
  async function inside(node: Accessible): Promise<Accessible[]> {
    const role = await node.role();
    // GTK 4 hangs a menu under its button.
    if (LEAF.test(role) && toolkit !== 'gtk4') return [];
    // GTK 2 does not mark an open menu's entries as showing.
    if (role === 'menu' && toolkit !== 'gtk4') return wantsMenu ? node.children() : [];
    if (LIST.test(role) && !engine && !ROW.test(query.role) && role !== 'layered pane' && role !== 'list box')
      return [];
    const opaque = LIST.test(role) && ROW.test(query.role) && (await node.children()).length === 0;
    return opaque ? visibleRows(node) : showingChildren(node);
  }
  const found: Accessible[] = [];
  let level = await showingChildren(root);
  for (let seen = 0; level.length > 0; ) {
    seen += level.length;
    // Half a search could miss a twin.
    if (seen > MOST_NODES) return [];
    const [wanted, below] = await Promise.all([
      keep(level, (node) => isWanted(node, query)),
      Promise.all(level.map(inside)),
    ]);
    found.push(...wanted);
    level = below.flat();
  }
  return found;
}

/** GTK 4 counts from each window's and each menu's own corner, so no other frame will do there. */
async function frameAround(control: Accessible, frames: Frame[]): Promise<Frame | undefined> {
  const isGtk4 = (await control.toolkit()) === 'gtk4';
  for (const { node, role } of await lineage(control)) {
    const frame = frames.find((each) => each.node === node);
    if (frame || (isGtk4 && role === 'menu')) return frame;
  }
  return isGtk4 ? undefined : frames[0];
}

async function controlsIn(reader: Reader, windows: WindowFacts[], query: ControlQuery, signal: AbortSignal) {
  const controls: Sighting['controls'] = [];
  const [window] = windows;
  if (!window) return controls;
  await reader.ask(window, signal, async (application) => {
    const read = async (each: WindowFacts): Promise<Frame[]> => {
      const frame = (await frameOf(application, each)) ?? (await nestedFrame(application, each));
      if (!frame) return [];
      // A browser describes its page only once it has been asked these.
      if (frame.engine) await Promise.all([frame.node.attributes(), frame.node.related('labelledBy')]);
      const pane = await misplacedPane(frame, each);
      return pane ? [frame, pane] : [frame];
    };
    const frames = (await Promise.all(windows.map(read))).flat();
    for (const node of await walk(application, query)) {
      const frame = await frameAround(node, frames);
      const bounds = frame && (await screenBounds(frame, node));
      const enabled = !/button|menu item|check box/.test(query.role) || (await node.has('sensitive'));
      if (bounds) controls.push({ bounds, enabled });
    }
    return undefined;
  });
  return controls;
}

/** A window that names no program is not among the open ones, so any top window could be it. */
async function topWindows(x: XConnection): Promise<Rect[]> {
  const managed = await x.numberProperty(x.root, '_NET_CLIENT_LIST');
  const ids = managed.length > 0 ? managed : (await x.request('QueryTree', x.root)).children;
  const bounds = await Promise.all(ids.map((id) => windowBounds(x, id).catch(() => undefined)));
  return bounds.filter((each) => each !== undefined);
}

export async function findControls(
  reader: Reader,
  query: ControlQuery,
  signal: AbortSignal,
): Promise<Sighting> {
  if (!query.program) {
    return {
      windows: await unlessAborted(reader.display().then(topWindows), signal).catch(() => []),
      controls: [],
    };
  }
  const list = async (read: typeof openWindows): Promise<WindowFacts[]> => {
    const all = await unlessAborted(reader.display().then(read), signal).catch(() => []);
    return all.filter(({ program }) => tidy(program) === query.program);
  };
  const [windows, popups] = await Promise.all([list(openWindows), list(openPopups)]);
  const processes = query.role ? [...Map.groupBy([...windows, ...popups], ({ pid }) => pid).values()] : [];
  const controls = await Promise.all(
    // A frozen program, or one that closes meanwhile, shows nothing.
    processes.map((own) => controlsIn(reader, own, query, signal).catch(() => [])),
  );
  return { windows: windows.flatMap(({ bounds }) => bounds ?? []), controls: controls.flat() };
}
