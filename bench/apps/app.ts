/** What the starters of other people's web apps share. */
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';

export type Language = 'en' | 'pt' | 'ru' | 'it';
/** What an app has stored, by name. Caches, locks and layout are left out. */
export type State = Record<string, string>;

export interface App {
  port: number;
  origin: string;
  /** The address to open first. It signs in, where the app needs that. */
  start: string;
  /** Reads what is really stored, past the browser. */
  state(): Promise<State>;
  /** Puts back what the app began with, in this language if it has it. Load its page again afterwards. */
  reset(language?: Language): Promise<void>;
  stop(): Promise<void>;
}

const CACHE = process.env.DESKHAND_BENCH_APPS ?? join(homedir(), '.cache', 'deskhand-bench-apps');
const START_MS = 120_000;

/** Gives the folder that an app is installed in, and installs it the first time. */
export async function installed(name: string, install: (folder: string) => Promise<unknown>) {
  const folder = join(CACHE, name);
  const mark = join(folder, '.installed');
  if (existsSync(mark)) return folder;
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(CACHE, { recursive: true });
  await install(folder);
  writeFileSync(mark, '');
  return folder;
}

async function freePort() {
  const probe = createServer();
  await once(probe.listen(0, '127.0.0.1'), 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

/** Starts a server on a free loopback port, and waits until it answers. */
export async function serve(
  command: (port: number) => string[],
  cwd: string,
  env: Record<string, string> = {},
) {
  const port = await freePort();
  const origin = `http://127.0.0.1:${port}`;
  const [program = '', ...args] = command(port);
  const child = execa(program, args, { cwd, env, stdin: 'ignore', all: true, reject: false });
  let ended = false;
  void child.then(() => {
    ended = true;
  });
  const stop = async () => {
    child.kill();
    await child;
  };
  for (const deadline = Date.now() + START_MS; !ended && Date.now() < deadline; await sleep(100)) {
    const answer = await fetch(origin, { redirect: 'manual' }).catch(() => undefined);
    if (answer) return { port, origin, stop };
  }
  await stop();
  const { all, shortMessage } = await child;
  throw new Error(`${program} did not start: ${all || shortMessage}`);
}

/** Every file under a folder, by its relative path. An empty folder is listed with a slash. */
export function readTree(folder: string, prefix = ''): State {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = join(entry.parentPath, entry.name);
    const name = prefix + relative(folder, path);
    if (entry.isFile()) return [[name, readFileSync(path, 'latin1')]];
    return entry.isDirectory() && readdirSync(path).length === 0 ? [[`${name}/`, '']] : [];
  });
  return Object.fromEntries(entries);
}

export function emptyFolder(folder: string) {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true, force: true });
}
