import { Failure } from '../../shared/problem.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { modelDriver } from '../agent/loop.ts';
import type { ModelClient } from '../model/client.ts';
import { replayDriver } from '../routines/replay.ts';
import type { Routines } from '../routines/routines.ts';
import type { Driver } from '../session/driver.ts';

/** Who supplies a task's calls: the model, or a replay that may hand over to it. */
export function driverFor(
  { routine: run }: TaskOptions,
  routines: Routines,
  openClient: () => Promise<ModelClient>,
): Driver {
  if (!run) return modelDriver(openClient);
  async function reachModel(): Promise<ModelClient> {
    if (run?.useModel) return openClient();
    throw new Failure(
      'This replay may not use a model.',
      'To allow one, choose “Let Claude take over”, or resume it with --allow-model.',
    );
  }
  return replayDriver({ run, routines, reachModel, claude: modelDriver(reachModel) });
}
