import type { Target } from '../../../shared/actions/effects.ts';
import type { Point } from '../../../shared/geometry.ts';
import { Failure } from '../../../shared/problem.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { UNTYPEABLE } from '../../screen/input/typing.ts';

/** AT-SPI's role names, where a person would say something else. */
const NOUNS: Record<string, string> = {
  'push button': 'button',
  'toggle button': 'button',
  'check box': 'checkbox',
  'check menu item': 'menu item',
  'radio menu item': 'menu item',
  'combo box': 'list',
  'page tab': 'tab',
  'table cell': 'cell',
  'password text': 'password field',
  'spin button': 'field',
  'document web': 'page',
  entry: 'field',
  text: 'field',
  static: 'text',
  frame: 'window',
};
/** Roles that only hold other things, and say nothing about what is there. */
const CONTAINER =
  /^(panel|filler|section|unknown|frame|window|document|canvas|viewport|scroll pane|drawing area|page tab list|terminal)/;

export function quoted(text: string, length = 40): string {
  return `“${shorten(showInvisible(shorten(text, length + 1)), length)}”`;
}

/** Refuses a text that cannot be typed, with `fix` as the advice. */
export function typingTitle(text: string, fix: string): string {
  const control = UNTYPEABLE.exec(text)?.[0];
  if (control)
    throw new Failure(
      `The text holds ${showInvisible(control)}, which no key types, so none of it was typed.`,
      fix,
    );
  return `Type ${quoted(text.replace(/\r\n?|\n/g, '↵').replaceAll('\t', '⇥'))}`;
}

/** Window classes that are not what the program calls itself. */
const PROGRAM_NAMES: [RegExp, string][] = [
  [/^firefox/i, 'Firefox'],
  [/^google-chrome/i, 'Chrome'],
  [/^(libreoffice|soffice)/i, 'LibreOffice'],
  [/^pcmanfm/i, 'PCManFM'],
];

export function placeOf({ program, window, place }: Target): string | undefined {
  if (place === 'window-manager') return 'the desktop';
  const name = PROGRAM_NAMES.find(([pattern]) => pattern.test(program))?.[1] ?? (program || window);
  return shorten(showInvisible(name), 40) || undefined;
}

/** ` in Mail`, or nothing. */
export function inPlace(target: Target): string {
  const place = placeOf(target);
  return place ? ` ${target.place === 'window-manager' ? 'on' : 'in'} ${place}` : '';
}

/** A control in few words and in full: `“Send”` and `the button “Send”`. Undefined when it is not known. */
export function controlWords({ readable, role, name }: Target): { brief: string; full: string } | undefined {
  if (!readable || !role || CONTAINER.test(role)) return undefined;
  const noun = NOUNS[role] ?? role;
  if (name.trim()) return { brief: quoted(name), full: `the ${noun} ${quoted(name, 80)}` };
  const some = `${/^[aeiou]/.test(noun) ? 'an' : 'a'} ${noun}`;
  return { brief: some, full: some };
}

/** What was expected, and what is there in its place. */
export function differenceWords(expected: Target, found: Target): string {
  const words = (target: Target): string => {
    const window = target.window ? `the window ${quoted(target.window, 80)}` : 'a window';
    const part = target.readable ? window : `an unreadable part of ${window}`;
    return `${controlWords(target)?.full ?? part}${inPlace(target)}`;
  };
  const [before, now] = [words(expected), words(found)];
  if (before === now) return `It is still ${now}, but its place, state or surroundings have changed.`;
  return `It was ${before}, and is now ${now}.`;
}

export function pointWords({ x, y }: Point): string {
  return `${x}, ${y}`;
}
