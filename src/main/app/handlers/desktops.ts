import type { Handlers } from '../../../shared/ipc/call.ts';
import type { desktopCalls } from '../../../shared/ipc/desktops.ts';
import type { PanelContext } from '../context.ts';

export function desktopHandlers(_context: PanelContext): Handlers<typeof desktopCalls> {
  return {};
}
