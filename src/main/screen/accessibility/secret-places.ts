import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Target } from '../../../shared/actions/effects.ts';
import type { Rect } from '../../../shared/geometry.ts';
import type { Redactor } from '../../secrets/redactor.ts';
import type { Range } from '../../secrets/traces.ts';
import { grown, intersection, union, without } from '../../util/rects.ts';
import { sleep } from '../../util/waiting.ts';
import { readShowing } from '../x11/own-windows.ts';
import type { Accessible } from './accessible.ts';
import type { Application } from './applications.ts';
import { placeholderOf, tidy } from './context.ts';
import { type Frame, frameOf, misplacedPane, screenBounds } from './frames.ts';
import type { SecretPlaces } from './queries.ts';
import type { Reader } from './reader.ts';
import { visibleRows } from './search.ts';
import { keep, lineage, showingChildren } from './tree.ts';
import { openWindows, type WindowFacts } from './windows.ts';

/** The display keeps the list, since a program outlasts the task, and the process, that typed into it. */
const PROPERTY = '_DESKHAND_TYPED_SECRETS';
/** `shown` is false while secrets have gone only into password fields. */
const Watched = z.array(z.object({ pid: z.number(), program: z.string(), shown: z.boolean() }));
type Watched = z.infer<typeof Watched>;

const MOST_NODES = 6000;
const MOST_TEXT = 1_000_000;
/** In a field, this much of a secret counts: the rest may have been refused, deleted or not typed yet. */
const TELLING_PART = 6;
const MARGIN = 2;
/** Covering a whole window blinds the model, so a slow program gets several tries, each longer than usual. */
const TRIES = { forMs: 4000, pauseMs: 200, patience: 4 };
const GRID = /^(table|tree table|tree|list|list box)$/;

/** All that shows, in the order in which it is read. */
async function showingBelow(node: Accessible, budget: { left: number }): Promise<Accessible[]> {
  if (--budget.left < 0) throw new Error('the program shows too much to read');
  const opaque = GRID.test(await node.role()) && (await node.children()).length === 0;
  const children = await (opaque ? visibleRows(node) : showingChildren(node));
  return [node, ...(await Promise.all(children.map((child) => showingBelow(child, budget)))).flat()];
}

/** A browser searches itself: that is quicker, and in a page what shows may be inside what does not. */
async function nodesOf({ root, engine }: Application, everything: boolean): Promise<Accessible[]> {
  const frames = await showingChildren(root);
  const budget = { left: MOST_NODES };
  const below = (frame: Accessible): Promise<Accessible[]> =>
    engine
      ? frame.search(
          { state: 'showing', roles: everything ? undefined : ['entry', 'password text'] },
          MOST_NODES,
        )
      : showingBelow(frame, budget);
  const nodes = (await Promise.all(frames.map(below))).flat();
  if (nodes.length >= MOST_NODES) throw new Error('the program shows too much to read');
  if (!engine || !everything) return nodes;
  // A new page is drawn before it is described, and an empty one with no address stands in until then.
  const pages = await keep(
    nodes,
    async (node) =>
      (await node.role()) === 'document web' && Boolean(await node.address()) && !(await node.has('busy')),
  );
  if (pages.length === 0) throw new Error('the browser has not described its page yet');
  return nodes;
}

/** Part of a control's text: the words themselves, or the rows that they run over. A one-line field goes whole. */
async function boundsOf(node: Accessible, text: string, { start, end }: Range): Promise<Rect | undefined> {
  const [whole, editable, multiline] = await Promise.all([
    node.bounds(),
    node.has('editable'),
    node.has('multiline'),
  ]);
  if (!whole || (editable && !multiline)) return whole;
  // Signs at either end of a secret are no part of its trace.
  const from =
    start - (/[^\s\p{L}\p{N}]*$/u.exec(text.slice(Math.max(0, start - 50), start))?.[0].length ?? 0);
  const to = end + (/^[^\s\p{L}\p{N}]*/u.exec(text.slice(end, end + 50))?.[0].length ?? 0);
  const offset = [...text.slice(0, from)].length;
  const boxes = await Promise.all(
    [...text.slice(from, to)].flatMap((each, index) =>
      /[\s\ufffc]/.test(each) ? [] : node.characterBounds(offset + index),
    ),
  );
  let box: Rect | undefined;
  for (const each of boxes) {
    if (!each) return whole;
    box = union(box, each);
  }
  // Chromium puts all the letters of a list's choice at one point.
  if (boxes.length > 1 && boxes.every((each) => isDeepStrictEqual(each, box))) return whole;
  return box && intersection(grown(box, MARGIN), grown(whole, MARGIN));
}

const holds = (secrets: Redactor, text: string): boolean =>
  secrets.find(text).length > 0 || secrets.traces(text).length > 0;

/** What a control draws without saying where: the choice in a closed list, or the hint in an empty field. */
async function unplacedText(node: Accessible, text: string): Promise<string> {
  if ((await node.role()) !== 'combo box')
    return !text && (await node.has('editable')) ? placeholderOf(node) : '';
  const lists = [node, ...(await node.children())];
  const chosen = await Promise.all(lists.map(async (list) => (await list.selectedChild())?.name()));
  return [text, ...chosen].join('\n');
}

/** Part of a control, in its program's own pixels. */
interface Place {
  node: Accessible;
  part: Rect;
}

async function onScreen({ node, part }: Place, frames: Frame[]): Promise<Rect> {
  const around = (await lineage(node)).flatMap((each) => frames.filter((frame) => frame.node === each.node));
  const frame = around[0] ?? frames[0];
  const [own, real] = await Promise.all([node.bounds(), frame && screenBounds(frame, node)]);
  if (!own || !real) throw new Error('the control is in no window');
  const scale = real.width / own.width;
  const [x, y] = [real.x + (part.x - own.x) * scale, real.y + (part.y - own.y) * scale];
  return { x, y, width: part.width * scale, height: part.height * scale };
}

async function secretsAmong(nodes: Accessible[], secrets: Redactor): Promise<Place[]> {
  const read = await Promise.all(
    nodes.map(async (node) => ({ node, text: await node.text(MOST_TEXT), name: await node.name() })),
  );
  // A secret may be spread over several controls, as over the boxes for a code.
  const all = read.map(({ text }) => text).join('\n');
  const ranges = [...secrets.find(all), ...secrets.traces(all)];
  let next = 0;
  const partsOf = async ({ node, text, name }: (typeof read)[number]): Promise<(Rect | undefined)[]> => {
    const from = next;
    next += text.length + 1;
    if (text.length >= MOST_TEXT || holds(secrets, await unplacedText(node, text)))
      return [await node.bounds()];
    const own = ranges
      .map(({ start, end }) => ({ start: Math.max(0, start - from), end: Math.min(text.length, end - from) }))
      .filter(({ start, end }) => start < end);
    if (text && (await node.has('editable'))) own.push(...secrets.traces(text, TELLING_PART));
    if (own.length > 0) return Promise.all(own.map((range) => boundsOf(node, text, range)));
    // The name of a window or a page is its title, which shows elsewhere.
    const named =
      holds(secrets, name) &&
      !/^(frame|window|dialog|document|internal frame|panel|scroll pane)/.test(await node.role());
    return named ? [await node.bounds()] : [];
  };
  const places = read.map(async (each) => {
    const parts = (await partsOf(each)).filter((part) => part !== undefined);
    if (parts.length === 0 || !(await each.node.mayBeStale()))
      return parts.map((part) => ({ node: each.node, part }));
    // Its row may be anywhere in the list by now.
    const list = (await lineage(each.node)).find(({ role }) => GRID.test(role))?.node;
    const part = await list?.bounds();
    return list && part ? [{ node: list, part }] : [];
  });
  return (await Promise.all(places)).flat();
}

export function openSecretPlaces(reader: Reader): SecretPlaces {
  let known: Watched | undefined;

  async function watched(): Promise<Watched> {
    if (known) return known;
    const x = await reader.display();
    const stored = await x.textProperty(x.root, PROPERTY);
    known = await Promise.try(() => Watched.parse(JSON.parse(stored ?? '[]'))).catch(() => []);
    return known;
  }

  /** The windows of the target's program whose controls can be read. */
  async function readable({ program }: Target, signal: AbortSignal): Promise<WindowFacts[]> {
    const windows = (await openWindows(await reader.display())).filter(
      (each) => tidy(each.program) === program,
    );
    const frames = await Promise.all(
      windows.map((window) =>
        reader
          .ask(window, signal, (application) => frameOf(application, window), TRIES.patience)
          .catch(() => undefined),
      ),
    );
    return windows.filter((_, index) => frames[index]);
  }

  /** Does something with each watched program that has a window, and gives undefined for one that does not answer. */
  async function eachProgram<T>(
    signal: AbortSignal,
    job: (application: Application, windows: WindowFacts[], shown: boolean) => Promise<T | undefined>,
  ): Promise<{ pid: number; windows: WindowFacts[]; result: T | undefined }[]> {
    const programs = await watched();
    const open = programs.length > 0 ? await openWindows(await reader.display()) : [];
    const results = programs.map(async ({ pid, program, shown }) => {
      const windows = open.filter((each) => each.pid === pid && each.program === program);
      const [first] = windows;
      if (!first) return [];
      const ask = () =>
        reader.ask(first, signal, (application) => job(application, windows, shown), TRIES.patience);
      return [{ pid, windows, result: await patiently(ask, signal) }];
    });
    return (await Promise.all(results)).flat();
  }

  return {
    async canFollow(target, signal) {
      // A sheet shows a cell's text in its formula bar and over the cells beside it, and tells of neither.
      const isField = target.editable
        ? !target.role.startsWith('table')
        : /^(password text|terminal)$/.test(target.role);
      if (!target.readable || !isField) return false;
      const { bounds } = target;
      return (await readable(target, signal)).some(
        (window) => !bounds || (window.bounds && intersection(window.bounds, bounds)),
      );
    },

    async follow(target, shown, signal) {
      const x = await reader.display();
      const [before, open, windows] = await Promise.all([
        watched(),
        openWindows(x),
        readable(target, signal),
      ]);
      const programs = new Map(
        before.filter(({ pid }) => open.some((each) => each.pid === pid)).map((each) => [each.pid, each]),
      );
      for (const { pid, program } of windows)
        if (pid !== undefined)
          programs.set(pid, { pid, program, shown: shown || Boolean(programs.get(pid)?.shown) });
      known = [...programs.values()];
      const [name, type] = await Promise.all([x.atom(PROPERTY), x.atom('UTF8_STRING')]);
      await x.request('ChangeProperty', 0, x.root, name, type, 8, Buffer.from(JSON.stringify(known)));
      return windows.length > 0;
    },

    async mayShow(secrets, signal) {
      const programs = await eachProgram(signal, async (application, _windows, shown) => {
        if (shown) return true;
        const nodes = await nodesOf(application, false);
        const hidden = await keep(nodes, async (node) => (await node.role()) === 'password text');
        return hidden.length > 0 || (await secretsAmong(nodes, secrets)).length > 0;
      });
      return programs.some(({ result }) => result !== false);
    },

    async find(secrets, signal) {
      const programs = await eachProgram(signal, async (application, windows, shown) => {
        const framesOf = async (window: WindowFacts): Promise<Frame[]> => {
          const frame = await frameOf(application, window);
          return [frame, frame && (await misplacedPane(frame, window))].filter((each) => each !== undefined);
        };
        const frames = (await Promise.all(windows.map(framesOf))).flat();
        if (frames.length === 0) return undefined;
        const places = await secretsAmong(await nodesOf(application, shown), secrets);
        return Promise.all(places.map((place) => onScreen(place, frames)));
      });
      const x = await reader.display();
      const covers = programs.map(async ({ pid, windows, result }) => {
        const { parts } = await readShowing(x, (window) => window.pid === pid);
        if (!result) return parts;
        const inside = result.flatMap((place) => parts.flatMap((part) => intersection(place, part) ?? []));
        if (!windows.some(({ title }) => holds(secrets, title))) return inside;
        // The window manager shows a title in the window's frame, and a panel among its buttons.
        const frames = windows.reduce(
          (rest, { bounds }) => (bounds ? rest.flatMap((part) => without(part, bounds)) : rest),
          parts,
        );
        return [...inside, ...frames, ...(await readShowing(x, ({ dock }) => dock)).parts];
      });
      return (await Promise.all(covers)).flat();
    },
  };
}

/** Undefined when the program has not answered any try. */
async function patiently<T>(ask: () => Promise<T | undefined>, signal: AbortSignal): Promise<T | undefined> {
  for (const end = performance.now() + TRIES.forMs; ; ) {
    const answer = await ask().catch(() => undefined);
    signal.throwIfAborted();
    if (answer !== undefined || performance.now() > end) return answer;
    await sleep(TRIES.pauseMs, signal);
  }
}
