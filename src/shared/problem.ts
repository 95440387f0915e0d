import type { z } from 'zod';

/** What went wrong and what to do about it, each as plain sentences. */
export interface Problem {
  cause: string;
  fix: string;
  /** For a fault of the API's: the id by which its support knows the request. */
  requestId?: string;
  /** The way out that `fix` names, where the window has a button for it. */
  remedy?: 'settings' | 'no-sandbox';
}

/** An expected fault. Its text is fit to show to the person and to the model. */
export class Failure extends Error {
  readonly problem: Problem;

  constructor(cause: string, fix = '', options: ErrorOptions & Pick<Problem, 'requestId' | 'remedy'> = {}) {
    const { requestId, remedy } = options;
    const problem = { cause, fix, ...(requestId && { requestId }), ...(remedy && { remedy }) };
    super(problemText(problem), options);
    this.name = 'Failure';
    this.problem = problem;
  }

  static of({ cause, fix, ...facts }: Problem, options?: ErrorOptions): Failure {
    return new Failure(cause, fix, { ...facts, ...options });
  }
}

export function problemText({ cause, fix, requestId }: Problem): string {
  return [cause, fix, requestId && `(Request ${requestId})`].filter(Boolean).join(' ');
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function problemOf(error: unknown): Problem {
  if (error instanceof Failure) return error.problem;
  return {
    cause: `Deskhand met an unexpected error: ${messageOf(error)}`,
    fix: 'Try again. If it happens again, please report it.',
  };
}

/** Parses outside data, or throws a Failure that names each wrong field. */
export function parseOrFail<T>(schema: z.ZodType<T>, value: unknown, what: string): T {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map(({ path, message }) =>
    path.length > 0 ? `${path.join('.')}: ${message}` : message,
  );
  throw new Failure(`${what} is not valid (${faults.join('; ')}).`, 'Correct it and try again.');
}
