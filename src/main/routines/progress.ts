import type { ResultView } from '../../shared/actions/actions.ts';
import type { Mismatch, RoutineStep } from '../../shared/routines/routines.ts';
import { varyingAt } from '../../shared/routines/texts.ts';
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
  steps: readonly RoutineStep[],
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
  return view?.type === 'page' ? pageDifference(steps, step, view) : undefined;
}

/** A click may well lead to a page that wants a sign-in, or that says that something is not there. */
const ORDINARY_STATUSES = [401, 404, 410];

function pageDifference(
  steps: readonly RoutineStep[],
  step: RoutineStep,
  { errorStatus, complaint, garbled }: Extract<ResultView, { type: 'page' }>,
): Difference | undefined {
  const answered = `that the site answered with status ${errorStatus}`;
  if (step.type === 'open' && errorStatus) return { expected: 'the page to load', found: answered };
  if (!('target' in step)) return undefined;
  if (garbled && step.type === 'page_type' && !step.garbled && varyingAt(step.text) >= 0)
    return { expected: 'the field to take the text', found: 'that it changed or refused some of it' };
  const { url, submit } = step.target;
  // The recording's own first try may have been turned down too.
  const triesAgain = steps
    .slice(steps.indexOf(step) + 1)
    .some((each) => 'target' in each && submit && each.target.submit === submit && each.target.url === url);
  if (triesAgain) return undefined;
  if (complaint)
    return {
      expected: 'the form to be sent',
      found: `that ${complaint.replace(/^T/, 't').replace(/\.$/, '')}`,
    };
  return errorStatus && !ORDINARY_STATUSES.includes(errorStatus)
    ? { expected: 'the site to accept it', found: answered }
    : undefined;
}

/** Where a replay stands. It is read from the log alone, so it holds after a crash. */
export function progressOf(steps: readonly RoutineStep[], events: readonly SessionEvent[]): Progress {
  let progress: Progress = { next: 0, helped: false };
  let current: { index: number; number: number; started: boolean } | undefined;
  for (const event of events) {
    const { helped } = progress;
    // What is read after Claude has finished only confirms its work.
    if (event.type === 'routine_read' && progress.handed === 'rest') continue;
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
      const doubt = step && step.type !== 'wait' ? endedDifferently(steps, step, event) : undefined;
      progress = doubt ? { next: current.index, doubt, helped } : { next: current.index + 1, helped };
    }
  }
  return progress;
}

export const hasFinished = (events: readonly SessionEvent[]): boolean =>
  events.some((event) => event.type === 'session_ended' && event.status === 'done');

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
