import { CONNECTOR_TOOL } from '../../../shared/routines/connector-steps.ts';
import type { Routine } from '../../../shared/routines/routines.ts';
import { tidyName } from '../../connectors/given.ts';
import { lastSeen } from '../../connectors/seen.ts';
import type { Store } from '../../store/store.ts';
import type { Allowance } from './stored.ts';

/** The connectors' tools that the steps call, as Settings shows them now. One that it does not show asks in the run. */
export async function toolsOf(store: Store, { steps }: Routine): Promise<Allowance[]> {
  const allows: Allowance[] = [];
  for (const [index, step] of steps.entries()) {
    if (step.type !== 'call' || step.tool !== CONNECTOR_TOOL) continue;
    const seen = await lastSeen(store, tidyName(String(step.input.connector)));
    const tool = seen?.tools.find(({ name }) => name === step.input.tool);
    if (tool) allows.push({ type: 'tool', index, version: tool.version });
  }
  return allows;
}
