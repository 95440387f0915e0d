import type { XConnection } from './connection.ts';
import { keysymNamed } from './keysyms.ts';
import type { XEvent } from './protocol.ts';

const RAW_KEY_PRESS = 13;
const RAW_KEY_RELEASE = 14;
const MASTER_DEVICES = 1;
const MODIFIERS: Record<string, string[]> = {
  ctrl: ['Control_L', 'Control_R'],
  alt: ['Alt_L', 'Alt_R'],
  shift: ['Shift_L', 'Shift_R'],
};
/** Where a key's row has its unshifted symbol, in the first layout and in the second. */
const PLAIN_COLUMNS = [0, 2];

/**
 * Hears chords even while a menu or a drag has grabbed the keyboard, when no ordinary shortcut fires. It
 * keeps only which keys are down. Gives a function that turns it on and off, or undefined if the server cannot.
 */
export async function listenForChords<Name extends string>(
  x: XConnection,
  chords: Record<Name, readonly string[]>,
  listener: (name: Name) => void,
): Promise<((on: boolean) => void) | undefined> {
  const xinput = await x.extension('xinput');
  if (!xinput?.xi2) return undefined;
  const names = Object.keys(chords) as Name[];
  const down = new Set<number>();

  async function match(codes: number[]): Promise<void> {
    const candidates = names.filter((name) => chords[name].length === codes.length);
    if (candidates.length === 0) return;
    const rows = await Promise.all(codes.map((code) => x.request('GetKeyboardMapping', code, 1)));
    const symbols = rows.flatMap(([row]) => PLAIN_COLUMNS.map((column) => row?.[column] ?? 0));
    const isDown = (key: string): boolean =>
      (MODIFIERS[key] ?? [key]).some((symbol) => symbols.includes(keysymNamed(symbol) ?? -1));
    const name = candidates.find((candidate) => chords[candidate].every(isDown));
    if (name) listener(name);
  }

  x.onEvent(({ evtype, detail = 0 }: XEvent & { evtype?: number; detail?: number }) => {
    if (evtype === RAW_KEY_RELEASE) down.delete(detail);
    if (evtype !== RAW_KEY_PRESS || down.has(detail)) return;
    down.add(detail);
    match([...down]).catch(() => {});
  });
  let listening = false;
  return (on) => {
    if (on === listening || x.gone.aborted) return;
    listening = on;
    down.clear();
    const mask = on ? [RAW_KEY_PRESS, RAW_KEY_RELEASE] : [];
    xinput.XISelectEvents(x.root, { deviceId: MASTER_DEVICES, mask });
  };
}
