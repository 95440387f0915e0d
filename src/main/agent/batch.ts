import type { StoredBlock } from '../../shared/sessions/events.ts';
import type { StepRecord } from '../session/action-path.ts';
import type { Session } from '../session/driver.ts';
import { inPixels } from '../tools/computer/positions.ts';
import { screenshotSize } from '../tools/computer/screenshot.ts';
import { isComputerCall, type ToolCall } from '../tools/tool.ts';
import { resultBlock, skippedText, textBlock } from './blocks.ts';
import type { FileNews } from './file-news.ts';
import { type StallWatch, stallWarning } from './stall.ts';

export interface BatchResult {
  records: StepRecord[];
  blocks: StoredBlock[];
  /** It stopped short, and the model's last picture is out of date. An error cannot carry a new one. */
  stale: boolean;
}

/** Runs one reply's calls in order up to the first that does not succeed, and answers them all. */
export async function runBatch(
  { path, controls, model, desktop }: Session,
  given: ToolCall[],
  stalls: StallWatch,
  files: FileNews,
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
        ? path.perform({ ...call, followed: index < calls.length - 1 }, { upcoming: calls.slice(index + 1) })
        : path.skip(call, skippedText(call))),
    );
  }

  const unseen = changedUnseen(records);
  const news = await files.take();
  const lastTried = records.findLast(({ finished }) => finished.outcome !== 'skipped');
  const blocks = records.map((record) => {
    const { outcome, result, picture } = record.finished;
    const parts = [...result];
    // What the model did not ask for, and would have to, saves it a whole turn.
    if (record === lastTried && news && records.some(isOnScreen)) parts.push({ type: 'text', text: news });
    if (record === records.at(-1) && isInput(record) && unseen && picture)
      parts.push({ type: 'picture', picture });
    return resultBlock(record.call, parts, outcome !== 'done');
  });

  const stall = stalls.see(records);
  if (stall) blocks.push(textBlock(stallWarning(stall)));
  if (stall?.pause && !controls.hasMessages) {
    controls.pause('stall', {
      cause: `Claude has tried “${stall.title}” ${stall.times} times, and nothing has changed.`,
      fix: 'Tell it what to try instead.',
    });
  }
  const outcome = lastTried?.finished.outcome;
  const stale = records.some(isInput) && (outcome === 'stale' || (outcome === 'failed' && unseen));
  return { records, blocks, stale };
}

/** Whether it works the screen itself, where nothing says what came of it. */
function isInput({ call, description: { kind, effect } }: StepRecord): boolean {
  return isComputerCall(call) || (kind === 'click' && effect.type === 'pointer');
}

const isOnScreen = (record: StepRecord): boolean => isInput(record) || record.call.name === 'window';

/** Whether the screen has changed since the batch's last picture. */
function changedUnseen(records: readonly StepRecord[]): boolean {
  const seen = records.findLastIndex(({ finished }) =>
    finished.result.some(({ type }) => type === 'picture'),
  );
  return records.slice(seen + 1).some(({ finished }) => finished.changed);
}
