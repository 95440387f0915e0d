import { join } from 'node:path';
import type { StorageUse } from '../../shared/sessions/history.ts';
import type { Store } from '../store/store.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';

const TIMEOUT_MS = 60_000;

/** A folder that is missing counts as empty, and one that is partly unreadable as what can be read. */
async function bytesIn(folder: string, cancelSignal?: AbortSignal): Promise<number> {
  const options = {
    env: childEnvironment(),
    extendEnv: false,
    reject: false,
    timeout: TIMEOUT_MS,
    cancelSignal,
  };
  const { stdout } = await runProgram('du', ['-sk', '--', folder], options);
  return (Number.parseInt(stdout, 10) || 0) * 1024;
}

export async function storageUse(store: Store, signal?: AbortSignal): Promise<StorageUse> {
  const [stored, desktopBytes, snapshotBytes] = await Promise.all([
    store.diskUse(),
    bytesIn(join(store.folder, 'desktops'), signal),
    bytesIn(join(store.folder, 'work-records'), signal),
  ]);
  return { ...stored, desktopBytes, snapshotBytes };
}
