import { readFileSync } from 'node:fs';
import { OWNER } from './watchdog.ts';

const DEEPEST = 200;

function read(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
}

/** Whether this process comes from a program that a task started. Clearing its own environment does not hide that. */
export function comesFromTask(): boolean {
  if (process.env[OWNER]) return true;
  for (let pid = process.ppid, depth = 0; pid > 1 && depth < DEEPEST; depth++) {
    if (`\0${read(pid, 'environ')}`.includes(`\0${OWNER}=`)) return true;
    pid = Number(/^PPid:\s*(\d+)/m.exec(read(pid, 'status'))?.[1]);
  }
  return false;
}
