import type { approvalCalls } from '../../../shared/ipc/approvals.ts';
import type { Handlers } from '../../../shared/ipc/call.ts';
import type { PanelContext } from '../context.ts';

export function approvalHandlers(_context: PanelContext): Handlers<typeof approvalCalls> {
  return { getShortcuts: () => ({}) };
}
