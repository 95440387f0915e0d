import { DesktopBusy } from '../util/desktop-busy.ts';
import type { XConnection } from './x11/connection.ts';

const SELECTION = '_DESKHAND_OWNER';
const INPUT_ONLY = 2;

/** Takes the display for this connection, and gives a function that lets it go. A crash lets it go too. */
export async function takeOwnership(x: XConnection): Promise<() => Promise<void>> {
  const selection = await x.atom(SELECTION);
  const window = x.client.AllocID();
  await x.request('CreateWindow', window, x.root, -1, -1, 1, 1, 0, 0, INPUT_ONLY, 0, { overrideRedirect: 1 });
  // While the server is grabbed it serves nobody else, so two takers cannot both find the display free.
  await x.request('GrabServer');
  try {
    if ((await x.request('GetSelectionOwner', selection)) !== 0) {
      throw new DesktopBusy(
        `Another task is using display ${x.address.display}.`,
        'Wait for it to end, stop it, or choose another display.',
      );
    }
    await x.request('SetSelectionOwner', window, selection, 0);
  } finally {
    await x.request('UngrabServer');
  }
  return () => x.request('SetSelectionOwner', 0, selection, 0);
}
