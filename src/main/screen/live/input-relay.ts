import type { Point, Rect } from '../../../shared/geometry.ts';
import type { LiveInput, Modifier } from '../../../shared/ipc/desktops.ts';
import { inTurn, sleep } from '../../util/waiting.ts';
import { BUTTON_PRESS, BUTTON_RELEASE, buttonFor, WHEEL } from '../input/buttons.ts';
import { InputSender } from '../input/input.ts';
import { KEY_PRESS, KEY_RELEASE, type Keyboard, Keymap, openKeyboard } from '../input/keymap.ts';
import { UNTYPEABLE } from '../input/typing.ts';
import type { DisplayAddress } from '../x11/address.ts';
import { connectDisplay } from '../x11/connection.ts';
import { EVENT_MASK } from '../x11/protocol.ts';

const MOTION = 6;
const MODIFIER_KEYSYMS: Record<Modifier, number> = {
  shift: 0xffe1,
  ctrl: 0xffe3,
  alt: 0xffe9,
  super: 0xffeb,
};
/** Some panels miss a click of no length, which is what a tap on a touchpad is. */
const CLICK_MS = 15;

export type RelayedInput = Exclude<LiveInput, { type: 'let-go' }>;

/**
 * Passes the person's input on to a display, in order, and keeps none of it. Keys are tapped, never held; only
 * a button, with its modifiers, stays down between calls.
 */
export class InputRelay {
  readonly #keyboard: Keyboard;
  readonly #hands: InputSender;
  readonly #inTurn = inTurn();
  /** For each button that the person holds, the one that is down on the display. */
  readonly #buttons = new Map<number, number>();
  #modifiers: number[] = [];
  #current = new AbortController();

  static async open(address: DisplayAddress): Promise<InputRelay> {
    const x = await connectDisplay(address);
    try {
      // Programs answer the pings of typing there.
      await x.request('ChangeWindowAttributes', x.root, { eventMask: EVENT_MASK.substructure });
      return new InputRelay(await openKeyboard(x));
    } catch (error) {
      x.close();
      throw error;
    }
  }

  private constructor(keyboard: Keyboard) {
    this.#keyboard = keyboard;
    this.#hands = new InputSender(keyboard);
  }

  /** Points count from the corner of `area`, and are kept inside it. */
  send(input: RelayedInput, area: Rect): Promise<void> {
    const { signal } = this.#current;
    return this.#inTurn(async () => {
      if (signal.aborted) return;
      try {
        await this.#send(input, area, signal);
        await this.#keyboard.x.sync();
      } catch (error) {
        await this.#hands.release();
        if (!signal.aborted) throw error;
      }
    });
  }

  /** Releases what the person holds, once their earlier input has arrived. */
  letGo(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.#keyboard.x.gone.aborted) return;
      for (const button of this.#buttons.values()) this.#fake(BUTTON_RELEASE, button);
      this.#buttons.clear();
      await this.#hold([]);
      await this.#keyboard.x.sync();
      // A display that has gone holds nothing.
    }).catch(() => {});
  }

  /** Like `letGo`, but drops whatever has not been sent yet. */
  interrupt(): Promise<void> {
    this.#current.abort();
    this.#current = new AbortController();
    return this.letGo();
  }

  async close(): Promise<void> {
    await this.interrupt();
    this.#keyboard.x.close();
  }

  async #send(input: RelayedInput, area: Rect, signal: AbortSignal): Promise<void> {
    if ('at' in input) this.#move(input.at, area);
    switch (input.type) {
      case 'move':
        return;
      case 'press': {
        const button = await buttonFor(this.#keyboard.x, input.button);
        await this.#hold(input.held);
        this.#buttons.set(input.button, button);
        this.#fake(BUTTON_PRESS, button);
        return sleep(CLICK_MS);
      }
      case 'release': {
        const button = this.#buttons.get(input.button);
        if (button === undefined) return;
        this.#buttons.delete(input.button);
        await this.#hold(input.held);
        this.#fake(BUTTON_RELEASE, button);
        break;
      }
      case 'wheel':
        await this.#hold(input.held);
        await this.#turn(input.down < 0 ? WHEEL.up : WHEEL.down, Math.abs(input.down));
        await this.#turn(input.right < 0 ? WHEEL.left : WHEEL.right, Math.abs(input.right));
        break;
      case 'key':
        await this.#hold([]);
        return this.#hands.send({ type: 'keys', chord: [...input.held, input.key], repeat: 1 }, signal);
      case 'text': {
        await this.#hold([]);
        const text = input.text.replace(new RegExp(UNTYPEABLE, 'gu'), '');
        return this.#hands.send({ type: 'text', text }, signal);
      }
    }
    if (this.#buttons.size === 0) await this.#hold([]);
  }

  #fake(type: number, detail: number): void {
    this.#keyboard.xtest.FakeInput(type, detail, 0, 0, 0, 0);
  }

  #move(at: Point, { x, y, width, height }: Rect): void {
    const within = (value: number, size: number): number =>
      Math.min(Math.max(Math.floor(value), 0), size - 1);
    const { xtest, x: connection } = this.#keyboard;
    xtest.FakeInput(MOTION, 0, 0, connection.root, x + within(at.x, width), y + within(at.y, height));
  }

  async #turn(wheel: number, notches: number): Promise<void> {
    if (notches === 0) return;
    const button = await buttonFor(this.#keyboard.x, wheel);
    for (let notch = 0; notch < notches; notch++) {
      this.#fake(BUTTON_PRESS, button);
      this.#fake(BUTTON_RELEASE, button);
    }
  }

  /** Makes these the modifiers that are down. */
  async #hold(held: Modifier[]): Promise<void> {
    const keymap = held.length > 0 ? await Keymap.read(this.#keyboard) : undefined;
    const keysyms = held.map((name) => MODIFIER_KEYSYMS[name]);
    const codes = keysyms.flatMap((keysym) => (keymap?.has(keysym) ? keymap.key(keysym).code : []));
    for (const code of this.#modifiers) if (!codes.includes(code)) this.#fake(KEY_RELEASE, code);
    for (const code of codes) if (!this.#modifiers.includes(code)) this.#fake(KEY_PRESS, code);
    this.#modifiers = codes;
  }
}
