import type { Handlers } from '../../../shared/ipc/call.ts';
import type { libraryCalls } from '../../../shared/ipc/library.ts';
import type { PanelContext } from '../context.ts';

export function libraryHandlers(_context: PanelContext): Handlers<typeof libraryCalls> {
  return {};
}
