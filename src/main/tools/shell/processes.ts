import type { Programs } from '../../programs/programs.ts';
import { runScript } from '../../programs/run-script.ts';
import { SWEEP } from '../../programs/sweep.ts';
import type { BashState } from './bash-process.ts';
import { COMMAND_MARK } from './bash-script.ts';

const LIST = `
grep -lsF -e "$1" /proc/[0-9]*/environ; echo --
grep -lsE -e "$2" /proc/[0-9]*/environ; echo --
cat /proc/[0-9]*/stat 2>/dev/null`;

/** Asks first, so that programs can remove their lock files, and waits half a second at most. */
const END = `${SWEEP}
mark=$1; shift
kill -s TERM "$@"; kill -s CONT "$@"
for round in 1 2 3 4 5 6 7 8 9 10; do
  left=
  for pid do grep -qs ') [^Z] ' "/proc/$pid/stat" && left="$left $pid"; done
  set -- $left
  [ $# -gt 0 ] || break
  sleep 0.05
done
[ $# = 0 ] || kill -s KILL "$@"
sweep "$mark"`;

/** Ends a shell and the command that it is running, and spares what earlier commands left in the background. */
export async function endCommand(
  programs: Programs,
  shell: BashState,
  shellMark: string,
  mark: string,
): Promise<void> {
  const variable = `${COMMAND_MARK}=${mark}`;
  // Frozen, the shell neither starts the next part of the command nor loses its children before they are listed.
  const patterns = [variable, `${COMMAND_MARK}=${shellMark}[0-9]`, String(shell.pid)];
  const { stdout } = await runScript(programs, `kill -s STOP "$3"${LIST}`, patterns);
  const [current = [], marked = [], table = []] = stdout
    .toString()
    .split(/^--\n/m)
    .map((part) => part.split('\n'));
  const pidsIn = (files: string[]): number[] =>
    files.filter(Boolean).map((file) => Number(file.split('/')[2]));
  const doomed = new Set([shell.pid, ...pidsIn(current)]);
  const spared = new Set([...shell.jobs, ...pidsIn(marked)]);
  const children = Map.groupBy(
    table.map((line) => /^(\d+) .*\) . (\d+) /.exec(line)?.slice(1).map(Number) ?? []),
    ([, parent]) => parent,
  );
  for (const parent of doomed) {
    for (const [pid = 0] of children.get(parent) ?? []) if (!spared.has(pid)) doomed.add(pid);
  }
  await runScript(programs, END, [variable, ...[...doomed].map(String)]);
}

/** Kills everything that came from the shells whose marks start like this one, and all else in their sessions. */
export async function killMarked(programs: Programs, mark: string, sessions: number[]): Promise<void> {
  await runScript(programs, `${SWEEP}sweep "$@"`, [`${COMMAND_MARK}=${mark}`, ...sessions.map(String)]);
}
