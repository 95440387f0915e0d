import { posix } from 'node:path';
import type { CDPSession } from 'playwright-core';
import { messageOf } from '../../../shared/problem.ts';
import { INVISIBLE } from '../../../shared/text.ts';
import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import type { Activity } from './activity.ts';

const LONGEST_STEM_BYTES = 180;

/** A site chooses the name, so it must not be a path, a hidden file, an option or a disguise. */
export function safeName(suggested: string): { stem: string; extension: string } {
  const name = suggested
    .replace(INVISIBLE, '')
    .replace(/[/\\\n\t:*?"<>|`$]/g, '_')
    .replace(/^[\s.~-]+|[\s.]+$/g, '');
  const extension = /(\.tar)?\.[a-z\d]{1,10}$/i.exec(name)?.[0] ?? '';
  const characters = [...name.slice(0, name.length - extension.length)].slice(0, LONGEST_STEM_BYTES);
  while (Buffer.byteLength(characters.join('')) > LONGEST_STEM_BYTES) characters.pop();
  return { stem: characters.join('') || 'download', extension };
}

/** Arguments: the file, the new path without its extension, the extension. Nothing is ever replaced. */
const MOVE = `
[ -f "$1" ] || { echo "the file has gone" >&2; exit 1; }
to=$2$3
for n in $(seq 2 9999); do
  if [ ! -e "$to" ] && [ ! -L "$to" ]; then
    mv -nT -- "$1" "$to"
    [ -e "$1" ] || { printf %s "$to"; exit 0; }
    [ -e "$to" ] || exit 1
  fi
  to="$2 ($n)$3"
done
exit 1
`;

interface Parts {
  cdp: CDPSession;
  activity: Activity;
  profile: string;
  /** Those of the task that has the browser now. */
  destination(): { programs: Programs; workFolder: string };
  note(text: string): void;
}

/** Downloads arrive in the profile under random names, and move to the work folder once they are whole. */
export async function watchDownloads({ cdp, activity, profile, destination, note }: Parts) {
  const downloadPath = posix.join(profile, 'Incoming');
  const running = new Map<string, { name: string } & ReturnType<Parts['destination']>>();

  async function finish(guid: string, completed: boolean): Promise<void> {
    const download = running.get(guid);
    if (!download) return;
    running.delete(guid);
    const { stem, extension } = safeName(download.name);
    try {
      if (!completed) throw new Error('it was cancelled or cut off');
      const from = posix.join(downloadPath, posix.basename(guid));
      const args = [from, posix.join(download.workFolder, stem), extension];
      const { status, stdout, stderr } = await runScript(download.programs, MOVE, args);
      if (status !== 0) throw new Error(stderr.trim());
      note(`Downloaded ${stdout}`);
    } catch (error) {
      note(`The download of “${stem}${extension}” failed: ${messageOf(error)}.`);
    }
    activity.end(guid);
  }

  cdp.on('Browser.downloadWillBegin', ({ guid, suggestedFilename }) => {
    running.set(guid, { name: suggestedFilename, ...destination() });
    activity.begin(guid);
  });
  cdp.on('Browser.downloadProgress', ({ guid, state }) => {
    if (state !== 'inProgress') void finish(guid, state === 'completed');
  });
  await cdp.send('Browser.setDownloadBehavior', {
    behavior: 'allowAndName',
    downloadPath,
    eventsEnabled: true,
  });
  return {
    count: () => running.size,
    cancel: () =>
      Promise.allSettled([...running.keys()].map((guid) => cdp.send('Browser.cancelDownload', { guid }))),
  };
}
