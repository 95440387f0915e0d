import type { Point } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { sleep } from '../../util/waiting.ts';
import { findFocus } from '../x11/focus.ts';
import { keysymNamed, offKeypad } from '../x11/keysyms.ts';
import { BUTTON_RELEASE, BUTTONS, buttonFor, WHEEL, XTEST_POINTER } from './buttons.ts';
import { cancelPress, type Press } from './cancel-press.ts';
import { KEY_RELEASE, type Keyboard, Keymap, restoreKeymap } from './keymap.ts';
import { type InputRoute, PLAYERS, type Stroke } from './strokes.ts';
import { deliverLent, repeatKey, SHIFT, typeText } from './typing.ts';

export type Button = 'left' | 'middle' | 'right';
type Direction = 'up' | 'down' | 'left' | 'right';

/** Points are in pixels of the whole display. Keys are named as in an Effect's chord. */
export type Input =
  | { type: 'move' | 'release'; at: Point }
  | ({ type: 'press' } & Press)
  /** A `brief` click is let go at once. */
  | { type: 'click'; at: Point; button: Button; count: number; held: string[]; brief?: boolean }
  | ({ type: 'drag'; to: Point; held: string[] } & Press)
  | { type: 'scroll'; at: Point; direction: Direction; notches: number; held: string[] }
  | { type: 'keys'; chord: string[]; repeat: number }
  | { type: 'hold'; chord: string[]; ms: number }
  | { type: 'text'; text: string };

const MODIFIER_KEYS: Record<string, string> = {
  ctrl: 'Control_L',
  alt: 'Alt_L',
  shift: 'Shift_L',
  super: 'Super_L',
};
/** These are pressed in order to change the locks, which therefore stay as they are. */
const LOCKING_KEY = /_Lock$|_Group$/;
/** Some panels miss a click of no length. */
const CLICK_MS = 15;
/** Toolkits join presses that are close in place and time. Old ones, such as xterm's, go by time alone. */
const DOUBLE_CLICK = { pixels: 8, ms: 520, anywhereMs: 270 };
const DRAG_STEPS = 10;
/** How long a key is down, and then up before it is pressed again. */
const KEY_MS = 4;
const NOTCH_MS = 10;

const pause = (ms: number): Stroke => ({ type: 'pause', ms });
const move = (to: Point): Stroke => ({ type: 'move', to });
const down = (button: number, afterMs = 0): Stroke => ({ type: 'button', button, down: true, afterMs });
const up = (button: number, afterMs = 0): Stroke => ({ type: 'button', button, down: false, afterMs });
const keysDown = (codes: number[]): Stroke[] => codes.map((code) => ({ type: 'key', code, down: true }));
const keysUp = (codes: number[]): Stroke[] =>
  codes.toReversed().map((code) => ({ type: 'key', code, down: false }));
const repeated = (strokes: Stroke[], times: number, betweenMs: number): Stroke[] =>
  Array.from({ length: times }, (_, index) => (index ? [pause(betweenMs), ...strokes] : strokes)).flat();

/** Sends input to a display, and knows how to let go of all of it. */
export class InputSender {
  readonly #keyboard: Keyboard;
  readonly #route: InputRoute;
  #press: Press | undefined;
  #lastClick = { at: { x: 0, y: 0 }, time: Number.NEGATIVE_INFINITY };

  constructor(keyboard: Keyboard, route: InputRoute = 'auto') {
    this.#keyboard = keyboard;
    this.#route = route;
  }

  /** True between a press and its release. */
  get buttonHeld(): boolean {
    return this.#press !== undefined;
  }

  /** After a rejection, call `release`. */
  async send(input: Input, signal: AbortSignal): Promise<void> {
    switch (input.type) {
      case 'move': {
        if (!this.buttonHeld) return this.#play([move(input.at)], signal);
        const { rootX, rootY } = await this.#keyboard.x.request('QueryPointer', this.#keyboard.x.root);
        return this.#play(this.#glide({ x: rootX, y: rootY }, input.at), signal);
      }
      case 'press':
        return this.#pressing(input.at, signal, async () => {
          const button = await this.#button(BUTTONS.left);
          this.#press = input;
          return this.#play([move(input.at), down(button)], signal);
        });
      case 'release': {
        if (!this.buttonHeld)
          throw new Failure('The left button is not down.', 'Press it first with left_mouse_down.');
        const button = await this.#button(BUTTONS.left);
        await this.#play([move(input.at), ...this.#nudge(input.at), up(button)], signal);
        this.#press = undefined;
        this.#lastClick = { at: input.at, time: performance.now() };
        return;
      }
      case 'click': {
        const button = await this.#button(BUTTONS[input.button]);
        const clicks = Array.from({ length: input.count }, (_, index) => [
          down(button, index ? CLICK_MS : 0),
          up(button, input.brief ? 0 : CLICK_MS),
        ]);
        const strokes = [move(input.at), ...clicks.flat()];
        return this.#pressing(input.at, signal, () => this.#holding(input.held, strokes, signal));
      }
      case 'drag':
        return this.#pressing(input.at, signal, () => this.#drag(input, signal));
      case 'scroll': {
        const wheel = await this.#button(WHEEL[input.direction]);
        const turn = repeated([down(wheel), up(wheel)], input.notches, NOTCH_MS);
        return this.#holding(input.held, [move(input.at), ...turn], signal);
      }
      case 'keys':
        return this.#withKeys(input.chord, signal, async (codes) => {
          if (input.repeat > 1 && (await findFocus(this.#keyboard.x))?.pings)
            return repeatKey(this.#keyboard, codes, input.repeat, signal);
          const [held, last] = [codes.slice(0, -1), codes.slice(-1)];
          const taps = repeated([...keysDown(last), pause(KEY_MS), ...keysUp(last)], input.repeat, KEY_MS);
          return this.#play([...keysDown(held), ...taps, ...keysUp(held)], signal);
        });
      case 'hold':
        return this.#withKeys(input.chord, signal, async (codes) => {
          await this.#play(keysDown(codes), signal);
          await sleep(input.ms, signal);
          await this.#play(keysUp(codes), signal);
        });
      case 'text':
        await this.type(input.text, signal);
    }
  }

  /** Gives false if characters outside the layout may have been missed. After a rejection, call `release`. */
  async type(text: string, signal: AbortSignal): Promise<boolean> {
    const seen = await typeText(this.#keyboard, text, signal);
    await restoreKeymap(this.#keyboard);
    return seen;
  }

  /** Lets go of every key and button, and puts the keymap back. The server ignores releases of the person's own. */
  async release(): Promise<void> {
    const { x, xtest } = this.#keyboard;
    const press = this.#press;
    this.#press = undefined;
    const releaseButtons = (): void => {
      for (let button = 1; button <= XTEST_POINTER.buttons; button++)
        xtest.FakeInput(BUTTON_RELEASE, button, 0, 0, 0, 0);
    };
    const keys = await x.request('QueryKeymap');
    // Buttons go first, so that a click keeps the meaning that its modifier gave it.
    if (!press) releaseButtons();
    for (let code = x.setup.min_keycode; code <= x.setup.max_keycode; code++) {
      if ((keys[code >> 3] ?? 0) & (1 << (code & 7))) xtest.FakeInput(KEY_RELEASE, code, 0, 0, 0, 0);
    }
    if (press) await cancelPress(this.#keyboard, press).finally(() => x.gone.aborted || releaseButtons());
    await restoreKeymap(this.#keyboard);
  }

  #play(strokes: Stroke[], signal: AbortSignal): Promise<void> {
    return PLAYERS[this.#route](this.#keyboard, strokes, signal);
  }

  #button(wanted: number): Promise<number> {
    return buttonFor(this.#keyboard.x, wanted);
  }

  /** A program accepts a drop only after it has seen, and answered, several moves over the target. */
  #nudge(at: Point): Stroke[] {
    if (at.x === this.#lastClick.at.x && at.y === this.#lastClick.at.y) return [];
    const aside = {
      x: at.x + Math.sign(this.#lastClick.at.x - at.x),
      y: at.y + Math.sign(this.#lastClick.at.y - at.y),
    };
    return [aside, at, aside, at].flatMap((point) => [move(point), pause(50)]);
  }

  /** With a button down, a jump would move a slider but never start a drag. */
  #glide(from: Point, to: Point): Stroke[] {
    return Array.from({ length: DRAG_STEPS }, (_, index) => {
      const along = (start: number, end: number): number =>
        Math.round(start + ((end - start) * (index + 1)) / DRAG_STEPS);
      return [move({ x: along(from.x, to.x), y: along(from.y, to.y) }), pause(16)];
    }).flat();
  }

  async #drag(drag: Extract<Input, { type: 'drag' }>, signal: AbortSignal): Promise<void> {
    const { at: from, to, held } = drag;
    const button = await this.#button(BUTTONS.left);
    const strokes = [
      move(from),
      down(button),
      pause(50),
      ...this.#glide(from, to),
      ...this.#nudge(to),
      up(button),
    ];
    this.#press = drag;
    await this.#holding(held, strokes, signal);
    this.#press = undefined;
  }

  /** Runs something that presses a button, late enough not to join the click before. */
  async #pressing(at: Point, signal: AbortSignal, press: () => Promise<void>): Promise<void> {
    if (this.buttonHeld) {
      throw new Failure(
        'The left button was still down, so nothing was done. That press has now been cancelled.',
        'Try again.',
      );
    }
    const last = this.#lastClick;
    const remaining = (ms: number): number => last.time + ms - performance.now();
    if (Math.max(Math.abs(at.x - last.at.x), Math.abs(at.y - last.at.y)) <= DOUBLE_CLICK.pixels) {
      if (remaining(DOUBLE_CLICK.ms) > 0) await sleep(remaining(DOUBLE_CLICK.ms), signal);
    } else if (remaining(DOUBLE_CLICK.anywhereMs) > 0 && !(await findFocus(this.#keyboard.x))?.pings) {
      await sleep(Math.max(0, remaining(DOUBLE_CLICK.anywhereMs)), signal);
    }
    this.#lastClick = { at, time: performance.now() };
    await press();
    this.#lastClick = { at, time: performance.now() };
  }

  #holding(held: string[], strokes: Stroke[], signal: AbortSignal): Promise<void> {
    if (held.length === 0) return this.#play(strokes, signal);
    return this.#withKeys(held, signal, (codes) =>
      this.#play([...keysDown(codes), ...strokes, ...keysUp(codes)], signal),
    );
  }

  /** Finds a chord's keycodes. xdotool's own search by name goes wrong under many layouts. */
  async #withKeys(
    chord: string[],
    signal: AbortSignal,
    use: (codes: number[]) => Promise<void>,
  ): Promise<void> {
    const named = chord.map((name) => {
      const keysym = keysymNamed(MODIFIER_KEYS[name] ?? name);
      if (keysym === undefined) throw new Failure(`There is no key named “${name}”.`);
      return keysym;
    });
    const keymap = await Keymap.read(this.#keyboard);
    const keysyms = named.map((keysym) => (keymap.has(keysym) ? keysym : offKeypad(keysym)));
    if (!chord.some((name) => LOCKING_KEY.test(name))) await keymap.liftLocks(keysyms);
    const missing = keysyms.filter((keysym) => !keymap.has(keysym));
    await keymap.lendForChord(missing);
    const keys = keysyms.map((keysym) => keymap.key(keysym));
    const codes = new Set(
      keys.flatMap(({ code, shifted }) => (shifted ? [keymap.key(SHIFT).code, code] : [code])),
    );
    const send = (): Promise<void> => use([...codes]);
    if (missing.length === 0) await send();
    else if ((await deliverLent(this.#keyboard.x, send, signal)) === 'stalled') {
      throw new Failure(
        'The program is not responding, so the key may not have reached it.',
        'Wait, and look again.',
      );
    }
    await restoreKeymap(this.#keyboard);
  }
}
