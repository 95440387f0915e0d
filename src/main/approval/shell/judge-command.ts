import type { Finding } from '../../../shared/verdicts.ts';
import type { Surroundings } from '../paths.ts';

export interface ShellCommand {
  shell: 'bash' | 'powershell';
  command: string;
  cwd: string;
}

export interface CommandVerdict {
  findings: Finding[];
  harmless: string;
  reachesDeskhand: boolean;
  parts: string[][];
}

export function pathsIn(_command: string, _cwd: string, _home: string): string[] {
  return [];
}

export function judgeCommand(_command: ShellCommand, _surroundings: Surroundings): CommandVerdict {
  const findings: Finding[] = [{ risk: 'unknown', reason: 'Deskhand cannot tell what this command does.' }];
  return { findings, harmless: '', reachesDeskhand: false, parts: [] };
}
