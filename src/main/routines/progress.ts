import type { Mismatch, RoutineStep } from '../../shared/routines/routines.ts';
import type { BodyOf, SessionEvent } from '../../shared/sessions/events.ts';
import { shorten } from '../../shared/text.ts';
import { resultText } from '../../shared/wording/steps.ts';

export type Difference = Pick<Mismatch, 'expected' | 'found'>;

export interface Progress {
  /** The first step that is not done. */
  next: number;
  /** Set when that step has run, in whole or in part, and so must not simply run again. */
  doubt?: Difference;
  /** What Claude has in hand. */
  handed?: 'step' | 'rest';
  /** Whether Claude has had any part in it. */
  helped: boolean;
}

/** How a step that ran ended otherwise than when it was recorded. */
export function endedDifferently(
  step: RoutineStep,
  finished: BodyOf<'step_finished'>,
): Difference | undefined {
  const { outcome, view } = finished;
  if (outcome === 'unknown')
    return {
      expected: 'the step to finish',
      found: 'that it was cut off, and may or may not have taken effect',
    };
  if (step.type === 'command' && view?.type === 'terminal' && view.exitCode !== step.exitCode) {
    const found = view.exitCode === null ? 'that it ran out of time' : `exit status ${view.exitCode}`;
    return { expected: `the command to end with exit status ${step.exitCode}`, found };
  }
  if (outcome !== 'done')
    return {
      expected: 'the step to work',
      found: `that it failed: ${shorten(resultText({ finished }), 300).replace(/\.$/, '')}`,
    };
  const status = step.type === 'open' && view?.type === 'page' && view.errorStatus;
  return status
    ? { expected: 'the page to load', found: `that the site answered with status ${status}` }
    : undefined;
}

/** Where a replay stands. It is read from the log alone, so it holds after a crash. */
export function progressOf(steps: readonly RoutineStep[], events: readonly SessionEvent[]): Progress {
  let progress: Progress = { next: 0, helped: false };
  let current: { index: number; number: number; started: boolean } | undefined;
  for (const event of events) {
    const { helped } = progress;
    if (event.type === 'routine_handover')
      progress = { next: event.index, handed: event.scope, helped: true };
    else if (event.type === 'routine_step_settled' || event.type === 'routine_read')
      progress = { next: event.index + 1, helped };
    else if (event.type === 'step_proposed') {
      const index = event.routineStep;
      current = index === undefined ? undefined : { index, number: event.step, started: false };
    } else if (event.type === 'step_started' && current?.number === event.step) current.started = true;
    else if (event.type === 'step_finished' && current?.number === event.step && current.started) {
      const step = steps[current.index];
      const doubt = step && step.type !== 'wait' ? endedDifferently(step, event) : undefined;
      progress = doubt ? { next: current.index, doubt, helped } : { next: current.index + 1, helped };
    }
  }
  return progress;
}

/** The steps that the person has had left out, or that did not apply. */
export function leftOutIn(events: readonly SessionEvent[], by: 'person' | 'condition'): number[] {
  return events.flatMap((event) =>
    event.type === 'routine_step_settled' && event.by === by ? event.index : [],
  );
}

/** A replay resumed at step `from` has a new shell, without the folder and variables that earlier commands set. */
export function lostShell(
  steps: readonly RoutineStep[],
  step: RoutineStep,
  from: number,
): Difference | undefined {
  if (step.type !== 'command' || step.shell || step.restart) return undefined;
  const lasting = (part: RoutineStep[]): string[] =>
    part.flatMap((each) => (each.type === 'command' && !each.shell ? each.command : []));
  const before = lasting(steps.slice(0, from)).join('\n');
  const moved =
    /\b(cd|pushd)\s/.test(before) && !/^cd\s+["']?[/~{]/.test(lasting(steps.slice(from))[0] ?? '');
  const assigned = [...before.matchAll(/(?:^|[\s;])(\w+)=/g)];
  const reads = assigned.some(([, name]) => new RegExp(`\\$\\{?${name}\\b`).test(step.command));
  if (!moved && !reads && !/(^|[;&\n]\s*)(source|\.|export)\s/.test(before)) return undefined;
  return {
    expected: 'the shell as the earlier commands left it',
    found: 'a new one, as the replay was interrupted',
  };
}
