import type { Description } from '../../shared/actions/actions.ts';
import { isReading, type Mismatch, type Remedy, type RoutineStep } from '../../shared/routines/routines.ts';
import { anchorWords, readingWords } from '../../shared/routines/step-words.ts';
import { resultText } from '../../shared/wording/steps.ts';
import { Ending, type Outcome } from '../session/ending.ts';
import type { Finished } from '../session/step-results.ts';

/** Why a step cannot simply be done: its target is not there, it has begun already, or its shell or a result is missing. */
export type Hindrance = 'target' | 'begun' | 'lost';

const WAYS_ON: Record<Hindrance | 'refusal', [fix: string, ...remedies: Remedy[]]> = {
  target: ['Put that right and resume, or let Claude take over.', 'resume', 'skip'],
  begun: [
    'See what the step did, then resume with the message “repeat” or “skip”. Or let Claude take over.',
    'repeat',
    'skip',
  ],
  lost: ['Let Claude take over, or run the routine again from its start.', 'skip'],
  refusal: ['Resume to try it again, or with the message “skip” to leave it out.', 'resume', 'skip'],
};

function stoppedAt(index: number, why: string, kind: keyof typeof WAYS_ON): Outcome {
  const [fix, ...remedies] = WAYS_ON[kind];
  const cause = `The replay stopped at step ${index + 1}, ${why}`;
  return { ...new Ending('failed', { cause, fix }).outcome, remedies };
}

/** Completes "Expected …" for a step whose target was not found. */
export function expectation(step: RoutineStep): string {
  if (isReading(step)) return readingWords(step);
  if (step.type === 'tab') return `the tab “${step.title}”`;
  if (step.type === 'call' && step.subject !== undefined) return `“${step.subject}”`;
  if (step.type === 'write' && step.create) return `to make ${step.path} as a new file`;
  if (!('target' in step))
    return 'path' in step ? `${step.path} as it was when recorded` : 'the step to be possible';
  const { target } = step;
  const focus = step.type === 'type' || step.type === 'key' ? 'the keyboard focus on ' : '';
  const words =
    target.appearance && !target.readable ? `${anchorWords(target)} to look as it did` : anchorWords(target);
  return `${focus}${words}${target.dialog ? `, in a dialog that says “${target.dialog}”` : ''}`;
}

export function refused(index: number, description: Description, finished: Finished): Outcome {
  const why = finished.outcome === 'denied' ? 'It was denied.' : resultText({ finished });
  return stoppedAt(index, `${description.title}. ${why}`, 'refusal');
}

export function differed({ index, title, expected, found }: Mismatch, hindrance: Hindrance): Outcome {
  return stoppedAt(index, `${title}. Expected ${expected}. Found ${found}.`, hindrance);
}

/** Claude has ended as if the work were done, and `missed` is what the routine did not find afterwards. */
export function unconfirmed({ answer }: Outcome, missed: RoutineStep): Outcome {
  const doubt = 'Claude took over, but the routine’s own check does not confirm that it worked.';
  return {
    status: 'failed',
    answer: `${doubt} See what was done before you run it again.${answer && `\n\nClaude said: ${answer}`}`,
    check: { passed: false, evidence: `Expected ${expectation(missed)}.` },
  };
}
