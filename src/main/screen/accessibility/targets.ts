import type { Target } from '../../../shared/actions/effects.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { DisplayAddress } from '../x11/address.ts';
import type { XConnection } from '../x11/connection.ts';
import { tidy } from './context.ts';
import { windowsOf } from './open-windows.ts';
import { kindOf } from './program-kinds.ts';
import type { Targets } from './queries.ts';
import { Reader } from './reader.ts';
import { findControls } from './search.ts';
import { openSecretPlaces } from './secret-places.ts';
import { focusedWindow, type WindowFacts, windowAt } from './windows.ts';

export { unreadablePrograms } from './unreadable.ts';

const DISPLAY_MS = 2000;

/** All that can be said without the program's help. */
function wholeWindow({ program, title, bounds, manager, menu, choosesFileFor }: WindowFacts): Target {
  const target = { readable: false, role: '', name: '', program, window: title };
  if (manager)
    return { ...target, readable: true, role: menu ? 'menu' : 'frame', name: title, place: 'window-manager' };
  const kind = kindOf(program);
  return {
    ...target,
    ...(bounds && { bounds }),
    ...(choosesFileFor && { choosesFileFor }),
    ...((kind === 'terminal' || kind === 'launcher') && { place: kind }),
  };
}

/** Opens at once; the display and its bus are reached on first use. */
export async function openTargets(address: DisplayAddress, busAddress?: string): Promise<Targets> {
  const reader = new Reader(address, busAddress);

  async function read(
    signal: AbortSignal,
    find: (x: XConnection) => Promise<{ window: WindowFacts; popup?: WindowFacts }>,
    inside: (window: WindowFacts, popup?: WindowFacts) => Promise<Target | undefined>,
  ): Promise<Target> {
    let known: WindowFacts = { program: '', title: '' };
    try {
      const deadline = AbortSignal.any([signal, AbortSignal.timeout(DISPLAY_MS)]);
      const { window, popup } = await unlessAborted(reader.display().then(find), deadline);
      const takesOver = popup && (popup.manager || kindOf(popup.program) === 'launcher');
      const facts = takesOver ? popup : window;
      known = { ...facts, program: tidy(facts.program), title: tidy(facts.title) };
      if (known.manager) return wholeWindow(known);
      return (
        (await unlessAborted(inside(known, takesOver ? undefined : popup), signal)) ?? wholeWindow(known)
      );
    } catch {
      // A lost display, a frozen program and a window that closes meanwhile all come to the same: it cannot be read.
      return wholeWindow(known);
    }
  }

  return {
    at: (point, signal) =>
      read(
        signal,
        async (x) => ({ window: await windowAt(x, point) }),
        (window) => reader.at(window, point, signal),
      ),
    focused: (signal) =>
      read(signal, focusedWindow, (window, popup) => reader.focused(window, popup, signal)),
    find: (query, signal) => findControls(reader, query, signal),
    secrets: openSecretPlaces(reader),
    windows: windowsOf(reader),
    close: () => reader.close(),
  };
}
