import x11 from 'x11';

const UNICODE_BASE = 0x100_0000;

/** The package's table lacks the vendor keys. */
const VENDOR_KEYS = {
  XF86MonBrightnessUp: 0x02,
  XF86MonBrightnessDown: 0x03,
  XF86AudioLowerVolume: 0x11,
  XF86AudioMute: 0x12,
  XF86AudioRaiseVolume: 0x13,
  XF86AudioPlay: 0x14,
  XF86AudioStop: 0x15,
  XF86AudioPrev: 0x16,
  XF86AudioNext: 0x17,
  XF86HomePage: 0x18,
  XF86Search: 0x1b,
  XF86Back: 0x26,
  XF86Forward: 0x27,
  XF86Reload: 0x73,
  XF86Copy: 0x57,
  XF86Cut: 0x58,
  XF86Paste: 0x6d,
};

const byName = new Map<string, number>();
const names = new Map<number, string>([
  [0xff55, 'Page_Up'],
  [0xff56, 'Page_Down'],
]);
const characters = new Map<number, string>();
const byCharacter = new Map<string, number>();

for (const [key, entry] of Object.entries(x11.keySyms)) {
  if (!entry || key === 'XK_VoidSymbol') continue;
  byName.set(key.slice('XK_'.length), entry.code);
  const character = /^\((.)\) /u.exec(entry.description ?? '')?.[1];
  if (!character) continue;
  characters.set(entry.code, character);
  if (!byCharacter.has(character)) byCharacter.set(character, entry.code);
}
for (const [name, code] of Object.entries(VENDOR_KEYS)) byName.set(name, 0x1008_ff00 + code);
for (const [name, code] of byName) if (!names.has(code)) names.set(code, name);

export const KEYSYM_NAMES: readonly string[] = [...byName.keys()];

/** Takes X's own spelling, or `U` and a code point in hex. */
export function keysymNamed(name: string): number | undefined {
  const code = /^U[0-9A-F]{4,6}$/.test(name) ? Number.parseInt(name.slice(1), 16) : undefined;
  if (code === undefined) return byName.get(name);
  return code >= 0x20 && code <= 0x10_ffff ? keysymOf(String.fromCodePoint(code)) : undefined;
}

/** One name for each key, where X has several. */
export function nameOf(keysym: number): string {
  const character = characterOf(keysym);
  const name = names.get((character && byCharacter.get(character)) || keysym);
  return name ?? `U${(keysym - UNICODE_BASE).toString(16).toUpperCase().padStart(4, '0')}`;
}

/** Latin-1 characters are their own keysyms. For the rest, the Unicode form is the one that all toolkits know. */
export function keysymOf(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  return code <= 0xff ? code : UNICODE_BASE + code;
}

export function characterOf(keysym: number): string | undefined {
  if (keysym >= 0x20 && keysym <= 0xff) return String.fromCodePoint(keysym);
  const code = keysym - UNICODE_BASE;
  return code >= 0x20 && code <= 0x10_ffff ? String.fromCodePoint(code) : characters.get(keysym);
}

export const isKeypad = (keysym: number): boolean => keysym >= 0xff80 && keysym <= 0xffbd;

/** The ordinary key for a keypad's character. Any other keysym stays as it is. */
export function offKeypad(keysym: number): number {
  return isKeypad(keysym) && (keysym === 0xff80 || keysym >= 0xffaa) ? keysym & 0x7f : keysym;
}

/** Gives one number to the old and the Unicode keysym of a character. */
export function normalKeysym(keysym: number): number {
  const character = characterOf(keysym);
  return character === undefined ? keysym : keysymOf(character);
}
