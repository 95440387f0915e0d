import { isDeepStrictEqual } from 'node:util';
import { fold } from '../../../shared/folding.ts';
import type { Point, Rect } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import type { Contents, OpenWindow, Shown } from '../../screen/accessibility/queries.ts';
import { intersection } from '../../util/rects.ts';
import { sleep } from '../../util/waiting.ts';
import { excerpt } from '../browser/content.ts';
import { Scale } from '../computer/scale.ts';
import { screenshotSize } from '../computer/screenshot.ts';
import { placeOf, quoted } from '../computer/wording.ts';
import type { ActionResult, ToolContext } from '../tool.ts';
import { withoutSecrets } from './masking.ts';
import { outline } from './outline.ts';

const LONGEST_RESULT = 6000;
const MOST_LISTED = 30;
/** A window with this share of it drawn by the program itself comes with a screenshot. */
const PAINTED_SHARE = 0.2;
/** A new window may fill in stages, and its program join the accessibility bus after opening it. */
const FILLING = { everyMs: 200, undescribedMs: 1500, mostMs: 15_000 };

/** A dialog that has been answered stays for a moment, with no sign that it is going. */
const LEAVING = { ms: 250, mostReadings: 4 };

const UNREAD = {
  undescribed: 'Its program does not describe its controls, so here is a screenshot.',
  busy: 'Its program is busy, and did not describe its controls. Here is a screenshot.',
};

export interface Reading {
  window: OpenWindow;
  contents: Contents;
}

export interface Wanted {
  find?: string;
  offset?: number;
  /** False where no screenshot can go with the text. */
  pictured?: boolean;
}

const sizeOf = ({ width, height }: Rect): number => width * height;

export const wholeWindow = ({ program, title, bounds }: OpenWindow) => ({
  readable: false,
  role: '',
  name: '',
  program,
  window: title,
  bounds,
});

/** Sees the windows on a task's screen, and puts them into words for the model. */
export class Sight {
  readonly #context: ToolContext;

  constructor(context: ToolContext) {
    this.#context = context;
  }

  get scale(): Scale {
    const { area } = this.#context.desktop.screen;
    return new Scale(area, screenshotSize(area, this.#context.model));
  }

  /** Those on another monitor are none of the task's business. */
  async windows(signal: AbortSignal): Promise<OpenWindow[]> {
    const { desktop, secrets } = this.#context;
    await desktop.screen.ready(signal);
    const all = await desktop.targets.windows.list();
    const own = all.filter(({ bounds, hidden }) => hidden || intersection(bounds, desktop.screen.area));
    return own.map((window) => {
      const [title] = withoutSecrets(
        [{ role: 'frame', name: window.title, bounds: window.bounds, states: {} }],
        secrets,
      );
      return { ...window, title: title?.name ?? '' };
    });
  }

  /** By its title, a part of that, or its program. With no name, the one with the focus. */
  async choose(name: string | undefined, signal: AbortSignal): Promise<OpenWindow> {
    const all = await this.windows(signal);
    const wanted = fold(name ?? '')
      .trim()
      .replace(/…$/, '');
    const tests: ((window: OpenWindow) => boolean)[] = wanted
      ? [
          ({ title }) => fold(title).trim() === wanted,
          (window) =>
            fold(`${window.title}\n${window.program}\n${placeOf(wholeWindow(window))}`).includes(wanted),
        ]
      : [({ focused }) => focused, ({ hidden }) => !hidden];
    const [first, ...others] = tests.map((test) => all.filter(test)).find(({ length }) => length > 0) ?? [];
    if (!first)
      throw new Failure(
        name ? `No window matches ${quoted(name, 80)}.` : 'No window is showing.',
        this.listing(all),
      );
    // Twins cannot be told apart by name, so the front one is meant.
    if (!wanted || others.every(({ title }) => title === first.title)) return first;
    throw new Failure(
      `Several windows match ${quoted(name ?? '', 80)}.`,
      `Give more of a title. ${this.listing([first, ...others])}`,
    );
  }

  words(window: OpenWindow): string {
    const { title, parent, hidden, maximized, focused } = window;
    const facts = [
      placeOf(wholeWindow(window)),
      parent && 'dialog',
      hidden ? 'minimised' : maximized && 'maximised',
      focused && 'focused',
    ];
    return `${quoted(title, 120)} (${facts.filter(Boolean).join(', ')})`;
  }

  listing(windows: readonly OpenWindow[], heading = 'Windows, front first'): string {
    if (windows.length === 0) return 'No window is open.';
    const more = windows.length > MOST_LISTED ? `; and ${windows.length - MOST_LISTED} more` : '';
    return `${heading}: ${windows
      .slice(0, MOST_LISTED)
      .map((each) => this.words(each))
      .join('; ')}${more}`;
  }

  async read(window: OpenWindow, signal: AbortSignal): Promise<Reading> {
    const { targets, screen } = this.#context.desktop;
    return { window, contents: await targets.windows.read(window.id, screen.area, signal) };
  }

  /** Reads the window that `choose` gives, and starts again if another has taken its place by then. */
  async readCurrent(name: string | undefined, signal: AbortSignal): Promise<Reading> {
    let window = await this.choose(name, signal);
    for (let count = 1; ; count++) {
      if (window.hidden)
        throw new Failure(`${quoted(window.title, 80)} is minimised.`, 'Raise it, which also reads it.');
      const reading = await this.read(window, signal);
      if (window.parent || count > 1) await sleep(LEAVING.ms, signal);
      const now = await this.choose(name, signal);
      if ((now.id === window.id && now.title === window.title) || count === LEAVING.mostReadings)
        return reading;
      window = now;
    }
  }

  /** Reads whichever window `pick` gives, once that has stopped changing. */
  async readSettled(
    pick: (windows: OpenWindow[]) => OpenWindow | undefined,
    signal: AbortSignal,
  ): Promise<Reading | undefined> {
    const outlineOf = (reading?: Reading) => [
      reading?.window,
      reading?.contents.state === 'read' && reading.contents.shown.map(({ bounds }) => bounds),
    ];
    const start = performance.now();
    for (let last: Reading | undefined; ; await sleep(FILLING.everyMs, signal)) {
      const window = pick(await this.windows(signal));
      if (!window) return undefined;
      const reading = await this.read(window, signal);
      const { contents } = reading;
      const waited = performance.now() - start;
      const isWhole = contents.state === 'read' && !contents.lacksPage;
      const mayStay = isWhole || (contents.state !== 'busy' && waited > FILLING.undescribedMs);
      if (waited > FILLING.mostMs || (mayStay && isDeepStrictEqual(outlineOf(last), outlineOf(reading))))
        return reading;
      last = reading;
    }
  }

  /** A result that says what happened, what one window holds, and which others are open. */
  async report(
    news: string,
    reading: Reading | undefined,
    signal: AbortSignal,
    wanted: Wanted = {},
  ): Promise<ActionResult> {
    const { scale } = this;
    const { picture, changed } = await this.#context.desktop.screen.review(scale.size, signal);
    const others = (await this.windows(signal)).filter(({ id }) => id !== reading?.window.id);
    const { text, needsPicture } = reading
      ? this.contents(reading, wanted)
      : { text: '', needsPicture: false };
    const listing = !reading
      ? this.listing(others)
      : others.length > 0 && this.listing(others, 'Other windows');
    const whole = [news, reading && `Window ${this.words(reading.window)}`, text, listing]
      .filter(Boolean)
      .join('\n');
    return {
      content: needsPicture ? [whole, picture] : [whole],
      picture,
      changed: scale.rectToPicture(changed) ?? null,
      view: { type: 'text', text: whole },
    };
  }

  /** Where to click on something, in the pixels of the model's screenshots. */
  locate({ x, y, width, height }: Rect): Point {
    return this.scale.toPicture({ x: x + width / 2, y: y + height / 2 });
  }

  /** What a window and its open menus show, or those alone, with no secret in it. */
  shown({ contents }: Reading, part: 'all' | 'menu' = 'all'): Shown[] {
    if (contents.state !== 'read') return [];
    return withoutSecrets(
      [...contents.popup, ...(part === 'all' ? contents.shown : [])],
      this.#context.secrets,
    );
  }

  contents(
    reading: Reading,
    { find, offset = 0, pictured = true }: Wanted = {},
  ): { text: string; needsPicture: boolean } {
    const { window, contents } = reading;
    if (contents.state !== 'read') return { text: UNREAD[contents.state], needsPicture: true };
    // An open menu takes the next click, wherever that lands.
    const onlyMenu = !find && contents.popup.some(({ role }) => role.includes('menu'));
    const shown = this.shown(reading, onlyMenu ? 'menu' : 'all');
    const painted = shown.reduce(
      (sum, { role, bounds }) => sum + (role === 'canvas' ? sizeOf(bounds) : 0),
      0,
    );
    const isPainted = painted > PAINTED_SHARE * sizeOf(window.bounds);
    const isPartial = !onlyMenu && (isPainted || contents.lacksPage);
    const needsPicture = isPartial && !offset && pictured;
    const text = outline(shown, (bounds) => this.locate(bounds), find);
    if (offset > text.length)
      throw new Failure(`The window’s text ends at offset ${text.length}.`, 'Use a smaller one.');
    const parts = [
      onlyMenu && 'A menu is open:',
      excerpt(text, offset, LONGEST_RESULT) ||
        (find && `Nothing that ${isPartial ? 'is described' : 'shows'} holds ${quoted(find)}.`),
      contents.covered && 'Part of it is covered or off the screen, and is left out: raise or maximize it.',
      contents.cut && 'It shows more than can be read, so some is left out.',
      contents.scrolled && !onlyMenu && 'Some controls are scrolled out of sight, and are left out.',
      isPartial && `Part of it is not described${needsPicture ? ', so here is a screenshot' : ''}.`,
    ];
    return { text: parts.filter(Boolean).join('\n'), needsPicture };
  }
}
