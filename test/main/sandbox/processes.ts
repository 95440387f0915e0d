import { readdirSync, readFileSync } from 'node:fs';

/** Every live process, with its parent. */
export function processes() {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [state, parent] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
      return state === 'Z' || !Number(pid) ? [] : [{ pid: Number(pid), parent: Number(parent) }];
    } catch {
      return [];
    }
  });
}

export function descendants(pid: number, all = processes()): number[] {
  return all
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child.pid, ...descendants(child.pid, all)]);
}
