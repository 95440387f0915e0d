import type { Answer } from '../../shared/actions/verdicts.ts';
import { Failure } from '../../shared/problem.ts';
import type { OptionChange } from '../../shared/tasks/tasks.ts';
import type { Desktop } from '../desktop/desktop.ts';
import type { DisplayAddress } from '../screen/x11/address.ts';
import type { Run } from '../session/run.ts';

export interface Steered {
  run: Run;
  desktop?: Desktop;
}

/** What a person can do to a running task, whichever process runs it. */
export interface Steering {
  /** Gives false when that request does not wait. */
  answer(answer: Answer): Promise<boolean>;
  pause(): Promise<void>;
  resume(): Promise<void>;
  /** Gives false once the session is ending. */
  tell(text: string): Promise<boolean>;
  changeOptions(change: OptionChange): Promise<void>;
  takeOver(): Promise<void>;
  isTakenOver(): Promise<boolean>;
  handBack(): Promise<void>;
  address(): Promise<DisplayAddress | undefined>;
}

export function steeringOf({ run, desktop }: Steered): Steering {
  const { controls } = run;
  return {
    answer: async (answer) => controls.answer(answer),
    pause: async () => controls.pause('person', { cause: 'You paused the task.', fix: '' }),
    resume: async () => controls.resume(),
    tell: async (text) => controls.tell(text),
    changeOptions: (change) => run.changeOptions(change),
    async takeOver() {
      if (!desktop) throw new Failure('This task has no desktop, so it cannot be taken over.');
      controls.pause('takeover', { cause: 'You took over.', fix: 'Hand back when you have finished.' });
    },
    isTakenOver: async () => controls.pauseReason === 'takeover',
    async handBack() {
      if (controls.pauseReason === 'takeover') controls.resume();
    },
    address: async () => desktop?.address,
  };
}
