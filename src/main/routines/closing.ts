import { isReading, type Reading, type RoutineStep } from '../../shared/routines/routines.ts';

/** What can still be read once Claude has done the steps from `from` on: round the last check, and after the last act. */
export function closingReadings(steps: readonly RoutineStep[], from: number): Reading[] {
  const lastCheck = steps.findLastIndex(({ type, optional }) => type === 'check' && !optional);
  const adjoins = (index: number, other: number): boolean =>
    other >= 0 && steps.slice(Math.min(index, other), Math.max(index, other) + 1).every(isReading);
  return steps.flatMap((step, index) =>
    index >= from &&
    isReading(step) &&
    !step.optional &&
    (adjoins(index, lastCheck) || adjoins(index, steps.length - 1))
      ? step
      : [],
  );
}
