import { GatedKind } from '../../shared/actions/actions.ts';
import type { LastChoices } from '../../shared/schedules.ts';
import { ApprovalMode, KindPolicy, type TaskDefaults } from '../../shared/tasks/tasks.ts';

/** What a routine's Run form starts from: of the settings and the last choices, whichever is stricter. */
export function runDefaults(usual: TaskDefaults, last: LastChoices | undefined): TaskDefaults {
  if (!last) return usual;
  const both = [usual.approval, last.approval];
  const mode = ApprovalMode.options.find((one) => both.some((approval) => approval.mode === one)) ?? 'every';
  const kinds = GatedKind.options.flatMap((kind) => {
    const policy = KindPolicy.options.findLast((one) =>
      both.some((approval) => approval.kinds[kind] === one),
    );
    return policy ? [[kind, policy] as const] : [];
  });
  return {
    ...usual,
    desktop: last.desktop ?? usual.desktop,
    approval: { mode, kinds: Object.fromEntries(kinds) },
    maxSteps: Math.min(usual.maxSteps, last.maxSteps),
    maxCost: Math.min(usual.maxCost, last.maxCost),
  };
}
