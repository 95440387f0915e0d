import { Failure } from '../../../shared/problem.ts';
import { shorten } from '../../../shared/text.ts';
import { characterOf, KEYSYM_NAMES, keysymNamed, keysymOf, nameOf } from './keysyms.ts';

const MODIFIERS = ['ctrl', 'alt', 'shift', 'super'];
const MOST_KEYS = 8;

/** What models write, in lower case and with no separators, for each modifier and keysym. */
const SPELLINGS: Record<string, string> = {
  ctrl: 'ctrl control ctl strg controll ctrll leftctrl ctrlleft controlleft lctrl ⌃',
  alt: 'alt option opt altl metal leftalt altleft lalt ⌥',
  shift: 'shift shiftl leftshift shiftleft lshift ⇧',
  super: 'super superl cmd command win windows winleft meta metaleft mod4 ⌘',
  Control_R: 'ctrlr rightctrl ctrlright controlright rctrl',
  Alt_R: 'rightalt altright ralt',
  Shift_R: 'rightshift shiftright rshift',
  ISO_Level3_Shift: 'altgr altgraph',
  Return: 'enter ret cr newline ↵ ⏎',
  KP_Enter: 'numpadenter',
  Escape: 'esc',
  BackSpace: 'bksp bs',
  Delete: 'del forwarddelete',
  Insert: 'ins',
  space: 'spacebar spc',
  Page_Up: 'pgup',
  Page_Down: 'pgdn pgdown pagedn',
  Up: 'arrowup uparrow ↑',
  Down: 'arrowdown downarrow ↓',
  Left: 'arrowleft leftarrow ←',
  Right: 'arrowright rightarrow →',
  Caps_Lock: 'caps',
  Print: 'printscreen prtsc prtscn prtscr prntscrn',
  Menu: 'contextmenu apps application',
  minus: 'dash hyphen',
  equal: 'equals',
  period: 'dot fullstop',
  grave: 'backtick backquote',
  asciitilde: 'tilde',
  apostrophe: 'quote singlequote',
  slash: 'forwardslash',
  bracketleft: 'leftbracket',
  bracketright: 'rightbracket',
  numbersign: 'hash',
  XF86AudioRaiseVolume: 'volumeup audiovolumeup',
  XF86AudioLowerVolume: 'volumedown audiovolumedown',
  XF86AudioMute: 'mute volumemute audiovolumemute',
  XF86AudioPlay: 'playpause mediaplaypause',
  XF86Back: 'browserback',
  XF86Forward: 'browserforward',
};

/** The right-hand modifiers keep their own names only when pressed alone. */
const RIGHT_HAND: Record<string, string> = {
  Control_R: 'ctrl',
  Alt_R: 'alt',
  Meta_R: 'alt',
  Shift_R: 'shift',
  Super_R: 'super',
};

const loosely = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

const NAMES = new Map([
  ...KEYSYM_NAMES.map((name) => [loosely(name), name] as const),
  ...Object.entries(SPELLINGS).flatMap(([name, all]) =>
    all.split(' ').map((spelling) => [spelling, name] as const),
  ),
]);

function findName(written: string): string | undefined {
  if (written === '\n') return 'Return';
  if (written === '\t') return 'Tab';
  const spelling = loosely(written)
    .replace(/^(?:key(?=[a-z]$)|digit(?=\d$))/, '')
    .replace(/^numpad(?!enter)/, 'kp');
  const known = NAMES.get(spelling);
  if (known && MODIFIERS.includes(known)) return known;
  const single = /^[^\p{C}]$/u.test(written) ? keysymOf(written) : undefined;
  const keysym = known ? keysymNamed(known) : (single ?? keysymNamed(written.toUpperCase()));
  if (keysym === undefined) return undefined;
  const character = characterOf(keysym);
  if (character === undefined) return nameOf(keysym);
  if (/\p{C}/u.test(character)) return undefined;
  const small = character.toLowerCase();
  return nameOf(keysymOf([...small].length === 1 ? small : character));
}

function split(text: string): string[] {
  if ([...text].length === 1) return [text];
  const joined = text.trim().replace(/\b(ctrl|control|alt|shift|super|cmd|meta)-(?=.)/gi, '$1+');
  // A plus with nothing after it, or with another after it, is the plus key itself.
  return joined
    .replace(/(^|\+)\s*\+(?=\s*(\+|$))/g, '$1plus')
    .split('+')
    .map((part) => part.trim());
}

const nothingPressed = (key: string): Failure =>
  new Failure(
    `There is no key named “${key}”, so nothing was pressed.`,
    'Give one key or chord, such as Return, Page_Down or ctrl+s. To enter text, use type.',
  );

/** Gives the keys of a chord as an Effect names them: modifiers first, then keysym names. */
export function parseChord(text: string, noSuchKey = nothingPressed): string[] {
  // Case means nothing in `CTRL+A`, but a capital on its own can only be meant as one.
  if (/^\p{Lu}$/u.test(text)) return ['shift', findName(text) ?? text];
  const parts = text.length > 200 ? [text] : split(text);
  const names = parts.flatMap((part) => {
    const name = findName(part);
    if (name === undefined) throw noSuchKey(shorten(part, 40));
    if (name === 'ISO_Left_Tab') return ['shift', 'Tab'];
    return parts.length > 1 ? (RIGHT_HAND[name] ?? name) : name;
  });
  if (names.length > MOST_KEYS)
    throw new Failure(`A chord can have at most ${MOST_KEYS} keys.`, 'Send them separately.');
  const others = names.filter((name) => !MODIFIERS.includes(name));
  if (new Set(others).size < others.length) {
    throw new Failure('A chord cannot hold the same key twice.', 'Press it in separate calls.');
  }
  return [...MODIFIERS.filter((modifier) => names.includes(modifier)), ...others];
}

const LABELS: Record<string, string> = { Return: 'Enter', BackSpace: 'Backspace', KP_Enter: 'Enter' };

/** As a person would write it: `Ctrl+Shift+T`. */
export function chordLabel(chord: string[]): string {
  const label = (name: string): string => {
    const character = characterOf(keysymNamed(name) ?? 0);
    const word =
      character && /[^\s+]/.test(character) ? character : (LABELS[name] ?? name.replaceAll('_', ' '));
    return word.replace(/^./u, (first) => first.toUpperCase());
  };
  return chord.map(label).join('+');
}
