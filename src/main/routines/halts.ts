import { Failure } from '../../shared/problem.ts';
import { anchorWords } from '../../shared/routine-words.ts';
import type { RoutineStep } from '../../shared/routines.ts';
import type { Finished } from '../agent/step-results.ts';
import { textOf } from './progress.ts';
import type { Ready } from './seeker.ts';

/** Completes "Expected …" for a step whose target was not found. */
export function expectation(step: RoutineStep): string {
  if (step.type === 'tab') return `the tab “${step.title}”`;
  if (!('target' in step))
    return 'path' in step ? `${step.path} as it was when recorded` : 'the step to be possible';
  const { target } = step;
  const focus = step.type === 'type' || step.type === 'key' ? 'the keyboard focus on ' : '';
  const words =
    target.appearance && !target.readable ? `${anchorWords(target)} to look as it did` : anchorWords(target);
  return `${focus}${words}${target.dialog ? `, in a dialog that says “${target.dialog}”` : ''}`;
}

export function refused(index: number, { description }: Ready, finished: Finished): Failure {
  const denied = finished.outcome === 'denied';
  return new Failure(
    `The replay stopped at step ${index + 1}, ${description.title}. ${denied ? 'It was denied.' : textOf(finished)}`,
    'Resume to try it again, or with the message “skip” to leave it out.',
  );
}
