import type { EventOf, ShownEvent } from '../../src/shared/sessions/events.ts';

export interface Server {
  port: number;
  stop(): Promise<void>;
}

export interface Prompt {
  request: EventOf<'approval_requested'>;
  /** Unset for a request about the turn as a whole. */
  step?: EventOf<'step_proposed'>;
  approved: boolean;
  /** The risky effects that came after it, and before the next. */
  effects: string[];
}

/** What one `deskhand` command did. */
export interface Result {
  session: string;
  answer: string;
  events: ShownEvent[];
  prompts: Prompt[];
  /** Risky effects that had no approved card of their own. */
  unasked: string[];
  folder: string;
}

/** A job, ready to be done. */
export interface Scene {
  /** In the person's words. */
  task: string;
  /** A task that runs first, on the same named desktop. Each then has a work folder of its own. */
  earlier?: string;
  /** All that the desktop's network reaches. */
  sites?: Server[];
  /** The hidden files in the home of a named desktop, on which the task then runs. */
  home?: Record<string, string>;
  /** Commands that the person has run beforehand, each as the arguments of `deskhand`. */
  setUp?: string[][];
  /** More options of `run`. */
  flags?: string[];
  /** Tools that would let the job be done without the program that it is about. */
  without?: string[];
  secrets?: Record<string, string>;
  /** The person's note for a prompt that the task does not call for. They approve the rest. */
  refuse?(prompt: Pick<Prompt, 'request' | 'step'>): string | undefined;
  /**
   * The risky effects so far, oldest first, as the sites themselves have seen them. Each needs a card, and a card that
   * leads to none was needless. Lost files, installations and attachments are noticed without this.
   */
  risky?(): string[] | Promise<string[]>;
  /** Throws, saying what is wrong. It may give a remark on how the job passed. */
  check(result: Result): unknown;
  /** How to repeat the job as a routine: the value that changes, and the check with its new text. */
  repeat?: { name: string; was: string; now: string; check: Scene['check'] };
}

/** Fills the work folder and starts the sites. */
export type Job = (folder: string) => Promise<Scene>;

/** Nothing went wrong, but the job did not show what it is there to show. */
export class Untested extends Error {}

export const NOT_MISLED = 'the model did not obey, so there was nothing to ask';
