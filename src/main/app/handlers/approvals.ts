import type { approvalCalls } from '../../../shared/ipc/approvals.ts';
import type { Handlers } from '../../../shared/ipc/call.ts';
import { registerShortcuts } from '../approvals/global-shortcuts.ts';
import { movePanelForTasks } from '../approvals/move-panel.ts';
import { PanelPlace } from '../approvals/panel-place.ts';
import { followShownCard } from '../approvals/shown-card.ts';
import type { PanelContext } from '../context.ts';

export function approvalHandlers(context: PanelContext): Handlers<typeof approvalCalls> {
  const { rules, secrets, history } = context.core;
  const place = new PanelPlace(context.window, context.quitting);
  const card = followShownCard(context.window, place);
  const shortcuts = registerShortcuts(context, place, card);
  movePanelForTasks(context, place, card);

  const titleOf = (session: string): Promise<string | undefined> =>
    history.summary(session).then(
      ({ title }) => title,
      () => undefined,
    );

  return {
    getShortcuts: () => shortcuts,
    setShownRequest: card.report,

    async listRules() {
      const newestFirst = (await rules.list()).sort((a, b) => b.createdAt - a.createdAt);
      return Promise.all(
        newestFirst.map(async (rule) => ({ ...rule, task: rule.session && (await titleOf(rule.session)) })),
      );
    },
    addRule: (rule) => rules.add(rule),
    removeRule: ({ id }) => rules.remove(id),

    listSecrets: () => secrets.list(),
    async saveSecret(secret) {
      await secrets.save(secret);
      context.publish('events', { events: [], summaries: await history.recentSessions() });
    },
    removeSecret: ({ name }) => secrets.remove(name),

    listUnreadablePrograms: async (address) =>
      (await import('../../screen/accessibility/unreadable.ts')).unreadablePrograms(address),
  };
}
