import { closeSync, existsSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../shared/problem.ts';
import { runScript } from '../../programs/run-script.ts';
import { tryLock } from '../../util/lock.ts';
import { isInside } from '../../util/paths.ts';
import type { App } from '../apps.ts';
import { launcherConfig } from '../launcher.ts';
import type { Mount } from '../mount-table.ts';
import { COVERS } from '../mounts.ts';
import { LAYERS } from '../sandbox.ts';
import { buttonScript } from '../setup.ts';
import type { Contents } from '../shelf.ts';
import { LAYERED } from './layer-rules.ts';
import type { OpenDesktop } from './open-desktops.ts';

/**
 * Puts the layer $2 over the folder $1, whose original is descriptor 3. The other arguments are the mounts in that
 * folder, which are carried over before it appears. /etc is copied, since an overlay would look beneath its mounts.
 */
const MOUNT = `
folder=$1 layer=$2; shift 2
next=$(mktemp -d ${COVERS}/next-XXXXXX)
if [ "$folder" = /etc ]; then
  mount -n -t tmpfs -o mode=755,nosuid,nodev deskhand-programs "$next"
  for from in /proc/self/fd/3 "$layer"; do cp -RPn --preserve=mode,timestamps "$from/." "$next" 2>/dev/null || :; done
  test -s "$next/passwd"
  mount -n --options-mode ignore -o remount,ro,nosuid,nodev "$next"
else
  [ -d "$layer" ] || { layer=${COVERS}/empty; mkdir -pm 755 "$layer"; }
  mount -n -t overlay -o "ro,nosuid,nodev,lowerdir=$layer:/proc/self/fd/3" deskhand-programs "$next"
fi
mount -nc --make-private "$next"
for point; do [ ! -e "$next\${point#"$folder"}" ] || mount -nc --rbind "$point" "$next\${point#"$folder"}"; done
mount -nc --rbind "$next" "$folder"
mount -nc --make-rprivate "$next"; umount -ncl "$next"; rmdir "$next"
mount -nc --make-rshared "$folder"`;

/** Descriptors of the system's own folders in each sandbox, from before any layer covered them. */
const originals = new WeakMap<OpenDesktop, Map<string, number>>();

/** Makes a running desktop show this layer, in place of any other, with its launcher buttons. */
export async function showLayer(desktop: OpenDesktop, { programs, layer = 'none' }: Contents): Promise<void> {
  const { shelf, mounts, gone } = desktop;
  const covered = originals.get(desktop) ?? new Map<string, number>();
  originals.set(desktop, covered);
  const folders = LAYERED.filter(
    (folder) => covered.has(folder) || existsSync(join(shelf, 'layers', layer, folder)),
  );
  if (folders.length === 0 || gone.aborted) return;
  if (desktop.started) refuseOverWork(folders, mounts.visible());
  for (const folder of folders.filter((each) => !covered.has(each))) {
    const descriptor = openSync(mounts.fromOutside(folder), 'r');
    covered.set(folder, descriptor);
    gone.addEventListener('abort', () => closeSync(descriptor));
  }
  const lock = tryLock(join(shelf, 'locks', layer));
  gone.addEventListener('abort', () => lock?.release());
  for (const [folder, descriptor] of covered) {
    const argsFor = (now: Mount[]): string[] => {
      gone.throwIfAborted();
      return [folder, join(LAYERS, layer, folder), ...topmostIn(folder, now)];
    };
    await mounts.rearrange(MOUNT, argsFor, descriptor);
  }
  await showButtons(
    desktop,
    programs.flatMap(({ buttons }) => buttons),
  );
}

function topmostIn(folder: string, mounts: Mount[]): string[] {
  const within = mounts
    .map(({ point }) => point)
    .filter((point) => point !== folder && isInside(point, folder));
  return within.filter((point) => !within.some((other) => other !== point && isInside(point, other)));
}

/** The new mount would also reach a confined command, and uncover the credential files that are hidden from it. */
function refuseOverWork(folders: string[], mounts: Mount[]): void {
  const work = mounts.find(
    ({ point, writable }) =>
      writable && folders.some((folder) => folder !== '/etc' && isInside(point, folder)),
  );
  if (!work) return;
  throw new Failure(
    `The programs of an open desktop cannot change while it uses ${work.point}, which is among the system’s folders. Nothing was changed.`,
    'Close the desktop and add the program under Desktops, or use another work folder.',
  );
}

async function showButtons({ setup, programs }: OpenDesktop, buttons: App[]): Promise<void> {
  const { outside, inside, apps } = setup;
  const added = buttons.filter(({ id }) => !apps.some((app) => app.id === id));
  mkdirSync(join(outside.setup, 'launch'), { recursive: true });
  for (const app of added)
    writeFileSync(join(outside.setup, 'launch', app.id), buttonScript(app, inside), { mode: 0o700 });
  writeFileSync(
    join(outside.setup, 'jwmrc'),
    launcherConfig([...apps, ...added], join(inside.setup, 'launch')),
  );
  await runScript(programs, 'exec jwm -restart');
}
