import { isReading, type Reading, type RoutineStep } from '../../shared/routines/routines.ts';
import type { SessionEvent } from '../../shared/sessions/events.ts';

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

/** Whether Claude took over, and the routine's last check has not passed since. */
export function isUnconfirmed(events: readonly SessionEvent[]): boolean {
  const steps = events.find((event) => event.type === 'routine_started')?.routine.steps ?? [];
  const handover = events
    .filter((event) => event.type === 'routine_handover')
    .find(({ scope }) => scope === 'rest');
  const passed = (step: Reading): boolean =>
    events.some((event) => event.type === 'routine_read' && steps[event.index] === step);
  return closingReadings(steps, handover?.index ?? steps.length).some(
    (step) => step.type === 'check' && !passed(step),
  );
}
