import { z } from 'zod';
import { parseOrFail } from '../../shared/problem.ts';
import { type Action, defineTool, type Report, type ToolProvider } from './tool.ts';

const FailureInput = z.object({ reason: z.string().trim().min(1) });
const VerdictInput = z.object({
  passed: z.boolean(),
  evidence: z.string().trim().min(1).describe('What you saw that shows it.'),
});

/** How the model says that it could not do the task, or gives the verdict of a check. */
export const reportTool: ToolProvider = {
  async open({ options, report }) {
    const action = (title: string, text: string, outcome: Report): Action => ({
      title,
      describe: async () => ({ kind: 'look', title, summary: title, text, effect: { type: 'none' } }),
      async run() {
        report(outcome);
        return { content: ['Noted. Now end your turn with a short explanation.'] };
      },
    });
    return {
      definitions: [
        defineTool(
          'report_failure',
          'Call this before ending your turn if you could not do the task, or not all of it. Otherwise it is shown as finished.',
          FailureInput,
        ),
        ...(options.check
          ? [defineTool('report_verdict', 'Give the verdict of the check.', VerdictInput)]
          : []),
      ],
      guidance: options.check
        ? 'This task is a check. Find out whether what it states is true, without changing anything to make it so, and call report_verdict with your evidence before you end your turn.'
        : undefined,
      parse({ name, toolset, input }) {
        if (toolset) return undefined;
        if (name === 'report_failure') {
          const { reason } = parseOrFail(FailureInput, input, 'The input');
          return action('Report that it could not be done', reason, { type: 'failure', reason });
        }
        if (name !== 'report_verdict' || !options.check) return undefined;
        const verdict = parseOrFail(VerdictInput, input, 'The input');
        const title = `Report that the check ${verdict.passed ? 'passed' : 'did not pass'}`;
        return action(title, verdict.evidence, { type: 'check', verdict });
      },
    };
  },
};
