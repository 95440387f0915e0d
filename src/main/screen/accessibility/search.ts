import { z } from 'zod';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { XConnection } from '../x11/connection.ts';
import { windowBounds } from '../x11/focus.ts';
import type { Accessible } from './accessible.ts';
import { type Application, frameOf } from './applications.ts';
import { withDeadline } from './bus.ts';
import { nameOf, shownText, tidy } from './context.ts';
import { misplacedPane } from './hit.ts';
import type { ControlQuery, Sighting } from './queries.ts';
import type { Reader } from './reader.ts';
import { keep, showingChildren } from './tree.ts';
import { openWindows, type WindowFacts } from './windows.ts';

const MOST_NODES = 4000;
const MENU = /^(menu|(check |radio )?menu item)$/;
const LEAF = /^(push button|scroll bar|separator|check box|radio button|slider|terminal)$/;
const LIST = /^(table|tree table|tree|list|list box|layered pane)$/;
const ROW = /^(table cell|list item|tree item|icon)$/;
/** Finer than any row or cell of a list. */
const GRID = { across: 64, down: 14, points: 1500 };
const SENSITIVE = 1 << 24;

/** A list too long to give its children still says what is at a point, and only what shows can be clicked. */
async function visibleRows(list: Accessible): Promise<Accessible[]> {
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

async function isWanted(node: Accessible, { role, named }: ControlQuery): Promise<boolean> {
  const own = await node.role();
  if (own !== role && !(role === 'entry' && (await node.has('editable')))) return false;
  const name = await nameOf(node);
  if (name) return named(name);
  return named('') || named(await shownText(node)) || named(tidy(await node.description()));
}

/** It walks the tree itself, since asking LibreOffice to search freezes it. */
async function walk({ root, engine }: Application, query: ControlQuery): Promise<Accessible[]> {
  const wantsMenu = MENU.test(query.role);
  async function inside(node: Accessible): Promise<Accessible[]> {
    const role = await node.role();
    if (LEAF.test(role)) return [];
    // GTK 2 does not mark an open menu's entries as showing.
    if (role === 'menu') return wantsMenu ? node.children() : [];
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

async function isEnabled(reader: Reader, { owner }: Application, node: Accessible, signal: AbortSignal) {
  const bus = await reader.bus();
  if (!bus) return true;
  const question = {
    destination: owner,
    path: node.path,
    interface: 'org.a11y.atspi.Accessible',
    member: 'GetState',
  };
  const [states = 0] = z.array(z.number()).parse(await withDeadline(bus, signal, (call) => call(question)));
  return (states & SENSITIVE) !== 0;
}

async function controlsIn(reader: Reader, windows: WindowFacts[], query: ControlQuery, signal: AbortSignal) {
  const controls: Sighting['controls'] = [];
  const [window] = windows;
  if (!window) return controls;
  await reader.ask(window, signal, async (application, deadline) => {
    const frames = await Promise.all(windows.map((each) => frameOf(application, each)));
    const frame = frames.find(Boolean);
    // A browser describes its page only once it has been asked about a point.
    if (application.engine) await Promise.all([frame?.node.attributes(), frame?.node.related('labelledBy')]);
    const misplaced = frame && /office/i.test(window.program) ? await misplacedPane(frame.node) : undefined;
    const scale = frame?.scale ?? 1;
    for (const node of await walk(application, query)) {
      const own = await node.bounds();
      if (!own) continue;
      const enabled =
        !/button|menu item|check box/.test(query.role) ||
        (await isEnabled(reader, application, node, deadline));
      for (const { x, y } of [{ x: 0, y: 0 }, ...(misplaced ? [misplaced.shift] : [])]) {
        const bounds: Rect = {
          x: (own.x + x) * scale,
          y: (own.y + y) * scale,
          width: own.width * scale,
          height: own.height * scale,
        };
        controls.push({ bounds, enabled });
      }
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
  const all = await unlessAborted(reader.display().then(openWindows), signal).catch(() => []);
  const windows = all.filter(({ program }) => tidy(program) === query.program);
  const processes = query.role ? [...Map.groupBy(windows, ({ pid }) => pid).values()] : [];
  const controls = await Promise.all(
    // A frozen program, or one that closes meanwhile, shows nothing.
    processes.map((own) => controlsIn(reader, own, query, signal).catch(() => [])),
  );
  return { windows: windows.flatMap(({ bounds }) => bounds ?? []), controls: controls.flat() };
}
