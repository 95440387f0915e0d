import type { applicationCalls } from '../../../shared/ipc/application.ts';
import type { Handlers } from '../../../shared/ipc/call.ts';
import { installCommand } from '../../util/distribution.ts';
import type { PanelContext } from '../context.ts';
import { startNotifier } from '../notifications/notifications.ts';

export function applicationHandlers(context: PanelContext): Handlers<typeof applicationCalls> {
  const notifier = startNotifier(context);
  return {
    async checkMachine() {
      const checks = await (await import('../../checks/checks.ts')).machineChecks();
      return { checks, command: installCommand(checks.flatMap(({ install }) => install ?? [])) };
    },
    setShownSession: ({ session }) => notifier.setShown(session),
    copyDiagnostics: async () => (await import('../diagnostics.ts')).copyDiagnostics(context),
  };
}
