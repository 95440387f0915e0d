import type { Handlers } from '../../../shared/ipc/call.ts';
import type { mannerCalls } from '../../../shared/ipc/manners.ts';
import { installCommand } from '../../desktop/packages.ts';
import type { PanelContext } from '../context.ts';
import { startNotifier } from '../manners/notifications.ts';

export function mannerHandlers(context: PanelContext): Handlers<typeof mannerCalls> {
  const notifier = startNotifier(context);
  return {
    async checkMachine() {
      const checks = await (await import('../../checks.ts')).machineChecks();
      return { checks, command: installCommand(checks.flatMap(({ install }) => install ?? [])) };
    },
    setShownSession: ({ session }) => notifier.setShown(session),
    copyDiagnostics: async () => (await import('../manners/diagnostics.ts')).copyDiagnostics(context),
  };
}
