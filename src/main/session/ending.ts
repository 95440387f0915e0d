import { type Problem, problemOf, problemText } from '../../shared/problem.ts';
import type { BodyOf, EndStatus } from '../../shared/sessions/events.ts';

export type Outcome = Omit<BodyOf<'session_ended'>, 'type'>;

/** Thrown, or given as the reason for an abort, to end a session from wherever it is. */
export class Ending extends Error {
  readonly outcome: Outcome;

  constructor(status: EndStatus, problem?: Problem) {
    super(problem ? problemText(problem) : status);
    this.name = 'Ending';
    this.outcome = { status, answer: problem ? problemText(problem) : '', problem };
  }
}

export function outcomeOf(error: unknown): Outcome {
  return (error instanceof Ending ? error : new Ending('failed', problemOf(error))).outcome;
}
