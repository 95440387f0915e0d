import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { BetaToolUnion } from '@anthropic-ai/sdk/resources/beta/messages/messages';
import type { DesktopSpec } from '../../shared/tasks/desktops.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import type { Core } from '../core.ts';
import { desktopKey } from '../desktop/private/private-desktops.ts';
import { CLIENTS_MODEL } from '../model/models.ts';
import { newTaskId } from '../queue/runner.ts';
import { createSecretSet } from '../secrets/secret-set.ts';
import { readSettings } from '../store/settings.ts';
import { Toolbox } from '../tools/toolbox.ts';
import { DesktopBusy } from '../util/desktop-busy.ts';

const THROWAWAY = { type: 'private', network: { mode: 'off' }, sandbox: true } as const;

/**
 * The tools that a session would have. They depend on what its desktop has, so one is opened for a moment.
 * That leaves no session behind, since a client lists its servers' tools whenever it starts.
 */
export function desktopTools(core: Core, options: TaskOptions): Promise<BetaToolUnion[]> {
  const { desktop } = options;
  if (desktop.type === 'private') return toolsOn(core, options, { ...THROWAWAY, sandbox: desktop.sandbox });
  return toolsOn(core, options, desktop).catch((error: unknown) => {
    if (!(error instanceof DesktopBusy)) throw error;
    return toolsOn(core, options, THROWAWAY);
  });
}

async function toolsOn(
  { desktops, store, paths, connectors }: Core,
  given: TaskOptions,
  spec: DesktopSpec,
): Promise<BetaToolUnion[]> {
  const session = newTaskId();
  const secrets = createSecretSet();
  const options = { ...given, desktop: spec, files: undefined, client: 'any' };
  const { toolPlaces } = await readSettings(store);
  const workFolder = await mkdtemp(join(tmpdir(), 'deskhand-'));
  try {
    const desktop = await desktops.acquire(
      { session, options, workFolder, toolPlaces },
      new AbortController().signal,
    );
    const askPerson = async (): Promise<void> => {};
    const context = { session, options, desktop, store, secrets, askPerson, dataFolder: paths.data };
    try {
      const toolbox = await Toolbox.open({ ...context, model: CLIENTS_MODEL, connectors });
      await toolbox.close(true);
      return toolbox.definitions;
    } finally {
      await desktop.release();
    }
  } finally {
    if (spec.type === 'private') await desktops.private.close(desktopKey(spec, session));
    await rm(workFolder, { recursive: true, force: true });
  }
}
