import { readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prefixedPrograms } from '../../src/main/programs/prefixed.ts';
import { tempFolder } from './temp.ts';

/**
 * Stand-ins for the two kinds of command prefix. As with the real ones, the far side has its own environment and
 * session, so killing the near side does not reach it. The one like ssh also greets, and waits for its pipes.
 */
const WRAPPERS = {
  passing: 'setsid -w env -i HOME="$home" PATH="$PATH" "$@"',
  joining: `echo Welcome; set -o pipefail; trap '[ -z "$farewell" ] || echo "$farewell" >&2' EXIT
{ setsid -w env -i HOME="$home" PATH="$PATH" sh -c "$*" 2>&1 >&3 3>&- | cat >&2; } 3>&1 | cat`,
};

export function commandPrefix(kind: keyof typeof WRAPPERS, farewell = ''): string {
  const home = realpathSync(tempFolder());
  const script = join(home, 'far side');
  writeFileSync(script, `home='${home}' farewell='${farewell}'\n${WRAPPERS[kind]}\n`);
  return `bash '${script}'`;
}

export function farSide(kind: keyof typeof WRAPPERS, farewell = '') {
  return prefixedPrograms(commandPrefix(kind, farewell), { display: ':77' });
}

/** A length for `sleep` that no other test uses, by which its process can be found. */
export function uniqueSeconds(): string {
  return `300.${process.pid}${String(process.hrtime.bigint()).slice(-9)}`;
}

/** How many `sleep` processes were given that length. */
export function sleepers(seconds: string): number {
  return readdirSync('/proc').filter((pid) => {
    try {
      return /^\d+$/.test(pid) && readFileSync(`/proc/${pid}/cmdline`, 'utf8') === `sleep\0${seconds}\0`;
    } catch {
      return false;
    }
  }).length;
}
