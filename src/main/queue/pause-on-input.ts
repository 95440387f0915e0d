import type { Problem } from '../../shared/problem.ts';
import { watchPerson } from '../screen/live/person-watch.ts';
import type { Running } from './runner.ts';

const USED = {
  cause: 'The task has paused, so as not to get in your way.',
  fix: 'Resume when you have finished.',
};

/** Pauses a task on an existing display when the person uses its real mouse or keyboard. */
export async function pauseOnInput(
  { run: { controls, log }, desktop }: Running,
  pause = (problem: Problem): void => controls.pause('input', problem),
): Promise<void> {
  if (desktop?.spec.type !== 'display') return;
  const watching = await watchPerson(
    desktop.address,
    {
      expects(kind) {
        const reason = controls.pauseReason;
        if (controls.waiting || reason === 'input' || reason === 'takeover') return true;
        // In any other pause the mouse has to travel to the panel, but a press may change what Claude last saw.
        return reason !== undefined && kind === 'motion';
      },
      onUse: () => pause(USED),
    },
    controls.signal,
  ).catch(() => false);
  if (watching || controls.signal.aborted) return;
  const text =
    'This display cannot tell your mouse and keyboard from the task’s, so using them will not pause it.';
  log.note({ type: 'notice', level: 'warning', text });
}
