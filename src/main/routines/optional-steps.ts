import type { Act, RoutineStep } from '../../shared/routines/routines.ts';

/** The indexes of the optional steps that begin at `first`. Empty unless a group does. */
export function groupAt(steps: readonly RoutineStep[], first: number): number[] {
  const label = steps[first]?.optional;
  const group: number[] = [];
  if (!label || steps[first - 1]?.optional === label) return group;
  for (let index = first; steps[index]?.optional === label; index++) group.push(index);
  return group;
}

/**
 * The steps that could come next if the group at `first` did not apply; undefined if none begins there.
 * `blind` means that the next required step has no target, so only time can tell.
 */
export function stepsAfter(
  steps: readonly RoutineStep[],
  first: number,
): { targets: Act[]; blind: boolean } | undefined {
  if (groupAt(steps, first).length === 0) return undefined;
  const targets: Act[] = [];
  for (let index = first; ; ) {
    index += groupAt(steps, index).length;
    const step = steps[index];
    if (!step || !('target' in step)) return { targets, blind: true };
    targets.push(step);
    if (!step.optional) return { targets, blind: false };
  }
}

/** Whether the optional group that starts there types a password. */
export const signsIn = (steps: readonly RoutineStep[], first: number): boolean =>
  groupAt(steps, first).some((index) => {
    const step = steps[index];
    return step && 'target' in step && step.target.role === 'password text';
  });
