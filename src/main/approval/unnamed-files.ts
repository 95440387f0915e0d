import { posix } from 'node:path';
import type { Desktop } from '../desktop/desktop.ts';
import type { Programs } from '../programs/programs.ts';
import { runScript } from '../programs/run-script.ts';
import { credentialsIn } from './credential-files.ts';
import { ANY, type Surroundings, takesIn } from './paths.ts';
import { standing } from './ruled-paths.ts';
import { examine, type ShellCommand } from './shell/judge-command.ts';
import type { UsedPath } from './shell/report.ts';

const CUT_OFF = 124;
/** Where each link leads, also those that lie behind other links. */
const LINKS = `timeout 5 find -L "$1" -maxdepth "$2" -xtype l -exec realpath -mz -- {} +`;

/** Looks for what commands could read without naming it: by a wildcard, a search, a link, or code that cannot be read. */
export async function unnamedFiles(
  commands: readonly ShellCommand[],
  surroundings: Surroundings,
  blocked: readonly string[],
  { programs, reach }: Desktop,
  signal: AbortSignal,
): Promise<Pick<Surroundings, 'credentials' | 'mayReachBlocked'>> {
  const reports = commands
    .map((command) => examine(command, surroundings))
    .filter(({ confined }) => !confined);
  const wide = reports.flatMap(({ used }) => used).filter(({ path, whole }) => whole || path.includes(ANY));
  const inWork = wide.some(({ path }) => takesIn(path, reach.workFolder, true));
  const found = inWork && programs ? await credentialsIn(reach.workFolder, programs, signal) : [];
  const credentials = found.map(({ path }) => path);
  if (reach.sandboxed || blocked.length === 0) return { credentials };
  const mayReachBlocked =
    reports.some(({ unread }) => unread) ||
    // A terminal's folder is not known.
    reports.some(({ used }) => used.some(({ path }) => !path.startsWith('/'))) ||
    (wide.length > 0 && (!programs || (await linksLeadTo(blocked, wide, programs, signal))));
  return { credentials, mayReachBlocked };
}

async function linksLeadTo(
  blocked: readonly string[],
  used: UsedPath[],
  programs: Programs,
  signal: AbortSignal,
): Promise<boolean> {
  for (const { path, whole } of new Map(used.map((each) => [JSON.stringify(each), each])).values()) {
    const wild = path.indexOf(ANY);
    const folder = wild < 0 ? path : posix.dirname(`${path.slice(0, wild)}x`);
    const depth = whole || path.includes(ANY + ANY) ? 4096 : path.slice(wild).split('/').length;
    const { status, stdout } = await runScript(programs, LINKS, [folder, String(depth)], { signal });
    const targets = stdout.toString().split('\0');
    if (status >= CUT_OFF || targets.some((target) => blocked.some((each) => standing(target, each))))
      return true;
  }
  return false;
}
