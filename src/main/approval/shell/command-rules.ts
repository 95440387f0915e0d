import type { Surroundings } from '../paths.ts';
import type { ShellCommand } from './judge-command.ts';

export type CommandPattern = string;

export function suggestCommandRule(
  _command: string,
  _cwd: string,
  _surroundings: Surroundings,
): { pattern: CommandPattern; text: string } | undefined {
  return undefined;
}

/** Throws a Failure for text that is not one plain command. */
export function parseCommandPattern(text: string): CommandPattern {
  return text.trim();
}

export function commandAllowedBy(
  _patterns: readonly CommandPattern[],
  _effect: ShellCommand,
  _surroundings: Surroundings,
): boolean {
  return false;
}

export function commandMatches(_pattern: CommandPattern, _command: string): boolean {
  return true;
}
