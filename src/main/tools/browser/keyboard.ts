import { Failure } from '../../../shared/problem.ts';
import { chordLabel } from '../../screen/x11/key-names.ts';
import { characterOf, keysymNamed } from '../../screen/x11/keysyms.ts';
import type { RunContext } from '../tool.ts';
import { orAfter } from './deadline.ts';
import type { Tab } from './tab.ts';
import type { Located } from './targets.ts';

/** Of a longer line, the start goes in at once, and only this many characters key by key. */
const MOST_KEYS = 120;
const ANSWER_MS = 1000;
/** A code that is typed into a row of boxes is no longer than this. */
const LONGEST_CODE = 40;
/** These take a whole value in a fixed form. */
const FORMS: Record<string, string> = {
  date: 'a date such as 2031-05-17',
  time: 'a time such as 09:30',
  month: 'a month such as 2031-05',
  week: 'a week such as 2031-W20',
  'datetime-local': 'a date and time such as 2031-05-17T09:30',
  range: 'a number that is one of its steps',
  color: 'a colour such as #1a2b3c',
};

const KEY_NAMES: Record<string, string> = {
  ...{ ctrl: 'Control', alt: 'Alt', shift: 'Shift', super: 'Meta', Return: 'Enter', KP_Enter: 'NumpadEnter' },
  ...{ BackSpace: 'Backspace', Page_Up: 'PageUp', Prior: 'PageUp', Page_Down: 'PageDown', Next: 'PageDown' },
  ...{
    Up: 'ArrowUp',
    Down: 'ArrowDown',
    Left: 'ArrowLeft',
    Right: 'ArrowRight',
    Menu: 'ContextMenu',
    space: 'Space',
  },
};

export interface Typing {
  text: string;
  clear: boolean;
}

/** Playwright's name for a chord. */
export function keysOf(chord: string[]): string {
  const names = chord.map((key) => {
    const character = characterOf(keysymNamed(key) ?? 0) ?? '';
    if (Object.hasOwn(KEY_NAMES, key)) return KEY_NAMES[key];
    if (/^(F(\d|1[0-2])|Tab|Escape|Delete|Insert|Home|End)$/.test(key)) return key;
    if (/^[a-z]$/.test(character)) return `Key${character.toUpperCase()}`;
    if (/^[!-~]$/.test(character)) return character;
    throw new Failure(
      `${chordLabel([key])} cannot be pressed in a page.`,
      'Use browser_type, or the computer’s keyboard.',
    );
  });
  return names.join('+');
}

/** Runs key presses until a dialog opens or the tab closes. Gives false if they were cut off by that. */
async function untilCutOff(
  { page }: Tab,
  stop: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<boolean> {
  // A key that opens a dialog is held up until that is answered, and by then the rest must not follow.
  const cut = new AbortController();
  const onCut = (): void => cut.abort();
  page.on('dialog', onCut).on('close', onCut);
  try {
    await work(AbortSignal.any([stop, cut.signal]));
    return true;
  } catch (error) {
    stop.throwIfAborted();
    if (error instanceof Failure) throw error;
    if (
      cut.signal.aborted ||
      (await orAfter(page.waitForEvent('close', { timeout: ANSWER_MS }), ANSWER_MS, false))
    )
      return false;
    // Playwright's errors quote their input, which may be a secret.
    throw new Failure('The keys could not be pressed, or not all of them.', 'Read the page again.');
  } finally {
    page.off('dialog', onCut).off('close', onCut);
  }
}

export async function press(tab: Tab, keys: string, repeat: number, stop: AbortSignal): Promise<string> {
  let begun = 0;
  await untilCutOff(tab, stop, async (signal) => {
    while (begun < repeat) {
      signal.throwIfAborted();
      begun++;
      await tab.page.keyboard.press(keys);
    }
  });
  return begun === repeat ? 'Pressed.' : `Pressed only ${begun} of ${repeat} times.`;
}

/** Playwright sends no key events for a character that a US keyboard lacks. */
async function typeCharacter({ browser, page }: Tab, character: string): Promise<void> {
  if (/^[ -~]$/.test(character)) return page.keyboard.type(character);
  if (/\p{Cc}/u.test(character)) return page.keyboard.insertText(character);
  const cdp = await browser.session(page);
  await cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', key: character, text: character });
  await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', key: character });
}

async function typeLine(
  tab: Tab,
  { frame, room = Infinity }: Located,
  line: string,
  signal: AbortSignal,
): Promise<void> {
  const { scripts } = tab.browser;
  const characters = [...line];
  const start = characters.splice(0, characters.length - MOST_KEYS).join('');
  if (start) await tab.page.keyboard.insertText(start);
  for (const [index, character] of characters.entries()) {
    signal.throwIfAborted();
    if (index > 0 && room < line.length && line.length <= LONGEST_CODE) await scripts.ask(frame, 'awaitRoom');
    await typeCharacter(tab, character);
  }
}

/** A page may group digits, add a mask or change their case. */
const essence = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');

/** Whether a field has lost letters or digits, or a number's sign or decimal mark. */
function isGarbled(typed: string, held: string): boolean {
  const [, minus, fraction] = /^(-?)\d[\d.,]*?(?:[.,](\d\d?))?$/.exec(typed.trim()) ?? [];
  if (minus && !/[-−(]/.test(held)) return true;
  if (fraction && !held.replaceAll(',', '.').includes(`.${fraction}`)) return true;
  return !essence(held).includes(essence(typed));
}

/** As with the keyboard, a newline presses Enter and a tab presses Tab. One inside a secret does neither. */
export async function typeInto(
  tab: Tab,
  located: Located,
  { text, clear }: Typing,
  { signal: stop, reveal }: RunContext,
  onGarbled: () => void,
): Promise<string> {
  const { frame, subject, target } = located;
  const { scripts } = tab.browser;
  const { keyboard } = tab.page;
  const runs = text.split(/(\r\n?|\n|\t)/).map((written) => ({ written, typed: reveal(written) }));
  if (text !== '' && runs.at(-1)?.written === '') runs.pop();
  const [{ written: firstWritten, typed: first } = { written: '', typed: '' }] = runs;
  const secret = first === firstWritten ? undefined : first;
  const form = FORMS[located.kind ?? ''];
  const isTerminal = target.place === 'terminal';
  let said = isTerminal ? 'Typed. If its output is not below, take a screenshot.' : 'Typed.';
  let begun = 0;

  async function typeFirst(signal: AbortSignal): Promise<void> {
    if (form) {
      if (text !== '' && first === '') return;
      if (await scripts.ask(frame, 'setValue', subject, first)) return;
      throw new Failure('The field refused that, and keeps what it had.', `It takes ${form}.`);
    }
    // Otherwise the new text replaces the selection, and a bare Enter submits what is there.
    if (clear && text === '') await keyboard.press('Delete');
    await typeLine(tab, located, first, signal);
    const held = await orAfter(scripts.ask(frame, 'endTyping', secret), ANSWER_MS, undefined);
    // A terminal takes each key before its field does.
    if (held === undefined || isTerminal || held.replaceAll('\u00a0', ' ').includes(first.trim())) return;
    if (secret && !essence(held).includes(essence(secret)))
      throw new Failure(
        'The field did not take all of the secret, so nothing after it was typed.',
        'Check that it is the right field.',
      );
    said = 'Typed, but the field changed or refused some of it.';
    if (isGarbled(first, held)) onGarbled();
  }

  const whole = await untilCutOff(tab, stop, async (signal) => {
    if (!(await scripts.ask(frame, 'startTyping', subject, clear, secret !== undefined)))
      throw new Failure('The field does not take the focus, so nothing was typed.', 'Click it first.');
    // An editor keeps a selection of its own.
    if (target.multiline && !isTerminal) {
      await keyboard.press(clear ? 'Control+KeyA' : 'Control+End');
      const code = text.replace(/\r?\n$/, '');
      const shows = code ? await scripts.ask(frame, 'pasteCode', subject, reveal(code)) : undefined;
      if (shows === false)
        throw new Failure('The text was pasted, but the editor does not show it.', 'Read the page again.');
      if (shows) {
        begun = runs.length;
        return code === text ? undefined : keyboard.press('Enter');
      }
    }
    for (const [index, { written, typed }] of runs.entries()) {
      signal.throwIfAborted();
      if (index === 0) await typeFirst(signal);
      else if (index % 2 === 0) await typeLine(tab, located, typed, signal);
      else {
        begun = index + 1;
        await keyboard.press(written === '\t' ? 'Tab' : 'Enter');
      }
    }
  });
  return whole || begun === runs.length ? said : 'The typing was cut off, perhaps before its end.';
}
