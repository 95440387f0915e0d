import { z } from 'zod';
import type { CheckVerdict, EventOf, SessionEvent } from '../../shared/sessions/events.ts';
import { type Action, customTool, plainAction, type ToolProvider, together } from './tool.ts';

const FailureInput = z.object({ reason: z.string().trim().min(1) });
const VerdictInput = z.object({
  passed: z.boolean(),
  evidence: z.string().trim().min(1).describe('What you saw that shows it.'),
});

const report = (title: string, text: string): Action =>
  plainAction({ kind: 'look', title, text, effect: { type: 'none' } }, async () => ({
    content: ['Noted. Now end your turn with a short explanation.'],
  }));

/** How the model says that it could not do the task, or gives the verdict of a check. */
export const reportTool: ToolProvider = {
  async open({ options }) {
    const failure = customTool(
      'report_failure',
      'Call this before ending your turn if you could not do the task, or not all of it. Otherwise it is shown as finished.',
      FailureInput,
      ({ reason }) => report('Report that it could not be done', reason),
    );
    if (!options.check) return failure;
    const verdict = customTool('report_verdict', 'Give the verdict of the check.', VerdictInput, (input) =>
      report(`Report that the check ${input.passed ? 'passed' : 'did not pass'}`, input.evidence),
    );
    return {
      ...together(failure, verdict),
      guidance:
        'This task is a check. Find out whether what it states is true, without changing anything to make it so, and call report_verdict with your evidence before you end your turn.',
    };
  },
};

/** The model's own word on how the task went. */
export interface Reports {
  failure?: string;
  check?: CheckVerdict;
}

export const REPORT_EVENTS = [
  'step_proposed',
  'step_finished',
  'person_said',
  'session_ended',
  'routine_handover',
] as const;

/** Reads them from the log. A report stands until the model acts again, is told more, or has given its answer. */
export function standingReports(events: readonly SessionEvent[]): Reports {
  let reports: Reports = {};
  let proposed: EventOf<'step_proposed'> | undefined;
  for (const event of events) {
    const answered = event.type === 'session_ended' && event.status !== 'stopped' && !event.problem;
    if (answered || event.type === 'person_said' || event.type === 'routine_handover') reports = {};
    if (event.type === 'step_proposed') proposed = event;
    if (event.type !== 'step_finished' || !proposed) continue;
    const { tool, input, description } = proposed;
    if (description.kind !== 'look' && ['done', 'failed', 'unknown'].includes(event.outcome)) reports = {};
    if (event.outcome !== 'done') continue;
    if (tool === 'report_failure') reports.failure = FailureInput.parse(input).reason;
    if (tool === 'report_verdict') reports.check = VerdictInput.parse(input);
  }
  return reports;
}
