import type { Surroundings } from '../paths.ts';
import { examine, type ShellCommand } from './judge-command.ts';

/** What a sandbox has to give a command for it to work. */
export interface Needs {
  desktop: boolean;
  fetches: boolean;
  /** All that it does can be read from its text. */
  plain: boolean;
  /** It relies on what earlier commands left in the shell. */
  state: boolean;
}

export function needsOf(command: ShellCommand, surroundings: Surroundings): Needs {
  const { confined, fetches, unread, loadsCode, usesState } = examine(command, surroundings).report;
  return { desktop: !confined, fetches, plain: !unread && !loadsCode && !usesState, state: usesState };
}
