import type { Handlers } from '../../../shared/ipc/call.ts';
import type { mannerCalls } from '../../../shared/ipc/manners.ts';
import type { PanelContext } from '../context.ts';

export function mannerHandlers(_context: PanelContext): Handlers<typeof mannerCalls> {
  return {};
}
