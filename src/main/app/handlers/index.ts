import type { Handlers } from '../../../shared/ipc/call.ts';
import type { calls } from '../../../shared/ipc/contract.ts';
import type { PanelContext } from '../context.ts';
import { historyHandlers } from './history.ts';
import { setupHandlers } from './setup.ts';
import { taskHandlers } from './tasks.ts';

export function createHandlers(context: PanelContext): Handlers<typeof calls> {
  return { ...taskHandlers(context), ...historyHandlers(context), ...setupHandlers(context) };
}
