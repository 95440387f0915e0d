import { Failure } from '../../../shared/problem.ts';
import type { XConnection } from '../x11/connection.ts';
import { characterOf, isKeypad, keysymOf, normalKeysym } from '../x11/keysyms.ts';
import { ATOM, type Xkb, type XTest } from '../x11/protocol.ts';
import { remapKeys } from './remap.ts';

/**
 * On the root window, where it outlives a crash: the locks that were lifted (and a byte higher, those that were
 * set), the group, the number of keysyms on a key, then each borrowed keycode with the keysyms that it had.
 */
const LOAN_PROPERTY = '_DESKHAND_KEYBOARD';
const NUM_LOCK = 0x10;
/** The rows of a US keyboard, each with its first keycode. */
const US_ROWS = { '1234567890-=': 10, 'qwertyuiop[]': 24, "asdfghjkl;'`": 38, '\\zxcvbnm,./': 51 };
export const KEY_PRESS = 2;
export const KEY_RELEASE = 3;

export interface Keyboard {
  x: XConnection;
  xtest: XTest;
  xkb: Xkb;
  loanAtom: number;
}

export interface Key {
  code: number;
  shifted: boolean;
  /** For a keypad key with two meanings: whether this one needs Num Lock on or off. */
  numLock?: boolean;
}

/** The keyboard's first group, with its unused keycodes on loan for what it lacks. End with `restoreKeymap`. */
export class Keymap {
  readonly #keyboard: Keyboard;
  readonly #keys = new Map<number, Key>();
  readonly #spare: number[] = [];
  readonly #rows: number[][];
  readonly #borrowed = new Set<number>();
  #lent = new Map<number, Key>();
  #lifted = { locks: 0, group: 0 };

  static async read(keyboard: Keyboard): Promise<Keymap> {
    const { x, xtest } = keyboard;
    const { min_keycode: first, max_keycode: last } = x.setup;
    // Programs see the layout of whichever device last sent a key. This release, of no real key, makes it ours.
    xtest.FakeInput(KEY_RELEASE, first, 0, 0, 0, 0);
    const [rows, modifiers] = await Promise.all([
      x.request('GetKeyboardMapping', first, last - first + 1),
      x.request('GetModifierMapping'),
    ]);
    return new Keymap(keyboard, first, rows, modifiers.flat());
  }

  private constructor(keyboard: Keyboard, first: number, rows: number[][], modifiers: number[]) {
    this.#keyboard = keyboard;
    this.#rows = rows;
    rows.forEach((row, index) => {
      const code = first + index;
      // Browsers take the very first keycode to mean no key.
      if (index === 0) return;
      if (row.every((keysym) => keysym === 0) && !modifiers.includes(code)) this.#spare.push(code);
      const [plain = 0, second = 0] = row;
      const twoFaced = isKeypad(second) && second !== plain;
      row.slice(0, 2).forEach((symbol, level) => {
        const keysym = normalKeysym(symbol);
        // The second level of other keys may need Alt rather than Shift.
        const usable = level === 0 ? keysym !== 0 : twoFaced || characterOf(keysym) !== undefined;
        const key = twoFaced
          ? { code, shifted: false, numLock: level === 1 }
          : { code, shifted: level === 1 };
        if (usable && !this.#keys.has(keysym)) this.#keys.set(keysym, key);
      });
    });
  }

  /** How many keysyms can be lent at once. */
  get capacity(): number {
    return this.#spare.length;
  }

  has(keysym: number): boolean {
    return this.#keys.has(normalKeysym(keysym));
  }

  /** The keysym must be in the layout, or have been lent. */
  key(keysym: number): Key {
    const key = this.#keys.get(normalKeysym(keysym)) ?? this.#lent.get(keysym);
    if (!key) throw new Error('a key was used before it was lent');
    return key;
  }

  /** Turns off Caps Lock and the like, and switches to the first group. Num Lock is set as these keys need it. */
  async liftLocks(keysyms: number[] = []): Promise<void> {
    const { x, xkb } = this.#keyboard;
    const state = await x.call<{ lockedMods: number; lockedGroup: number }>((done) =>
      xkb.GetState(xkb.UseCoreKbd, done),
    );
    const numLock = keysyms.map((keysym) => this.#keys.get(keysym)?.numLock).find((on) => on !== undefined);
    const wanted = numLock === undefined ? state.lockedMods & NUM_LOCK : numLock ? NUM_LOCK : 0;
    const [lifted, set] = [state.lockedMods & ~wanted, wanted & ~state.lockedMods];
    this.#lifted = { locks: lifted | (set << 8), group: state.lockedGroup };
    if (this.#lifted.locks === 0 && this.#lifted.group === 0) return;
    await this.#record();
    xkb.LatchLockState(xkb.UseCoreKbd, lifted | set, set, true, 0, 0, 0, false, 0);
    await x.sync();
  }

  /** Puts these keysyms on spare keycodes, in place of those lent before. */
  async lend(keysyms: number[]): Promise<void> {
    this.#lent = new Map([...this.#lent].filter(([keysym]) => keysyms.includes(keysym)));
    const added = keysyms.filter((keysym) => !this.#lent.has(keysym));
    await this.#apply(added.map((keysym) => this.#borrow(this.#freeCode(), [keysym, keysym])));
  }

  /**
   * Lends keys for a shortcut. Chromium does not notice lent keys in shortcuts, and under a layout in another
   * script goes by a key's place. So there, each goes where a US keyboard has it.
   */
  async lendForChord(keysyms: number[]): Promise<void> {
    const changes = keysyms.map((keysym) => {
      const place = this.has(keysymOf('a')) ? undefined : usKeycode(keysym);
      const otherLevels = place === undefined ? [] : this.#row(place).slice(2);
      return this.#borrow(place ?? this.#freeCode(), [keysym, capitalOf(keysym), ...otherLevels]);
    });
    await this.#apply(changes);
  }

  #row(code: number): number[] {
    return this.#rows[code - this.#keyboard.x.setup.min_keycode] ?? [];
  }

  #freeCode(): number {
    const code = this.#spare.find((code) => ![...this.#lent.values()].some((key) => key.code === code));
    if (code !== undefined) return code;
    throw new Failure(
      'The keyboard layout lacks a key that is needed, and has no unused key to put it on.',
      'Switch to a layout that has it.',
    );
  }

  #borrow(code: number, row: [number, ...number[]]): [number, number[]] {
    this.#borrowed.add(code);
    this.#lent.set(row[0], { code, shifted: false });
    return [code, row];
  }

  async #apply(changes: [number, number[]][]): Promise<void> {
    if (changes.length === 0) return;
    await this.#record();
    await remapKeys(this.#keyboard.x, new Map(changes));
  }

  #record(): Promise<void> {
    const { x, loanAtom } = this.#keyboard;
    const keys = [...this.#borrowed].flatMap((code) => [code, ...this.#row(code)]);
    const loan = [this.#lifted.locks, this.#lifted.group, this.#rows[0]?.length ?? 0, ...keys];
    return x.request('ChangeProperty', 0, x.root, loanAtom, ATOM.cardinal, 32, loan);
  }
}

function usKeycode(keysym: number): number | undefined {
  const character = characterOf(keysym);
  if (character === undefined) return undefined;
  const row = Object.entries(US_ROWS).find(([keys]) => keys.includes(character));
  return row && row[1] + row[0].indexOf(character);
}

function capitalOf(keysym: number): number {
  const capital = characterOf(keysym)?.toUpperCase() ?? '';
  return [...capital].length === 1 ? keysymOf(capital) : keysym;
}

export async function openKeyboard(x: XConnection): Promise<Keyboard> {
  const [xtest, xkb, loanAtom] = await Promise.all([
    x.extension('xtest'),
    x.extension('xkb'),
    x.atom(LOAN_PROPERTY),
  ]);
  if (xtest && xkb) return { x, xtest, xkb, loanAtom };
  throw new Failure(
    `Display ${x.address.display} does not accept input from programs: it lacks the ${xtest ? 'XKEYBOARD' : 'XTEST'} extension.`,
    'Turn the extension on, or choose another display.',
  );
}

/** Undoes what a Keymap changed, in this run or in one that crashed. */
export async function restoreKeymap({ x, xkb, loanAtom }: Keyboard): Promise<void> {
  const [locks = 0, group = 0, width, ...keys] = await x.numberProperty(x.root, LOAN_PROPERTY);
  if (width === undefined) return;
  const rows = new Map<number, number[]>();
  while (width > 0 && width <= 0xff && keys.length > width) {
    const [code = 0, ...row] = keys.splice(0, width + 1);
    if (code < x.setup.min_keycode || code > x.setup.max_keycode) break;
    rows.set(code, row);
  }
  await remapKeys(x, rows);
  const changed = (locks | (locks >> 8)) & 0xff;
  xkb.LatchLockState(xkb.UseCoreKbd, changed, locks & 0xff, group !== 0, group & 3, 0, 0, false, 0);
  await x.request('DeleteProperty', x.root, loanAtom);
}
