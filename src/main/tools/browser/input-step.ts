import type { Description } from '../../../shared/actions/actions.ts';
import type { Target } from '../../../shared/actions/effects.ts';
import type { ActionResult, RunContext } from '../tool.ts';

/** Input that has found its place, in a page or in a dialog. */
export interface Step extends Pick<Description, 'mark'> {
  target: Target;
  /** Where a drag ends. */
  end?: Target;
  /** What is no longer as it was, or null. */
  change(signal: AbortSignal): Promise<string | null>;
  run(context: RunContext): Promise<ActionResult>;
}
