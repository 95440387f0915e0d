const MODIFIER = /^(ctrl|alt|shift|super)$/;
const ALIASES: Record<string, string> = {
  KP_Enter: 'Return',
  ISO_Enter: 'Return',
  Linefeed: 'Return',
  KP_Space: 'space',
  KP_Delete: 'Delete',
  KP_Insert: 'Insert',
  ISO_Left_Tab: 'Tab',
};

export interface Chord {
  /** Such as "ctrl+shift+v", with the keypad's keys named like the others. */
  name: string;
  /** The key without its modifiers; empty when there are only modifiers. */
  key: string;
  /** Ctrl, Alt or Super is held. */
  command: boolean;
}

/** A chord of several ordinary keys presses each of them in turn. */
export function readChords(chord: readonly string[]): Chord[] {
  const modifiers = chord.filter((key) => MODIFIER.test(key));
  const keys = chord.filter((key) => !MODIFIER.test(key)).map((key) => ALIASES[key] ?? key);
  return (keys.length > 0 ? keys : ['']).map((key) => ({
    name: [...modifiers, key].join('+'),
    key,
    command: modifiers.some((modifier) => modifier !== 'shift'),
  }));
}

const PUNCTUATION: Record<string, string> = {
  space: ' ',
  minus: '-',
  period: '.',
  slash: '/',
  comma: ',',
  underscore: '_',
  equal: '=',
};

/** The character that a chord types, where that holds on every keyboard layout. */
export function characterOf({ name, key }: Chord): string | undefined {
  if (/^shift\+[a-z]$/.test(name)) return key.toUpperCase();
  return /^[a-z\d]$/.test(name) ? name : Object.hasOwn(PUNCTUATION, name) ? PUNCTUATION[name] : undefined;
}

/** Keys that move the view or the focus, or back out, in any program. */
export function onlyMoves({ name, key }: Chord): boolean {
  if (/^(|Escape|Tab|(Shift|Control|Alt|Super)_[LR])$/.test(key)) return true;
  return /^(ctrl\+)?(shift\+)?(KP_)?(Up|Down|Left|Right|Home|End|Prior|Next|Page_Up|Page_Down)$/.test(name);
}

export const pastes = ({ name }: Chord): boolean =>
  /^(ctrl\+(shift\+)?v|(ctrl\+)?shift\+Insert|XF86Paste)$/.test(name);
