import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { isOwnDisplay } from '../../screen/displays.ts';
import { connectDisplay } from '../../screen/x11/connection.ts';
import { ownShare, readOwnWindows } from '../../screen/x11/own-windows.ts';

const LEAST_IN_SIGHT = 0.6;

export function tasksOnOwnDisplay(live: SessionSummary[]): SessionSummary[] {
  return live.filter(
    ({ options: { desktop } }) => desktop.type === 'display' && isOwnDisplay(desktop.display),
  );
}

/** Whether most of the panel is on the screen and uncovered. False where that cannot be told, as under Wayland. */
export async function panelShows(): Promise<boolean> {
  try {
    const x = await connectDisplay({ display: process.env.DISPLAY ?? '' });
    const own = await readOwnWindows(x).finally(() => x.close());
    return own.windows.some(({ bounds }) => ownShare(own, bounds) >= LEAST_IN_SIGHT);
  } catch {
    return false;
  }
}
