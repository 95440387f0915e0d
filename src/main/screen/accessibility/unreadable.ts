import type { DisplayAddress } from '../x11/address.ts';
import { tidy } from './context.ts';
import { frameOf } from './frames.ts';
import { kindOf } from './program-kinds.ts';
import { Reader } from './reader.ts';
import { openWindows, type WindowFacts } from './windows.ts';

export interface UnreadableProgram {
  program: string;
  window: string;
  /** How to restart it so that it can be read. */
  fix: string;
}

const DEADLINE_MS = 5000;
const NO_BUS =
  'This display has no accessibility bus. Install at-spi2-core, start /usr/libexec/at-spi-bus-launcher in its session, and then restart the program.';
const FROZEN = 'It is not answering. Wait for it, or restart it.';

const startWith = (how: string): string => `Close all its windows, and start it again with ${how}.`;
const FIXES: [RegExp, string][] = [
  [
    /firefox|librewolf|thunderbird|betterbird|^navigator$/i,
    startWith('GNOME_ACCESSIBILITY=1 in its environment'),
  ],
  [
    /chrom|brave|vivaldi|opera|edge|electron|^code|codium|slack|discord|signal|obsidian|element|teams/i,
    startWith('ACCESSIBILITY_ENABLED=1 in its environment and the option --force-renderer-accessibility'),
  ],
  [/office/i, `Install libreoffice-gtk3. ${startWith('SAL_USE_VCLPLUGIN=gtk3 in its environment')}`],
  [
    /^(pcmanfm|gimp|leafpad)$/i,
    `Install libgail-common and libatk-adaptor. ${startWith('GTK_MODULES=gail:atk-bridge in its environment')}`,
  ],
  [
    /^x(calc|clock|eyes|edit|logo|message|pdf|fig)$|^tk$/i,
    'It has no way to describe its controls. Use another program, or trust it when asked.',
  ],
];
const GENERAL_FIX = `${startWith('QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1 and ACCESSIBILITY_ENABLED=1 in its environment, and without NO_AT_BRIDGE')} Some programs, and those in a Flatpak, cannot be read at all.`;

async function faultOf(
  reader: Reader,
  window: WindowFacts,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!(await reader.bus())) return NO_BUS;
  try {
    const readable = await reader.ask(window, signal, async (application) => {
      // A window on another workspace, or minimised, is not showing.
      const frames = await application.root.children();
      const frame = (await frameOf(application, window))?.node ?? frames[0];
      return (frame && (await frame.children()).length > 0) || undefined;
    });
    return readable
      ? undefined
      : (FIXES.find(([pattern]) => pattern.test(window.program))?.[1] ?? GENERAL_FIX);
  } catch {
    return FROZEN;
  }
}

/** One entry for each open program whose controls cannot be read. Rejects with a Failure when the display cannot be reached. */
export async function unreadablePrograms(
  address: DisplayAddress,
  busAddress?: string,
): Promise<UnreadableProgram[]> {
  const reader = new Reader(address, busAddress);
  try {
    const signal = AbortSignal.timeout(DEADLINE_MS);
    // What is typed into a terminal is judged as a command, and Deskhand's own windows are out of bounds anyway.
    const windows = (await openWindows(await reader.display())).filter(
      ({ program }) => kindOf(program) !== 'terminal' && !/^deskhand$/i.test(program),
    );
    const faults = await Promise.all(windows.map((window) => faultOf(reader, window, signal)));
    const entries = windows.flatMap(({ program, title }, index) => {
      const fix = faults[index];
      return fix ? [{ program: tidy(program), window: tidy(title), fix }] : [];
    });
    return entries.filter(
      (entry, index) => entries.findIndex(({ program }) => program === entry.program) === index,
    );
  } finally {
    await reader.close();
  }
}
