import type { StoredBlock } from '../../shared/sessions/events.ts';
import type { StepRecord } from '../session/action-path.ts';
import type { Session } from '../session/driver.ts';
import { inPixels } from '../tools/computer/positions.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { isComputerCall, type ToolCall } from '../tools/tool.ts';
import { resultBlock, skippedText, textBlock } from './blocks.ts';
import { type StallWatch, stallWarning } from './stall.ts';

export interface BatchResult {
  blocks: StoredBlock[];
  /** A target had changed, so the model's last picture is out of date. An error cannot carry a new one. */
  stale: boolean;
}

/** Runs one reply's calls in order up to the first that does not succeed, and answers them all. */
export async function runBatch(
  { path, controls, model, desktop }: Session,
  given: ToolCall[],
  stalls: StallWatch,
): Promise<BatchResult> {
  const calls =
    model.positions === 'thousandths'
      ? given.map((call) => inPixels(call, screenshotSize(desktop.screen.area, model)))
      : given;
  const records: StepRecord[] = [];
  for (const [index, call] of calls.entries()) {
    const goesOn = records.every(({ finished }) => finished.outcome === 'done');
    records.push(
      await (goesOn
        ? path.perform(call, { upcoming: calls.slice(index + 1) })
        : path.skip(call, skippedText(call))),
    );
  }

  const unseen = changedUnseen(records);
  const blocks = records.map(({ call, finished: { outcome, result, picture } }, index) => {
    // A picture that the model did not ask for saves it a whole turn.
    const bonus = index === records.length - 1 && isComputerCall(call) && unseen && picture;
    return resultBlock(call, bonus ? [...result, { type: 'picture', picture }] : result, outcome !== 'done');
  });

  const stall = stalls.see(records);
  if (stall) blocks.push(textBlock(stallWarning(stall)));
  if (stall?.pause && !controls.hasMessages) {
    controls.pause('stall', {
      cause: `Claude has tried “${stall.title}” ${stall.times} times, and nothing has changed.`,
      fix: 'Tell it what to try instead.',
    });
  }
  const stale = records.some(({ call, finished }) => finished.outcome === 'stale' && isComputerCall(call));
  return { blocks, stale };
}

/** Whether the screen has changed since the batch's last picture. */
function changedUnseen(records: readonly StepRecord[]): boolean {
  const seen = records.findLastIndex(({ finished }) =>
    finished.result.some(({ type }) => type === 'picture'),
  );
  return records.slice(seen + 1).some(({ finished }) => finished.changed);
}
