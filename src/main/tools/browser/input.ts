import { stripVTControlCharacters } from 'node:util';
import { Failure, messageOf } from '../../../shared/problem.ts';
import type { RunContext } from '../tool.ts';
import { orAfter } from './deadline.ts';
import type { Located } from './targets.ts';
import type { Tab } from './visit.ts';

const READY_MS = 8000;
/** Up to this many characters go key by key, for pages that listen to keys. More go in at once. */
const MOST_KEYS = 40;
/** These take a whole value in a fixed form, such as 2031-05-17. */
const PICKERS = /^(date|time|month|week|datetime-local)$/;

export interface Typing {
  text: string;
  clear: boolean;
}

export async function click(located: Located, signal: AbortSignal): Promise<string> {
  const { subject, surface, position, target, force } = located;
  if (located.isOption) {
    await subject.evaluate((element) => {
      const option = element as HTMLOptionElement;
      const list = option.closest('select');
      option.selected = !(list?.multiple && option.selected);
      for (const type of ['input', 'change'])
        list?.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
    });
    return (await orAfter(
      subject.evaluate((option) => option.matches(':checked')),
      1000,
      true,
    ))
      ? `Picked “${target.name}”.`
      : `“${target.name}” is not picked now.`;
  }
  const kind = await subject.evaluate((element) =>
    element instanceof HTMLInputElement || element instanceof HTMLSelectElement ? element.type : undefined,
  );
  // Its list would open in a window that these tools cannot see, and take the keyboard.
  if (kind?.startsWith('select-'))
    throw new Failure('That is a list.', 'Give the option to pick as text, beside this selector.');
  try {
    await surface.click({ position, force, signal, timeout: READY_MS, noWaitAfter: true });
  } catch (error) {
    const log = stripVTControlCharacters(messageOf(error));
    if (/performing click action/.test(log) && /closed/.test(log)) return 'Clicked.';
    if (!/Timeout/.test(log)) throw error;
    // Taking this for a failure would have the click made twice.
    if (/performing click action(?!.*(intercepts pointer|retrying click))/s.test(log))
      return 'Clicked. The page is busy, or waits on a dialog of the browser’s own, such as Print. Take a screenshot.';
    throw new Failure('The element is covered or keeps moving, so it was not clicked.', 'Take a screenshot.');
  }
  if (kind === 'file') return 'Clicked. Work the file chooser with the mouse and keyboard.';
  if (!/^(check box|radio button)$/.test(target.role)) return 'Clicked.';
  const asking = subject.evaluate((element) => element.matches(':checked, [aria-checked=true]'));
  const checked = await orAfter(asking, 1000, undefined);
  return checked === undefined ? 'Clicked.' : `Clicked. It is ${checked ? '' : 'not '}checked.`;
}

/** As with the keyboard, a newline presses Enter and a tab presses Tab. One inside a secret does neither. */
export async function typeInto(
  { browser, page }: Tab,
  { frame, subject, target }: Located,
  { text, clear }: Typing,
  { signal: stop, reveal }: RunContext,
): Promise<string> {
  const runs = text.split(/(\r\n?|\n|\t)/).map((written) => ({ written, typed: reveal(written) }));
  const { keyboard } = page;
  const isPicker = PICKERS.test(target.inputType ?? '');
  let exact = true;
  // A key that opens a dialog is held up until that is answered, and by then the rest must not follow.
  const cut = new AbortController();
  const signal = AbortSignal.any([stop, cut.signal]);
  const onDialog = (): void => cut.abort();
  page.on('dialog', onDialog);
  try {
    const script = await browser.scripts.of(frame);
    const focused = await script.evaluate(
      ({ aiming }, { field, clear }) => aiming.focus(field as HTMLElement, clear),
      { field: subject, clear },
    );
    if (!focused)
      throw new Failure('The field does not take the focus, so nothing was typed.', 'Click it first.');
    signal.throwIfAborted();
    // Otherwise the new text replaces the selection, and a bare Enter submits what is there.
    if (clear && text === '' && !isPicker) await keyboard.press('Delete');
    for (const [index, { written, typed }] of runs.entries()) {
      signal.throwIfAborted();
      if (index % 2 === 1) await keyboard.press(written === '\t' ? 'Tab' : 'Enter');
      else if (isPicker && index === 0) await subject.fill(typed, { signal, timeout: READY_MS });
      else if (typed !== written || text.length > MOST_KEYS) await (typed && keyboard.insertText(typed));
      else {
        for (const character of typed) {
          signal.throwIfAborted();
          await keyboard.type(character);
        }
      }
      if (index > 0 || typed === '') continue;
      const held = subject.evaluate(
        (field) => (field as Partial<HTMLInputElement>).value ?? field.textContent,
      );
      exact = (await orAfter(held, 1000, typed)).replaceAll('\u00a0', ' ').includes(typed.trim());
      if (isPicker && !exact) throw new Error('the value was refused');
    }
  } catch (error) {
    if (cut.signal.aborted) return 'Typed as far as a dialog.';
    if (error instanceof Failure) throw error;
    // Playwright's errors quote their input, which may be a secret.
    throw new Failure(
      'The text could not be typed, or not all of it.',
      isPicker
        ? 'This field takes a value in ISO form, such as 2031-05-17 or 09:30.'
        : 'Read the page again.',
    );
  } finally {
    page.off('dialog', onDialog);
  }
  return exact ? 'Typed.' : 'Typed, but the field changed or refused some of it.';
}
