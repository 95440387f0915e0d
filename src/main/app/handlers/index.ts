import type { Handlers } from '../../../shared/ipc/call.ts';
import { type CallName, calls } from '../../../shared/ipc/contract.ts';
import { Failure, parseOrFail } from '../../../shared/problem.ts';
import type { PanelContext } from '../context.ts';
import type { Answer } from '../gateway.ts';
import { applicationHandlers } from './application.ts';
import { approvalHandlers } from './approvals.ts';
import { connectorHandlers } from './connectors.ts';
import { desktopHandlers } from './desktops.ts';
import { historyHandlers } from './history.ts';
import { installHandlers } from './installs.ts';
import { libraryHandlers } from './library.ts';
import { routineHandlers } from './routines.ts';
import { rowHandlers } from './rows.ts';
import { setupHandlers } from './setup.ts';
import { taskHandlers } from './tasks.ts';

export function answerCalls(context: PanelContext): Answer {
  const handlers: Handlers<typeof calls> = {
    ...taskHandlers(context),
    ...historyHandlers(context),
    ...setupHandlers(context),
    ...applicationHandlers(context),
    ...approvalHandlers(context),
    ...connectorHandlers(context),
    ...desktopHandlers(context),
    ...installHandlers(context),
    ...libraryHandlers(context),
    ...routineHandlers(context),
    ...rowHandlers(context),
  };
  return (name, input) => {
    if (typeof name !== 'string' || !Object.hasOwn(calls, name)) throw new Failure('There is no such call.');
    const checked = parseOrFail<unknown>(calls[name as CallName].input, input, 'That');
    return (handlers[name as CallName] as (input: unknown) => unknown)(checked);
  };
}
