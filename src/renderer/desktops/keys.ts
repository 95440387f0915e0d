import type { LiveInput, Modifier } from '../../shared/ipc/desktops.ts';

type Modifiers = Record<'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey', boolean>;

export interface KeyPress extends Modifiers {
  key: string;
  code: string;
  isComposing: boolean;
  getModifierState(name: 'AltGraph'): boolean;
}

/** X's names for the keys that type no character, by the browser's. */
const KEYSYMS: Record<string, string> = {
  Enter: 'Return',
  Tab: 'Tab',
  Backspace: 'BackSpace',
  Delete: 'Delete',
  Insert: 'Insert',
  Escape: 'Escape',
  Home: 'Home',
  End: 'End',
  PageUp: 'Page_Up',
  PageDown: 'Page_Down',
  ArrowUp: 'Up',
  ArrowDown: 'Down',
  ArrowLeft: 'Left',
  ArrowRight: 'Right',
  ContextMenu: 'Menu',
};

export function heldIn({ ctrlKey, altKey, shiftKey, metaKey }: Modifiers): Modifier[] {
  const states = { ctrl: ctrlKey, alt: altKey, shift: shiftKey, super: metaKey };
  return (Object.keys(states) as Modifier[]).filter((name) => states[name]);
}

/**
 * The key to press on the desktop. Undefined for a press that makes text, or is part of making it: the person's
 * own layout and input method turn those into characters, whatever layout the desktop has.
 */
export function chordOf(press: KeyPress): Extract<LiveInput, { type: 'key' }> | undefined {
  if (press.isComposing) return undefined;
  const held = heldIn(press);
  const named = /^F\d\d?$/.test(press.key) ? press.key : KEYSYMS[press.key];
  if (named) return { type: 'key', key: named, held };
  const command = held.some((name) => name !== 'shift') && !press.getModifierState('AltGraph');
  if (!command || [...press.key].length !== 1) return undefined;
  // Layouts with no Latin letters go by the key's position.
  const place = /^[ -~]$/.test(press.key) ? undefined : /^(?:Key|Digit)(.)$/.exec(press.code)?.[1];
  const character = (place ?? press.key).toLowerCase();
  const key = `U${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0')}`;
  // Shift has already made a symbol what it is, and the desktop's layout may not need it for that.
  const keepsShift = character === ' ' || character !== character.toUpperCase();
  return { type: 'key', key, held: held.filter((name) => keepsShift || name !== 'shift') };
}

export function clipboardUse({ key, held }: { key: string; held: Modifier[] }): 'copy' | 'paste' | undefined {
  const others = held.filter((name) => name !== 'shift').join();
  if (key === 'Insert' && held.join() === 'shift') return 'paste';
  if (others !== 'ctrl') return undefined;
  if (key === 'U0076') return 'paste';
  return key === 'U0063' || key === 'U0078' || key === 'Insert' ? 'copy' : undefined;
}
