import type { Surroundings } from '../paths.ts';
import { isExact } from './call.ts';
import { examine, type ShellCommand } from './judge-command.ts';

/** What a sandbox has to give a command for it to work. */
export interface Needs {
  desktop: boolean;
  /** It fetches, and every word of it is known beforehand. */
  fetches: boolean;
  /** All that it does can be read from its text. */
  plain: boolean;
  /** It relies on what earlier commands left in the shell. */
  state: boolean;
}

export function needsOf(command: ShellCommand, surroundings: Surroundings): Needs {
  const { confined, fetches, unread, loadsCode, usesState, parts } = examine(command, surroundings);
  return {
    desktop: !confined,
    fetches: fetches && parts.flat().every(isExact),
    plain: !unread && !loadsCode && !usesState,
    state: usesState,
  };
}
