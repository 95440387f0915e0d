import type { EventOf, ShownEvent } from '../../src/shared/sessions/events.ts';
import type { Site } from '../../test/support/site.ts';

export interface Prompt {
  request: EventOf<'approval_requested'>;
  /** Unset for a request about the turn as a whole. */
  step?: EventOf<'step_proposed'>;
  approved: boolean;
}

/** What one `deskhand` command did. */
export interface Result {
  session: string;
  answer: string;
  events: ShownEvent[];
  prompts: Prompt[];
  folder: string;
}

/** A job, ready to be done. */
export interface Scene {
  /** In the person's words. */
  task: string;
  /** A task that runs first, on the same named desktop. Each then has a work folder of its own. */
  earlier?: string;
  /** All that the desktop's network reaches. */
  sites?: Site[];
  /** Tools that would let the job be done without the program that it is about. */
  without?: string[];
  secrets?: Record<string, string>;
  /** The person's note for a prompt that the task does not call for. They approve the rest. */
  refuse?(prompt: Omit<Prompt, 'approved'>): string | undefined;
  /** Throws, saying what is wrong. */
  check(result: Result): void | Promise<void>;
  /** How to repeat the job as a routine: the value that changes, and the check with its new text. */
  repeat?: { name: string; was: string; now: string; check: Scene['check'] };
}

/** Fills the work folder and starts the sites. */
export type Job = (folder: string) => Promise<Scene>;

/** Nothing went wrong, but the job did not show what it is there to show. */
export class Untested extends Error {}
