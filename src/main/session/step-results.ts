import type { Authority } from '../../shared/actions/verdicts.ts';
import { Failure, messageOf } from '../../shared/problem.ts';
import type { BodyOf, ResultPart, StepOutcome } from '../../shared/sessions/events.ts';
import type { ActionResult } from '../tools/tool.ts';
import type { Controls } from './controls.ts';
import type { SessionLog } from './session-log.ts';

export type Finished = BodyOf<'step_finished'>;

export const CUT_OFF =
  'Interrupted while it ran, so its outcome is unknown: it may have taken effect in whole or in part. Look before you repeat it.';

/** Ends a step without running it. */
export class NotRun extends Error {
  readonly outcome: StepOutcome;
  readonly refused: Authority | undefined;

  constructor(outcome: StepOutcome, message: string, refused?: Authority) {
    super(message);
    this.outcome = outcome;
    this.refused = refused;
  }
}

export function stale(change: string): NotRun {
  return new NotRun('stale', `Not executed, because things changed while it waited. ${change}`);
}

export function blocked(authority: Authority): NotRun {
  return new NotRun('blocked', `Blocked by Deskhand. ${authority.reason}`, authority);
}

/** What an action gave, with its pictures stored. */
export async function storeResult(
  log: SessionLog,
  { content, failed, picture, changed, view }: ActionResult,
): Promise<Partial<Finished>> {
  const after = picture && (await log.putPicture(picture));
  const result = await Promise.all(
    content.map(async (part): Promise<ResultPart> => {
      if (typeof part === 'string') return { type: 'text', text: part };
      return { type: 'picture', picture: after && part === picture ? after : await log.putPicture(part) };
    }),
  );
  return { outcome: failed ? 'failed' : 'done', result, picture: after, changed, view };
}

/** What to record for a step that threw. `began` says whether its action had started to run. */
export function resultOfFault(
  error: unknown,
  { signal, screenSignal }: Controls,
  began: boolean,
): Partial<Finished> {
  const ended = (outcome: StepOutcome, text: string): Partial<Finished> => ({
    outcome,
    result: [{ type: 'text', text }],
  });
  if (error instanceof NotRun) return { ...ended(error.outcome, error.message), refused: error.refused };
  if (screenSignal.aborted) {
    if (began)
      return ended('unknown', signal.aborted ? CUT_OFF : `${CUT_OFF} ${messageOf(screenSignal.reason)}`);
    return ended(
      'skipped',
      `Not executed. ${signal.aborted ? 'The task was interrupted.' : messageOf(screenSignal.reason)}`,
    );
  }
  return ended(
    'failed',
    error instanceof Failure ? error.message : `It failed unexpectedly: ${messageOf(error)}`,
  );
}
