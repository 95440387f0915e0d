import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { Staging } from '../../../../src/main/files/staging/settle.ts';
import { openStage } from '../../../../src/main/files/staging/stage.ts';
import { Overlays, runMounting, withOverlays } from '../../../../src/main/sandbox/overlays.ts';
import { tempFolder } from '../../../support/temp.ts';

export type StagedFolders = Awaited<ReturnType<typeof stageFolders>>;

/** A session's layer over its work folder, as a desktop mounts it, but with no sandbox around it. */
export async function stageFolders(staging: Staging) {
  const stage = (await openStage(staging, undefined, AbortSignal.timeout(30_000)))!;
  const [yard, hatch] = [tempFolder(), tempFolder()];
  const [program, ...args] = [...withOverlays(yard, hatch), 'sh', '-c', 'echo; read line'];
  const holder = spawn(program!, args, { stdio: ['pipe', 'pipe', 'inherit'] });
  await once(holder.stdout, 'data');
  const flags = ['--target', `${holder.pid}`, '--user', '--mount'];
  const overlays = new Overlays(holder.pid!, yard, hatch);
  const layer = stage.layers[0]!;
  const name = await overlays.mount({ root: layer.root, layer }, (inHatch) =>
    runMounting(flags, '\nmount -n --bind "$1" "$2"', [join(hatch, inHatch), layer.root]),
  );
  return {
    stage: { ...stage, refresh: () => overlays.refresh([name]) },
    enter: ['nsenter', ...flags, '--preserve-credentials', '--'],
    async resume() {
      const current = await stage.resume();
      if (current) await overlays.refresh([name]);
      return current;
    },
    async close() {
      holder.stdin.end();
      await once(holder, 'exit');
      await stage.close();
    },
  };
}
