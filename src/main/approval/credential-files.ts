import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import type { Entry } from '../sandbox/mounts.ts';
import { outermost } from './blocked-entries.ts';
import { isCredential, MAYBE_CREDENTIAL } from './paths.ts';

/**
 * Installed packages are full of sample keys and lists of certificates, which they need. Only the few names that
 * match are looked at more closely, which keeps a large folder quick.
 */
const LIST = String.raw`
cd "$1" && export LC_ALL=C &&
find . -maxdepth "$2" -type d \( -name node_modules -o -name site-packages -o -name .git -o -name .env \) -prune -o -print0 |
  grep -ziE -e "$3" | xargs -0r sh -c 'find "$@" -maxdepth 0 \( -type f -o -type d \) -printf "%y %i %p\0"' sh`;

/** The credential files in a folder, and the folders that are kept for them. `inode` shows when one was replaced. */
export async function credentialsIn(
  folder: string,
  programs: Programs,
  signal: AbortSignal,
  depth = 4096,
): Promise<(Entry & { inode: string })[]> {
  const { stdout } = await runScript(programs, LIST, [folder, String(depth), MAYBE_CREDENTIAL], { signal });
  const entries = stdout
    .toString()
    .split('\0')
    .flatMap((line) => {
      const [, type, inode = '', path = ''] = /^(.) (\d+) \.(.*)$/s.exec(line) ?? [];
      const isFolder = type === 'd';
      return isCredential(isFolder ? `${path}/any` : path) ? [{ path: folder + path, isFolder, inode }] : [];
    });
  return outermost(entries);
}
