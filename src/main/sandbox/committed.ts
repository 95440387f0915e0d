import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import { isInside } from '../util/paths.ts';
import { confinement } from './confinement.ts';
import type { Entry } from './mounts.ts';

/** Each prints one line for each file: the hash that Git's index has for it, or that of its content. */
const INDEXED = `for file do
  echo "$(git -C "\${file%/*}" -c core.fsmonitor= --literal-pathspecs ls-files -s -- "\${file##*/}" | head -1 | cut -d' ' -f2)"
done`;
const ACTUAL = `for file do echo "$(HOME=/ git hash-object --no-filters -- "$file")"; done`;

/**
 * Drops the files that are just as their repository has them, such as a tracked `.npmrc`. Git would take a hidden
 * one for changed and refuse to commit, and `git show` gives its content anyway.
 */
export async function unknownToGit(
  hidden: Entry[],
  workFolder: string,
  programs: Programs,
  signal: AbortSignal,
): Promise<Entry[]> {
  const files = hidden.flatMap(({ path, isFolder }) => (!isFolder && isInside(path, workFolder) ? path : []));
  if (files.length === 0) return hidden;
  const lines = async (script: string, args: string[]): Promise<string[]> =>
    (await runScript(programs, script, args, { signal })).stdout.toString().split('\n');
  // A repository's settings can name programs, so it is read in confinement.
  const confined = confinement('least', hidden, [workFolder]);
  const [indexed, actual] = await Promise.all([
    lines('exec "$@"', [...confined, 'sh', '-c', INDEXED, 'sh', ...files]),
    lines(ACTUAL, files),
  ]);
  const known = new Set(files.filter((_, at) => actual[at] && actual[at] === indexed[at]));
  return hidden.filter(({ path }) => !known.has(path));
}
