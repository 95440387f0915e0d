import { counted } from '../../../shared/text.ts';
import type { ActionResult, RunContext } from '../tool.ts';
import { CLIPPED, clipMiddle, RESULT_LIMIT } from './clip.ts';
import type { Outcome } from './shell.ts';

/** Binary output costs about a token a character and tells nothing. */
const BINARY_LIMIT = 600;

/** `lasting` is true for the shell that keeps its state. */
export async function shellResult(
  { status, exited, output }: Outcome,
  { seconds, lasting }: { seconds: number; lasting: boolean },
  context: RunContext,
): Promise<ActionResult> {
  const whole = output.text(context.redact);
  const sample = whole.slice(0, RESULT_LIMIT);
  const binary = sample.split('\ufffd').length - 1 > sample.length / 4;
  const shown = clipMiddle(
    whole,
    binary ? BINARY_LIMIT : RESULT_LIMIT,
    (from, to) =>
      `${CLIPPED} ${counted(to - from, 'character')} left out; get_session_logs with offset ${from} reads on.`,
  );
  const notes: string[] = [];
  if (binary) notes.push('Some of the output is not UTF-8 text; od or iconv can show it.');
  if (status === null) {
    notes.push(
      `Timed out after ${counted(seconds, 'second')} and was ended.`,
      'For long work, give run_shell a longer timeout, or use & and send the output to a file.',
    );
  } else {
    notes.push(`Exit status ${status}.`);
  }
  if (exited && lasting)
    notes.push('The next command gets a new shell with the same folder, variables and functions.');
  return {
    content: [`${shown}${shown === '' || shown.endsWith('\n') ? '' : '\n'}[${notes.join(' ')}]`],
    ...(status === null && { failed: true }),
    view: {
      type: 'terminal',
      output: shown,
      exitCode: status,
      ...(shown !== whole && { whole: await context.keep(whole) }),
    },
  };
}
