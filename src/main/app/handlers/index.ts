import type { Handlers } from '../../../shared/ipc/call.ts';
import type { calls } from '../../../shared/ipc/contract.ts';
import type { PanelContext } from '../context.ts';
import { approvalHandlers } from './approvals.ts';
import { desktopHandlers } from './desktops.ts';
import { historyHandlers } from './history.ts';
import { libraryHandlers } from './library.ts';
import { mannerHandlers } from './manners.ts';
import { routineHandlers } from './routines.ts';
import { setupHandlers } from './setup.ts';
import { taskHandlers } from './tasks.ts';

export function createHandlers(context: PanelContext): Handlers<typeof calls> {
  return {
    ...taskHandlers(context),
    ...historyHandlers(context),
    ...setupHandlers(context),
    ...mannerHandlers(context),
    ...approvalHandlers(context),
    ...desktopHandlers(context),
    ...libraryHandlers(context),
    ...routineHandlers(context),
  };
}
