import { Failure } from '../../../shared/problem.ts';
import { counted } from '../../../shared/text.ts';
import { sleep } from '../../util/waiting.ts';
import { hasInputMethod } from '../input-method/index.ts';
import type { XConnection } from '../x11/connection.ts';
import { findFocus, ping, withEcho } from '../x11/focus.ts';
import { keysymOf } from '../x11/keysyms.ts';
import { KEY_PRESS, KEY_RELEASE, type Keyboard, Keymap } from './keymap.ts';

export const SHIFT = 0xffe1;
const CONTROLS: Record<string, number> = { '\n': 0xff0d, '\t': 0xff09 };
/** Characters sent before the program must catch up. It bounds what can still arrive after Stop. */
const BATCH = 200;
/** A program answers a ping as it reads it, and does the work that it put off only once its queue is empty. */
const IDLE_MS = 4;
/** How long the screen rests before these keys. GTK's file dialogs take in a path 150 ms after its last letter. */
const REST_MS = { return: 200, tab: 80 };
/** Calculators and number pads take figures as presses of their buttons, and miss one whose button is still down. */
const FIGURES = { text: /^\P{L}{1,40}$/u, restMs: 120 };
/** How long a program that has an input method must rest before its keys count as back from it. */
const ROUND_TRIP_MS = 350;
const SHORT_TEXT = { length: 300, rests: 3 };
const PATIENCE_MS = { layout: 1000, lent: 10_000 };

/** Control characters other than line ends and tabs, and halves of a surrogate pair. */
export const UNTYPEABLE = /[^\P{Cc}\n\r\t]|\p{Cs}/u;

export interface Batch {
  keysyms: number[];
  /** Those among them that the layout lacks. */
  missing: number[];
}

export interface Passage {
  /** How long the screen must have rested before it is typed. */
  restMs: number;
  text: string;
}

/**
 * Cuts text before a Return that ends it. Short text may be a path or fill in a form, and is also cut before
 * its last Return and its last few Returns and Tabs. A few figures are also cut wherever a key comes again.
 */
export function splitIntoPassages(given: string): Passage[] {
  // Such text is refused whole, before any of it is typed.
  if (UNTYPEABLE.test(given)) return [{ restMs: 0, text: given }];
  const text = given.replace(/\r\n?/g, '\n');
  const short = text.length <= SHORT_TEXT.length;
  const keys = short ? [...text.matchAll(/[\n\t]/g)].slice(-SHORT_TEXT.rests) : [];
  const lastReturn = short || text.endsWith('\n') ? Math.max(0, text.lastIndexOf('\n')) : 0;
  const cuts = new Set([0, lastReturn, ...keys.map(({ index }) => index)]);
  return [...cuts]
    .sort((a, b) => a - b)
    .map((start, index, starts) => ({
      restMs: start === 0 ? 0 : REST_MS[text[start] === '\n' ? 'return' : 'tab'],
      text: text.slice(start, starts[index + 1]),
    }))
    .flatMap((passage) => (FIGURES.text.test(text) ? withNoKeyTwice(passage) : passage));
}

function withNoKeyTwice({ restMs, text }: Passage): Passage[] {
  let last: Passage = { restMs, text: '' };
  const passages = [last];
  for (const character of text) {
    if (character.trim() && last.text.includes(character)) {
      last = { restMs: FIGURES.restMs, text: '' };
      passages.push(last);
    }
    last.text += character;
  }
  return passages;
}

/** LibreOffice makes one move of several Tabs that wait in its queue together, so nothing may queue behind one. */
const endsInTab = (keysyms: number[]): boolean => keysyms.at(-1) === CONTROLS['\t'];

export function splitIntoBatches(text: string, keymap: Pick<Keymap, 'has' | 'capacity'>): Batch[] {
  const batches: Batch[] = [];
  for (const character of text.replace(/\r\n?/g, '\n')) {
    const keysym = CONTROLS[character] ?? keysymOf(character);
    const needsKey = (batch: Batch): boolean => !keymap.has(keysym) && !batch.missing.includes(keysym);
    let batch = batches.at(-1);
    if (
      !batch ||
      batch.keysyms.length >= BATCH ||
      endsInTab(batch.keysyms) ||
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
 * `send` presses them, and read them before they are taken back. `unseen` is a program that gave no sign.
 */
export async function deliverLent(
  x: XConnection,
  send: () => void | Promise<void>,
  signal: AbortSignal,
): Promise<'read' | 'unseen' | 'stalled'> {
  const focus = await findFocus(x);
  const quietMs = (await hasInputMethod(x)) ? ROUND_TRIP_MS : undefined;
  if (!focus?.pings)
    return (await withEcho(x, focus?.window ?? x.root, send, signal, quietMs)) ? 'read' : 'unseen';
  const answers = (): Promise<boolean> => ping(x, focus.window, PATIENCE_MS.lent, signal);
  if (!(await answers())) return 'stalled';
  if (quietMs) {
    // The program looks the keys up again when the input method hands them back, which no ping waits for.
    const sendAndPing = async (): Promise<void> => {
      await send();
      await answers();
    };
    await withEcho(x, focus.window, sendAndPing, signal, quietMs);
  } else await send();
  if (!(await answers())) return 'stalled';
  const next = await findFocus(x);
  if (!next?.pings || next.window === focus.window) return 'read';
  return (await ping(x, next.window, PATIENCE_MS.lent, signal)) ? 'read' : 'stalled';
}

/**
 * Gives a function that waits for the focused program to read its keys, or with `idle` to act on them. The layout's
 * own keys keep their meaning in a busy program's queue, so it gives up on one that does not answer.
 */
function pacer(x: XConnection, signal: AbortSignal): (options?: { idle: boolean }) => Promise<void> {
  let responding = true;
  return async (options) => {
    const focus = await findFocus(x);
    if (!responding || !focus?.pings) return;
    if (options?.idle) await sleep(IDLE_MS, signal);
    responding = await ping(x, focus.window, PATIENCE_MS.layout, signal);
  };
}

/** Presses a chord's last key again and again with the others held, each time once the program has caught up. */
export async function repeatKey(
  { x, xtest }: Keyboard,
  codes: number[],
  times: number,
  signal: AbortSignal,
): Promise<void> {
  const fake = (type: number, keys: number[]): void => {
    for (const code of keys) xtest.FakeInput(type, code, 0, 0, 0, 0);
  };
  const [held, last] = [codes.slice(0, -1), codes.slice(-1)];
  const catchUp = pacer(x, signal);
  fake(KEY_PRESS, held);
  for (let count = 0; count < times; count++) {
    if (count > 0) {
      await catchUp();
      await catchUp({ idle: true });
    }
    signal.throwIfAborted();
    fake(KEY_PRESS, last);
    fake(KEY_RELEASE, last);
  }
  fake(KEY_RELEASE, held.toReversed());
  await x.sync();
}

/**
 * Types through XTEST, and gives false if lent keys may have been missed. The caller restores the keymap.
 * Errors never quote the text, which may be a secret.
 */
export async function typeText(keyboard: Keyboard, text: string, signal: AbortSignal): Promise<boolean> {
  if (UNTYPEABLE.test(text)) {
    throw new Failure('The text holds a control character that no key types, so none of it was typed.');
  }
  const { x, xtest } = keyboard;
  const keymap = await Keymap.read(keyboard);
  const batches = splitIntoBatches(text, keymap);
  await keymap.liftLocks();
  const fake = (type: number, code: number): void => xtest.FakeInput(type, code, 0, 0, 0, 0);
  let typed = 0;
  let seen = true;
  const catchUp = pacer(x, signal);

  for (const { keysyms, missing } of batches) {
    const send = (): void => {
      signal.throwIfAborted();
      const keys = keysyms.map((keysym) => keymap.key(keysym));
      // Each press of Shift is more work for the program, so it stays down through a run of capitals.
      keys.forEach(({ code, shifted }, index) => {
        if (shifted && !keys[index - 1]?.shifted) fake(KEY_PRESS, keymap.key(SHIFT).code);
        fake(KEY_PRESS, code);
        fake(KEY_RELEASE, code);
        if (shifted && !keys[index + 1]?.shifted) fake(KEY_RELEASE, keymap.key(SHIFT).code);
      });
    };
    if (missing.length === 0) {
      send();
      await catchUp();
    } else {
      await keymap.lend(missing);
      const outcome = await deliverLent(x, send, signal);
      seen &&= outcome === 'read';
      if (outcome === 'stalled') {
        throw new Failure(
          `The program stopped responding after ${counted(typed, 'character')}, and the rest may be missing.`,
          'Look at what arrived before typing more.',
        );
      }
    }
    if (endsInTab(keysyms)) await catchUp({ idle: true });
    typed += keysyms.length;
  }
  return seen;
}
