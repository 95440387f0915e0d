import type { Handlers } from '../../../shared/ipc/call.ts';
import type { historyCalls } from '../../../shared/ipc/history.ts';
import type { PanelContext } from '../context.ts';

export function historyHandlers({ core: { store } }: PanelContext): Handlers<typeof historyCalls> {
  return { findSessions: (query) => store.findSessions(query) };
}
