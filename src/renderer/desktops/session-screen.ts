import type { DesktopEntry, LiveSource } from '../../shared/ipc/desktops.ts';
import { isLive } from '../../shared/sessions/summary.ts';
import type { Timeline } from '../../shared/sessions/timeline.ts';

export interface SessionScreen {
  source: LiveSource;
  /** Changes when the view has to be opened afresh. */
  key: string;
  /** Whether the person may use it. */
  usable: boolean;
}

/** The screen that a session has, or has left open, if it can be shown live. */
export function screenOf(
  { summary, pause }: Timeline,
  desktops: DesktopEntry[] = [],
): SessionScreen | undefined {
  const { id, status, display, options } = summary;
  const spec = options.desktop;
  const takeover = pause?.reason === 'takeover';
  // A client's desktop belongs to its server's process, so it is not among the panel's.
  if (spec.type === 'display' || (options.client && isLive(status)))
    return isLive(status) ? { source: { session: id }, key: display, usable: takeover } : undefined;
  const desktop = desktops.find(({ name, session }) =>
    spec.name ? name === spec.name.normalize() : session === id,
  );
  // A named desktop moves on to other tasks, and gets a new display when it restarts.
  if (desktop?.display !== display || (desktop.usedBy ?? id) !== id) return undefined;
  return { source: { desktop: desktop.key }, key: display, usable: takeover || !isLive(status) };
}
