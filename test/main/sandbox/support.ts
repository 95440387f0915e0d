import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { onTestFinished } from 'vitest';
import type { DesktopHost } from '../../../src/main/desktop/desktop.ts';
import { createPrivateDesktops } from '../../../src/main/desktop/private/private-desktops.ts';
import type { SpawnOptions } from '../../../src/main/programs/programs.ts';
import type { PrivateDesktopSpec } from '../../../src/shared/tasks/desktops.ts';
import { tempFolder } from '../../support/temp.ts';

export const never = new AbortController().signal;
export const OFFLINE: PrivateDesktopSpec = { type: 'private', network: { mode: 'off' }, sandbox: true };
export const NAMED: PrivateDesktopSpec = { ...OFFLINE, name: 'Main' };
export const UNSANDBOXED: PrivateDesktopSpec = { type: 'private', network: { mode: 'on' }, sandbox: false };

export function only(...domains: string[]): PrivateDesktopSpec {
  return { ...OFFLINE, network: { mode: 'domains', domains } };
}

/** Desktops that close when the test ends. */
export function setUp({ dataFolder = tempFolder(), idleMs = undefined as number | undefined } = {}) {
  const desktops = createPrivateDesktops({ dataFolder, idleMs });
  const work = tempFolder();
  const hosts: DesktopHost[] = [];
  onTestFinished(async () => {
    for (const host of hosts) await host.release();
    await desktops.closeAll();
  });
  async function acquire(spec = OFFLINE, session = 'one', workFolder = work, signal = never) {
    const host = await desktops.acquire(spec, { session, workFolder }, signal);
    hosts.push(host);
    return host;
  }
  return { desktops, dataFolder, work, acquire };
}

/** Runs a shell script on the desktop. */
export async function sh(host: DesktopHost, script: string, options?: SpawnOptions) {
  const program = await host.programs!.spawn(['bash', '--norc', '-c', script], options);
  program.stdin.end();
  const [out, err, status] = await Promise.all([text(program.stdout), text(program.stderr), program.exited]);
  return { out: out.trim(), err: err.trim(), status };
}

/** Runs an X client from outside. */
export async function outside({ address }: Pick<DesktopHost, 'address'>, command: string, ...args: string[]) {
  const env = {
    PATH: process.env.PATH,
    LANG: 'C.UTF-8',
    DISPLAY: address.display,
    XAUTHORITY: address.xauthority,
  };
  return (await promisify(execFile)(command, args, { env })).stdout.trim();
}

/** Another Deskhand process; see owner.ts. `prefix` is a command to run it under. */
export function startOwner(job: object, prefix: string[] = [], env: object = {}) {
  const [program, ...args] = [
    ...prefix,
    process.execPath,
    '--no-warnings',
    join(import.meta.dirname, 'owner.ts'),
    JSON.stringify(job),
  ];
  const child = spawn(program!, args, {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1', ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  onTestFinished(async () => {
    child.kill('SIGKILL');
    await exited;
  });
  const report = once(createInterface(child.stdout), 'line').then(([line]) => JSON.parse(line));
  return { child, exited, report };
}
