import type { TopWindow } from '../../screen/x11/top-windows.ts';
import { sleep } from '../../util/waiting.ts';
import {
  isAlive,
  isTerminalShell,
  linkOf,
  type Process,
  readOf,
  signal,
  withDescendants,
} from './processes.ts';

/** A graphical program that is younger may have yet to open its window. */
const STARTING_SECONDS = 30;
const TERM_MS = 500;
const ROUNDS = 5;
const SHELL = /^((ba|da|z)?sh|timeout)$/;
/** What a task's shell consists of while it waits for a command. */
const IDLE_SHELL = /^(bash|cat|bwrap)$/;

const isConfined = ({ pid }: Process): boolean => readOf(pid, 'mountinfo').includes('/setup/tools ');
const cameFromCommand = (process: Process): boolean =>
  readOf(process.pid, 'environ').includes('_DH_COMMAND=') || isConfined(process);
const isStarting = (process: Process): boolean =>
  process.age < STARTING_SECONDS &&
  !/^(python|perl|node|xdotool)/.test(process.name) &&
  readOf(process.pid, 'maps').includes('/libX11.') &&
  !isConfined(process);

/** What commands have left running, other than the programs that have a window and what those need. */
function leftovers(all: Process[], windows: TopWindow[]): Process[] {
  const owners = all.filter((each) => windows.some(({ pid }) => pid === each.ownPid) || isStarting(each));
  const kept = withDescendants(all, owners);
  // A program dies of writing to a pipe that nobody reads.
  const outputs = new Set(owners.flatMap((each) => [linkOf(each, 'fd/1'), linkOf(each, 'fd/2')]));
  const readsOutput = (input?: string): boolean => !!input?.startsWith('pipe:') && outputs.has(input);
  const starters = new Set(owners.map(({ parent }) => parent));
  return all.filter(
    (each) =>
      cameFromCommand(each) &&
      !kept.has(each) &&
      !readsOutput(linkOf(each, 'fd/0')) &&
      !(starters.has(each.pid) && !SHELL.test(each.name) && !readOf(each.pid, 'cmdline').includes('python')),
  );
}

/** What is at work with no window of its own: in a terminal, or in the background of a task's shell. */
export function runningCommands(all: Process[], windows: TopWindow[]): Process[] {
  const inTerminals = all.filter((each) => each.leader !== undefined && !isTerminalShell(each));
  const shown = withDescendants(
    all,
    inTerminals.filter(({ ownPid }) => windows.some(({ pid }) => pid === ownPid)),
  );
  return [
    ...inTerminals.filter((each) => !shown.has(each)),
    ...leftovers(all, windows).filter(({ name }) => !IDLE_SHELL.test(name)),
  ];
}

/** Ends a task's background commands. It goes round again because one may fork meanwhile. */
export async function endLeftovers(list: () => Process[], windows: TopWindow[]): Promise<void> {
  for (let round = 0; round < ROUNDS; round++) {
    const doomed = leftovers(list(), windows);
    if (doomed.length === 0) return;
    // A shell goes first, or it would run its next command. It would pass a gentler signal on to its jobs.
    signal(
      doomed.filter(({ name }) => SHELL.test(name)),
      'SIGKILL',
    );
    signal(doomed.filter(isAlive), round === 0 ? 'SIGTERM' : 'SIGKILL');
    const deadline = Date.now() + TERM_MS;
    while (doomed.some(isAlive) && Date.now() < deadline) await sleep(10);
  }
}
