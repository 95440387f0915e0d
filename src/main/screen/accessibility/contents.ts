import type { Rect } from '../../../shared/geometry.ts';
import { intersection } from '../../util/rects.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { nameOf, placeholderOf, tidy } from './context.ts';
import { type Frame, frameOf, misplacedPane, nestedFrame, screenBounds } from './frames.ts';
import { LONGEST_TEXT, type Shown } from './queries.ts';
import { openChoices, openMenu } from './reader.ts';
import { visibleCells, visibleRows } from './search.ts';
import { keep, showingChildren } from './tree.ts';
import type { WindowFacts } from './windows.ts';

const MOST_NODES = 5000;
/** In pixels. Less is only a margin. */
const LEAST_HIDDEN = 12;
const NOWHERE = { x: 0, y: 0, width: 0, height: 0 };

const CONTROL =
  /^((push|toggle|radio) button|push button menu|link|check box|switch|(check |radio )?menu item|slider|(table )?(column|row) header)$/;
const FIELD = /^(entry|password text|spin button|terminal|editbar)$/;
const ITEM = /^(list item|tree item|table cell)$/;
const TABLE = /^(table|tree table|tree)$/;
const LIST = /^(list|list box|layered pane|document text)$/;
const WORDS = /^(label|static|text|heading|paragraph|caption|status bar|notification)$/;
/** With nothing in it that is described, even a scroll pane holds something that its program draws itself. */
const PAINTED = /^(canvas|drawing area|unknown|(scroll|directory) pane)$/;
const SKIPPED = /^(scroll bar|separator|ruler|tool tip|tearoff menu item)$/;
const CLIPS = /^(scroll pane|viewport|document .*|table|tree table)$/;

interface Around {
  frame: Frame;
  /** A part of the window that counts from another origin. */
  pane?: Frame;
  /** Nothing outside this can be seen. */
  clip: Rect;
  /** Shared by the whole reading. */
  tally: { left: number; scrolled?: boolean };
  isOffice?: boolean;
  inPage?: boolean;
  inToolbar?: boolean;
  /** The row of a list, whose words can be clicked. */
  item?: Accessible;
}

async function statesOf(node: Accessible): Promise<Shown['states']> {
  const [sensitive, enabled, checked, pressed, selected, focused] = await Promise.all(
    (['sensitive', 'enabled', 'checked', 'pressed', 'selected', 'focused'] as const).map((state) =>
      node.has(state),
    ),
  );
  return { disabled: !sensitive && !enabled, checked: checked || pressed, selected, focused };
}

/** The words in a control that has no name of its own. */
async function wordsIn(node: Accessible, depth = 3): Promise<string> {
  const own = (await nameOf(node)) || tidy(await node.text(LONGEST_TEXT));
  if (own || depth === 0) return own;
  const children = await keep(await node.children(), async (child) => (await child.role()) !== 'menu');
  const parts = await Promise.all(children.slice(0, 6).map((child) => wordsIn(child, depth - 1)));
  return tidy([...new Set(parts)].join(' '));
}

async function choiceIn(box: Accessible): Promise<string> {
  const lists = [box, ...(await box.children())];
  const chosen = await Promise.all(lists.map(async (list) => (await list.selectedChild())?.name()));
  return chosen.find(Boolean) ?? tidy(await box.text(LONGEST_TEXT));
}

async function cellsOf(table: Accessible, around: Around): Promise<Shown[]> {
  const listed = await showingChildren(table);
  const home = await (await table.parent())?.role();
  const isSheet = home === 'document spreadsheet';
  // Writer names a cell after its place, and keeps its words in paragraphs.
  const wordsOf = async (cell: Accessible): Promise<string> => {
    const parts = home === 'document text' ? await cell.children() : [cell];
    return (await Promise.all(parts.map((part) => wordsIn(part)))).join(' ');
  };
  const read = async (cell: Accessible): Promise<Shown[]> => {
    const whole = await screenBounds(around.frame, cell);
    const bounds = whole && intersection(whole, around.clip);
    if (!bounds) return [];
    const [name, value, states] = await Promise.all([
      isSheet ? cell.name() : '',
      isSheet ? cell.text(LONGEST_TEXT) : wordsOf(cell),
      statesOf(cell),
    ]);
    return [{ role: 'table cell', name, value, bounds, states, table: table.path }];
  };
  return (await Promise.all((listed.length > 0 ? listed : await visibleCells(table)).map(read))).flat();
}

/** Toolkits list their widgets as they were added, so that a label may follow what it names. */
async function inReadingOrder(nodes: Accessible[]): Promise<Accessible[]> {
  const placed = await Promise.all(
    nodes.map(async (node) => ({ node, ...NOWHERE, ...(await node.bounds()) })),
  );
  const rows: (typeof placed)[] = [];
  for (const each of placed.sort((a, b) => a.y - b.y)) {
    const row = rows.at(-1);
    if (row?.every(({ y, height }) => each.y < y + height / 2)) row.push(each);
    else rows.push([each]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x).map(({ node }) => node));
}

async function childrenOf(node: Accessible, role: string, { inPage }: Around): Promise<Accessible[]> {
  const all = await node.children();
  if (!inPage)
    return inReadingOrder(
      await (all.length === 0 && LIST.test(role) ? visibleRows(node) : showingChildren(node)),
    );
  // What shows in a page may be inside a box that has no size.
  if (all.length > 0)
    return keep(all, async (child) => (await child.has('showing')) || !(await child.bounds()));
  if (!(await node.text(LONGEST_TEXT)).includes('\uFFFC')) return [];
  const below = await node.search({ state: 'showing' }, MOST_NODES);
  return keep(below, async (each) => (await each.parent()) === node);
}

/** Firefox has no nodes for plain text: a block's words stand around the marks for its children. */
async function withOwnWords(
  node: Accessible,
  parts: Map<Accessible, Shown[]>,
  words: (text: string) => Shown[],
): Promise<Shown[]> {
  const [first = '', ...rest] = (await node.text(LONGEST_TEXT)).split('\uFFFC');
  const all = await node.children();
  if (rest.length !== all.length)
    return [...words([first, ...rest].join(' ')), ...[...parts.values()].flat()];
  return [
    ...words(first),
    ...all.flatMap((child, index) => [...(parts.get(child) ?? []), ...words(rest[index] ?? '')]),
  ];
}

async function overflows(viewport: Accessible, children: Accessible[]): Promise<boolean> {
  const [own = NOWHERE, ...inner] = await Promise.all([viewport, ...children].map((node) => node.bounds()));
  return inner.some(
    (each = NOWHERE) => Math.max(each.height - own.height, each.width - own.width) > LEAST_HIDDEN,
  );
}

async function visit(node: Accessible, outer: Around, isTop = false): Promise<Shown[]> {
  if (--outer.tally.left < 0) return [];
  const frame = node === outer.pane?.node ? outer.pane : outer.frame;
  const [role, whole, editable] = await Promise.all([
    node.role(),
    screenBounds(frame, node),
    node.has('editable'),
  ]);
  const bounds = whole && intersection(whole, outer.clip);
  if (SKIPPED.test(role) || (whole && !bounds && !outer.inPage)) return [];
  // LibreOffice describes a menu bar of its own besides the one that shows.
  if (role === 'menu bar' && outer.isOffice && (await (await node.parent())?.role()) === 'root pane')
    return [];
  const around: Around = {
    ...outer,
    frame,
    clip: (CLIPS.test(role) && bounds) || outer.clip,
    inPage: outer.inPage || role === 'document web',
    inToolbar: outer.inToolbar || role === 'tool bar',
    item: ITEM.test(role) && !outer.inPage ? node : outer.item,
  };
  const { inPage, inToolbar, item } = around;
  const entry = async (as: string, name: string, value?: string, of = node): Promise<Shown[]> =>
    bounds ? [{ role: as, name, value, bounds, states: await statesOf(of), inToolbar, inPage }] : [];
  const named = async (): Promise<string> =>
    (await wordsIn(node)) || tidy((await node.description()).replace(/<[^>]*>/g, ' '));
  const inside = async (): Promise<Map<Accessible, Shown[]>> => {
    const children = await childrenOf(node, role, around);
    return new Map(
      await Promise.all(children.map(async (child) => [child, await visit(child, around)] as const)),
    );
  };
  const below = async (): Promise<Shown[]> => [...(await inside()).values()].flat();

  if (CONTROL.test(role) || (role === 'menu' && !isTop && !inPage && (await node.toolkit()) !== 'gtk4'))
    return entry(role, await named());
  if (role === 'page tab') return [...(await entry(role, await named())), ...(inPage ? [] : await below())];
  if (role === 'icon' && !inPage && !item)
    return (await node.implements('Text')) ? entry('list item', await named()) : [];
  if (role === 'combo box' && !editable) {
    const [name, choice, field] = await Promise.all([
      nameOf(node),
      choiceIn(node),
      keep(await showingChildren(node), (child) => child.has('editable')),
    ]);
    const typed = await field[0]?.text(LONGEST_TEXT);
    return entry(role, name === choice ? '' : name, typed ?? choice, field[0]);
  }
  if (TABLE.test(role) && !inPage)
    return (await node.mayBeStale()) ? entry('canvas', '') : cellsOf(node, around);
  const isArea = role === 'text' && !inPage && (await node.has('multiline'));
  if (FIELD.test(role) || isArea || (editable && (await node.implements('Text')) && !ITEM.test(role))) {
    const [name, text, multiline] = await Promise.all([
      nameOf(node),
      node.text(LONGEST_TEXT),
      node.has('multiline'),
    ]);
    // A page's editor keeps its words in blocks of its own.
    if (text.includes('\uFFFC') && inPage) return [...(await entry('text area', name)), ...(await below())];
    const as = /^(password text|terminal|paragraph)$/.test(role) ? role : multiline ? 'text area' : 'entry';
    return entry(as, name || (await placeholderOf(node)) || tidy(await node.description()), text);
  }

  const parts = await inside();
  if (role === 'viewport' && !inPage && (await overflows(node, [...parts.keys()])))
    around.tally.scrolled = true;
  const words = (text: string): Shown[] =>
    bounds && text.trim()
      ? [{ role: 'static', name: '', value: text, bounds, states: {}, inToolbar, inPage }]
      : [];
  if (inPage && frame.engine === 'gecko') return withOwnWords(node, parts, words);
  const found = [...parts.values()].flat();
  if (await node.hidesRows()) return [...found, ...(await entry('canvas', ''))];
  if (found.length > 0) return found;
  if (item && (node === item || WORDS.test(role))) {
    const name = await wordsIn(node, 0);
    return name ? entry('list item', name, undefined, item) : [];
  }
  if (WORDS.test(role)) return words((await node.text(LONGEST_TEXT)) || (await node.name()));
  return PAINTED.test(role) ? entry('canvas', '') : [];
}

/** What a window shows, in the order of its tree. Undefined when its program does not describe it. */
export async function contentsOf(
  application: Application,
  window: WindowFacts,
): Promise<{ shown: Shown[]; cut: boolean; scrolled: boolean } | undefined> {
  const frame = await frameOf(application, window);
  if (!frame || !window.bounds) return undefined;
  const tally = { left: MOST_NODES, scrolled: false };
  const pane = await misplacedPane(frame, window);
  const all = await visit(
    frame.node,
    { frame, pane, clip: window.bounds, tally, isOffice: /office/i.test(window.program) },
    true,
  );
  // Qt makes a new object each time that it is asked what is at a point.
  const shown = [
    ...new Map(
      all.map((each) => [JSON.stringify([each.role, each.name, each.value, each.bounds]), each]),
    ).values(),
  ];
  return shown.length > 0 ? { shown, cut: tally.left < 0, scrolled: tally.scrolled } : undefined;
}

/** What a menu, or another popup, shows. */
export async function popupContents(application: Application, popup: WindowFacts): Promise<Shown[]> {
  if (!popup.bounds) return [];
  const around = { clip: popup.bounds, tally: { left: MOST_NODES } };
  const nested = await nestedFrame(application, popup);
  if (nested) return visit(nested.node, { ...around, frame: nested }, true);
  const { entries, frame } = await openMenu(application, popup);
  const choices = entries.length > 0 ? entries : await openChoices(application, popup);
  if (choices.length > 0)
    return (await Promise.all(choices.map((each) => visit(each, { ...around, frame })))).flat();
  const own = await frameOf(application, popup);
  return own ? visit(own.node, { ...around, frame: own }, true) : [];
}
