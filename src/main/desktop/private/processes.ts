import { readdirSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { attempt } from '../../util/attempt.ts';

/** A process of a desktop. Its numbers are this computer's, but for `ownPid`. */
export interface Process {
  pid: number;
  /** Its number on the desktop. */
  ownPid: number;
  parent: number;
  name: string;
  /** In seconds. */
  age: number;
  /** It leads a terminal in which a command is running. */
  runsCommand: boolean;
  /** Set if it is in a terminal: the process that leads that. */
  leader?: number;
}

export interface OpenFile {
  /** The descriptor's number, or `cwd`. */
  fd: string;
  /** As the desktop sees it. */
  path: string;
  /** The same for as long as it is open. */
  identity: string;
  isFolder: boolean;
  isWritten: boolean;
}

const TICKS_A_SECOND = 100;

/** Empty once the process has ended. */
export function readOf(pid: number | string, name: string): string {
  return attempt(() => readFileSync(`/proc/${pid}/${name}`, 'latin1')) ?? '';
}

function statOf(pid: number): { name: string; fields: string[] } | undefined {
  const [, name = '', rest] = /\((.*)\) (.*)/s.exec(readOf(pid, 'stat')) ?? [];
  return rest && !rest.startsWith('Z') ? { name, fields: rest.split(' ') } : undefined;
}

/** The shell that a terminal began with, as opposed to one that runs a script. */
export const isTerminalShell = ({ pid, leader }: Process): boolean =>
  pid === leader && /^[^\0]*sh\0(-[\w-]+\0)*$/.test(readOf(pid, 'cmdline'));

export const isAlive = ({ pid }: Process): boolean => !!statOf(pid);

/** All that run under the same supervisor as `pid`, parents first. */
export function desktopProcesses(pid: number, sandboxed: boolean): Process[] {
  const uptime = Number.parseFloat(readFileSync('/proc/uptime', 'latin1'));
  const all = readdirSync('/proc').flatMap((each) => {
    const stat = Number(each) > 0 && statOf(Number(each));
    if (!stat) return [];
    const [, parent = 0, group, session, terminal, front] = stat.fields.map(Number);
    const runsCommand = session === Number(each) && terminal !== 0 && front !== group && front !== -1;
    const leader = terminal === 0 ? undefined : session;
    const age = uptime - Number(stat.fields[19]) / TICKS_A_SECOND;
    return { pid: Number(each), parent, name: stat.name, age, runsCommand, leader };
  });
  const children = Map.groupBy(all, ({ parent }) => parent);
  const supervisor = all.find((each) => each.pid === pid)?.parent ?? 0;
  // With no supervisor it has passed to another parent, whose other children are strangers.
  const supervised = readOf(supervisor, 'cmdline').includes('\0deskhand-supervisor\0');
  const found = supervised ? [...(children.get(supervisor) ?? [])] : [];
  for (const each of found) found.push(...(children.get(each.pid) ?? []));
  return found.map((each) => {
    const numbers = /^NSpid:\t(.*)/m.exec(readOf(each.pid, 'status'))?.[1]?.split('\t');
    return { ...each, ownPid: Number(numbers?.[sandboxed ? 1 : 0]) };
  });
}

/** These processes and all that descend from them. */
export function withDescendants(all: Process[], some: Iterable<Process>): Set<Process> {
  const found = new Set(some);
  for (const { pid } of found) for (const each of all) if (each.parent === pid) found.add(each);
  return found;
}

export function linkOf({ pid }: Process, name: string): string | undefined {
  return attempt(() => readlinkSync(`/proc/${pid}/${name}`));
}

export function openFiles(process: Process): OpenFile[] {
  const { pid } = process;
  return ['cwd', ...(attempt(() => readdirSync(`/proc/${pid}/fd`)) ?? [])].flatMap((fd) => {
    const link = fd === 'cwd' ? fd : `fd/${fd}`;
    const path = linkOf(process, link);
    const stats = path?.startsWith('/') ? attempt(() => statSync(`/proc/${pid}/${link}`)) : undefined;
    if (!path || !stats || !(stats.isFile() || stats.isDirectory())) return [];
    const isWritten = stats.isFile() && /^flags:\s+\d*[12]$/m.test(readOf(pid, `fdinfo/${fd}`));
    return { fd, path, identity: `${stats.dev} ${stats.ino}`, isFolder: stats.isDirectory(), isWritten };
  });
}

export function signal(processes: Iterable<Process>, name: NodeJS.Signals): void {
  for (const { pid } of processes) attempt(() => process.kill(pid, name));
}
