// The spawner runs inside a private desktop and starts its programs. This one file is copied in, so that the
// sandbox needs no sight of where Deskhand is installed: it must import nothing but Node's own modules.
import { execFile, spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { connect, createServer, type Server, type Socket } from 'node:net';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

/** One line of JSON on stdin. Each is answered on stdout with its id, and an `error` if it failed. */
export type SpawnerRequest =
  | { type: 'spawn'; argv: readonly string[]; cwd: string; env: Record<string, string>; streams: number }
  | { type: 'kill'; program: string; signal: NodeJS.Signals }
  | { type: 'forward'; port: number; socket: string; key: string }
  | { type: 'end-forward'; port: number }
  | { type: 'quit-browsers'; env: Record<string, string>; waitMs: number };

type Request<Type = SpawnerRequest['type']> = SpawnerRequest & { id: string; type: Type };

const requests = new Map<string, Request<'spawn'>>();
const streams = new Map<string, Map<number, Socket>>();
const groups = new Map<string, { pid: number; exited: boolean }>();
const forwards = new Map<number, Server>();

function say(message: { id: string; error?: string; status?: number }): void {
  process.stdout.write(`${JSON.stringify(message)}\n`);
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? String(error);
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch {
    return false;
  }
}

/** Deskhand connects once for each of a program's streams, and the program gets those very sockets. */
function acceptStream(socket: Socket): void {
  socket.on('error', () => {});
  createInterface({ input: socket })
    .on('error', () => {})
    .once('line', (line) => {
      const [id = '', index] = line.split(' ');
      streams.set(id, (streams.get(id) ?? new Map()).set(Number(index), socket));
      startIfComplete(id);
    });
}

function startIfComplete(id: string): void {
  const request = requests.get(id);
  const numbered = [...(streams.get(id) ?? [])];
  if (!request || numbered.length < request.streams) return;
  requests.delete(id);
  streams.delete(id);
  const sockets = numbered.sort(([a], [b]) => a - b).map(([, socket]) => socket);
  try {
    start(request, sockets);
  } catch (error) {
    say({ id, error: codeOf(error) });
  }
  for (const socket of sockets) socket.destroy();
}

function start({ id, argv, cwd, env }: Request<'spawn'>, stdio: Socket[]): void {
  if (!existsSync(`${cwd}/.`)) throw { code: 'NO_FOLDER' };
  // Programs expect blocking descriptors, and Node arranges that only for the first three.
  for (const socket of stdio) Reflect.get(socket, '_handle').setBlocking(true);
  const child = spawn(argv[0] ?? '', argv.slice(1), { cwd, env, stdio, detached: true });
  child.on('error', (error) => say({ id, error: codeOf(error) }));
  if (child.pid === undefined) return;
  const group = { pid: child.pid, exited: false };
  groups.set(id, group);
  child.on('exit', (code, name) => {
    group.exited = true;
    forgetEmptyGroups();
    say({ id, status: code ?? 128 + (name ? constants.signals[name] : 0) });
  });
  say({ id });
}

/** An empty group's number may be given to a stranger, which must never be signalled. */
function forgetEmptyGroups(): void {
  for (const [id, { pid, exited }] of groups) if (exited && !signal(-pid, 0)) groups.delete(id);
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** The inode of the socket at the other end of a connection on loopback. Undefined once that is closed. */
function peerOf({ remoteAddress = '', remotePort = 0, localPort = 0 }: Socket): string | undefined {
  const hex = (address: string, port: number): string =>
    `${Buffer.from(address.split('.').map(Number).reverse()).toString('hex')}:${port.toString(16).padStart(4, '0')}`;
  const [from, to] = [hex(remoteAddress, remotePort), hex('127.0.0.1', localPort)];
  for (const [table, prefix] of [
    ['tcp', ''],
    ['tcp6', `${'0'.repeat(16)}ffff0000`],
  ]) {
    const rows = attempt(() => readFileSync(`/proc/net/${table}`, 'latin1').toLowerCase().split('\n'));
    const row = rows?.find((each) => each.includes(`: ${prefix}${from} ${prefix}${to} `));
    const inode = row?.trim().split(/\s+/)[9];
    if (inode && inode !== '0') return inode;
  }
  return undefined;
}

/** Follows a process that has a terminal up to the child of that terminal's shell, if it has one. */
function jobOf(pid: string): { shell: number; start: number } | undefined {
  const stat = attempt(() => readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? '';
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  const [, parent, , session, terminal] = fields;
  if (!parent || terminal === '0') return undefined;
  return pid === session || parent === session
    ? { shell: Number(session), start: Number(fields[19]) / 100 }
    : jobOf(parent);
}

let lastOwner = 'self';

/** Says what the kernel knows of the process that made a connection. One that hides counts as confined. */
function ownerOf(connection: Socket): object | null {
  const inode = peerOf(connection);
  const holds = (pid: string): boolean | undefined =>
    attempt(() => readdirSync(`/proc/${pid}/fd`))?.some(
      (fd) => attempt(() => readlinkSync(`/proc/${pid}/fd/${fd}`)) === `socket:[${inode}]`,
    );
  const pid = inode && [lastOwner, ...readdirSync('/proc').filter(Number).reverse()].find(holds);
  if (!pid) return peerOf(connection) ? { program: '', commandLine: '', confined: true } : null;
  lastOwner = pid;
  const read = (name: string): string => attempt(() => readFileSync(`/proc/${pid}/${name}`, 'utf8')) ?? '';
  return {
    program: attempt(() => readlinkSync(`/proc/${pid}/exe`).slice(0, 500)) ?? '',
    commandLine: read('cmdline').replaceAll('\0', ' ').trim().slice(0, 500),
    confined: attempt(() => readlinkSync(`/proc/${pid}/ns/user`)) !== readlinkSync('/proc/self/ns/user'),
    ticket: /(?:^|\0)_DH_TICKET=([\w-]{1,64})/.exec(read('environ'))?.[1],
    job: jobOf(pid),
  };
}

/** Each connection starts with a line that says whose it is. One byte comes back, and the rest is the program's. */
function forward({ id, port, socket, key }: Request<'forward'>): void {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (inner) => {
    const outer = connect({ path: socket, allowHalfOpen: true });
    inner.on('error', () => outer.destroy());
    outer.on('error', () => inner.destroy()).write(`${JSON.stringify({ key, owner: ownerOf(inner) })}\n`);
    outer.once('readable', () => {
      if (outer.read(1)) inner.pipe(outer).pipe(inner);
      else inner.destroy();
    });
  })
    .on('error', (error) => say({ id, error: codeOf(error) }))
    .listen(port, '127.0.0.1', () => say({ id }));
  forwards.set(port, server);
}

function readProcess(pid: number): { name: string; parent: number; command: string } | undefined {
  try {
    const [, name = '', state, parent] =
      /\((.*)\) (\S) (\d+)/s.exec(readFileSync(`/proc/${pid}/stat`, 'utf8')) ?? [];
    if (state === 'Z') return undefined;
    return { name, parent: Number(parent), command: readFileSync(`/proc/${pid}/cmdline`, 'utf8') };
  } catch {
    return undefined;
  }
}

/** Orphans pass to the spawner's parent, so the desktop's processes are that one's descendants. */
function belongsHere(pid: number): boolean {
  const parent = readProcess(pid)?.parent;
  return parent === process.ppid || (!!parent && belongsHere(parent));
}

/** A browser holds its newest cookies in memory, and writes them as it quits. On SIGTERM, Chromium does not wait for that. */
async function quitBrowsers({ id, env, waitMs }: Request<'quit-browsers'>): Promise<void> {
  const browsers = readdirSync('/proc')
    .map(Number)
    .filter((pid) => {
      const found = pid > 0 ? readProcess(pid) : undefined;
      if (!found || !/^(firefox(-esr|-bin)?|chrome|chromium(-browse)?)$/.test(found.name)) return false;
      return !/--type=|-contentproc/.test(found.command) && belongsHere(pid);
    });
  for (const pid of browsers) {
    if (readProcess(pid)?.name.startsWith('chrom')) signal(pid, 'SIGINT');
    else {
      // Any signal ends Firefox on the spot, so it is given its Quit shortcut.
      const words = `search --all --limit 1 --pid ${pid} --classname ^Navigator$ windowactivate --sync key ctrl+q`;
      execFile('xdotool', words.split(' '), { env }, (error) => error && signal(pid, 'SIGTERM'));
    }
  }
  const deadline = Date.now() + waitMs;
  while (browsers.some(readProcess) && Date.now() < deadline) await sleep(20);
  say({ id });
}

function handle(request: Request): void {
  switch (request.type) {
    case 'spawn':
      requests.set(request.id, request);
      startIfComplete(request.id);
      break;
    case 'kill': {
      const group = groups.get(request.program);
      if (group) signal(-group.pid, request.signal);
      say({ id: request.id });
      break;
    }
    case 'forward':
      forward(request);
      break;
    case 'end-forward':
      forwards.get(request.port)?.close();
      say({ id: request.id });
      break;
    case 'quit-browsers':
      void quitBrowsers(request);
      break;
  }
}

function end(): never {
  for (const { pid } of groups.values()) signal(-pid, 'SIGKILL');
  process.exit(0);
}

process.stdout.on('error', end);
setInterval(forgetEmptyGroups, 5000);
createInterface({ input: process.stdin })
  .on('line', (line) => handle(JSON.parse(line)))
  .on('error', end)
  .on('close', end);
createServer({ allowHalfOpen: true }, acceptStream).listen(process.argv[2], () => say({ id: 'ready' }));
