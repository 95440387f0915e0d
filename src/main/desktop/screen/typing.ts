import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/words.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus, ping, withEcho } from '../x11/focus.ts';
import { keysymOf } from '../x11/keysyms.ts';
import { KEY_PRESS, KEY_RELEASE, type Keyboard, Keymap } from './keymap.ts';

export const SHIFT = 0xffe1;
const CONTROLS: Record<string, number> = { '\n': 0xff0d, '\t': 0xff09 };
/** Characters sent before the program must catch up. It bounds what can still arrive after Stop. */
const BATCH = 64;
const PATIENCE_MS = { layout: 1000, lent: 10_000 };

/** Control characters other than line ends and tabs, and halves of a surrogate pair. */
export const UNTYPEABLE = /[^\P{Cc}\n\r\t]|\p{Cs}/u;

export interface Batch {
  keysyms: number[];
  /** Those among them that the layout lacks. */
  missing: number[];
}

export function splitIntoBatches(text: string, keymap: Pick<Keymap, 'has' | 'capacity'>): Batch[] {
  const batches: Batch[] = [];
  for (const character of text.replace(/\r\n?/g, '\n')) {
    const keysym = CONTROLS[character] ?? keysymOf(character);
    const needsKey = (batch: Batch): boolean => !keymap.has(keysym) && !batch.missing.includes(keysym);
    let batch = batches.at(-1);
    if (
      !batch ||
      batch.keysyms.length >= BATCH ||
      (needsKey(batch) && batch.missing.length >= keymap.capacity)
    ) {
      batch = { keysyms: [], missing: [] };
      batches.push(batch);
    }
    if (needsKey(batch)) batch.missing.push(keysym);
    batch.keysyms.push(keysym);
  }
  return batches;
}

/**
 * A program looks a key up when it reads it, not when it was pressed. So it must learn of lent keys before
 * `send` presses them, and read them before they are taken back. Gives false if it is not responding.
 */
export async function deliverLent(
  x: XConnection,
  send: () => void | Promise<void>,
  signal: AbortSignal,
): Promise<boolean> {
  const focus = await findFocus(x);
  if (!focus?.pings) {
    await withEcho(x, focus?.window ?? x.root, send, signal);
    return true;
  }
  if (!(await ping(x, focus.window, PATIENCE_MS.lent, signal))) return false;
  await send();
  if (!(await ping(x, focus.window, PATIENCE_MS.lent, signal))) return false;
  const next = await findFocus(x);
  return !next?.pings || next.window === focus.window || ping(x, next.window, PATIENCE_MS.lent, signal);
}

/** Types through XTEST. The caller restores the keymap. Errors never quote the text, which may be a secret. */
export async function typeText(keyboard: Keyboard, text: string, signal: AbortSignal): Promise<void> {
  if (UNTYPEABLE.test(text)) {
    throw new Failure('The text holds a control character that no key types, so none of it was typed.');
  }
  const { x, xtest } = keyboard;
  const keymap = await Keymap.read(keyboard);
  const batches = splitIntoBatches(text, keymap);
  await keymap.liftLocks();
  const fake = (type: number, code: number): void => xtest.FakeInput(type, code, 0, 0, 0, 0);
  let typed = 0;
  let responding = true;

  for (const { keysyms, missing } of batches) {
    const send = (): void => {
      signal.throwIfAborted();
      for (const { code, shifted } of keysyms.map((keysym) => keymap.key(keysym))) {
        if (shifted) fake(KEY_PRESS, keymap.key(SHIFT).code);
        fake(KEY_PRESS, code);
        fake(KEY_RELEASE, code);
        if (shifted) fake(KEY_RELEASE, keymap.key(SHIFT).code);
      }
    };
    if (missing.length === 0) {
      send();
      const focus = await findFocus(x);
      // The layout's own keys keep their meaning in a busy program's queue, so typing can go on without it.
      if (responding && focus?.pings) responding = await ping(x, focus.window, PATIENCE_MS.layout, signal);
    } else {
      await keymap.lend(missing);
      if (!(await deliverLent(x, send, signal))) {
        throw new Failure(
          `The program stopped responding after ${counted(typed, 'character')}, and the rest may be missing.`,
          'Look at what arrived before typing more.',
        );
      }
    }
    typed += keysyms.length;
  }
}
