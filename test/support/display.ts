import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { tempFolder } from './temp.ts';

export type TestDisplay = Awaited<ReturnType<typeof startDisplay>>;

/** Polls until the check gives something truthy. The deadline only catches a hang. */
export async function until<T>(check: () => T | Promise<T>, what = 'a condition', timeoutMs = 60_000) {
  const deadline = Date.now() + timeoutMs;
  for (;;) {
    const value = await check();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${what}`);
    await sleep(25);
  }
}

async function end(child: ChildProcess, signal: NodeJS.Signals) {
  if (!child.pid) return;
  const exited = child.exitCode === null && child.signalCode === null ? once(child, 'exit') : undefined;
  try {
    process.kill(-child.pid, signal);
  } catch {
    // The whole group has gone already.
  }
  await exited;
}

async function startServer(folder: string, size: string, extra: string[]) {
  for (let attempt = 0; attempt < 10; attempt++) {
    const number = randomInt(1000, 9000);
    if (existsSync(`/tmp/.X11-unix/X${number}`)) continue;
    const xauthority = join(folder, 'Xauthority');
    const field = (bytes: Buffer) => Buffer.concat([Buffer.from([0, bytes.length]), bytes]);
    const fields = ['', `${number}`, 'MIT-MAGIC-COOKIE-1'].map((text) => field(Buffer.from(text)));
    writeFileSync(xauthority, Buffer.concat([Buffer.from([255, 255]), ...fields, field(randomBytes(16))]));
    const flags = `-screen 0 ${size}x24 -noreset -nolisten tcp -extension GLX -displayfd 3`.split(' ');
    const server = spawn('Xvfb', [`:${number}`, '-auth', xauthority, ...flags, ...extra], {
      stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
      detached: true,
    });
    const ready = once(server.stdio[3]!, 'data').then(() => true);
    if (await Promise.race([ready, once(server, 'exit').then(() => false)])) {
      return { server, address: { display: `:${number}`, xauthority } };
    }
  }
  throw new Error('Xvfb did not start');
}

/**
 * An Xvfb with a cookie and a home folder of its own. `wm` adds openbox, or JWM, which is far quicker to take in
 * a change of keymap. `bus` adds a session bus with accessibility turned on.
 */
export async function startDisplay({
  size = '1280x800',
  wm = true as boolean | 'jwm',
  bus = false,
  serverArgs = [] as string[],
} = {}) {
  const home = tempFolder();
  const { server, address } = await startServer(home, size, serverArgs);
  const env: Record<string, string> = {
    PATH: process.env.PATH!,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    LANG: 'C.UTF-8',
    DISPLAY: address.display,
    XAUTHORITY: address.xauthority,
    DBUS_SESSION_BUS_ADDRESS: bus ? `unix:path=${join(home, 'bus')}` : 'disabled:',
    ...(bus ? { ACCESSIBILITY_ENABLED: '1', GNOME_ACCESSIBILITY: '1' } : { NO_AT_BRIDGE: '1' }),
  };
  const children: ChildProcess[] = [];

  /** Starts a program on the display. It ends with the display, or through `stop`. */
  function launch(command: string, args: string[] = [], extraEnv: Record<string, string> = {}) {
    const options = { env: { ...env, ...extraEnv }, cwd: home, stdio: 'ignore', detached: true } as const;
    const child = spawn(command, args, options);
    children.push(child);
    return { child, stop: () => end(child, 'SIGKILL') };
  }
  /** Runs a program to its end, and gives its output. */
  async function run(command: string, ...args: string[]) {
    return (await promisify(execFile)(command, args, { env, cwd: home })).stdout.trim();
  }
  /** Waits for a visible window whose title matches, and gives its id. */
  function findWindow(title: string) {
    const search = () =>
      run('xdotool', 'search', '--onlyvisible', '--limit', '1', '--name', title).catch(() => '');
    return until(search, `a window named ${title}`);
  }
  async function stop() {
    await Promise.all(children.splice(0).map((child) => end(child, 'SIGKILL')));
    if (server.exitCode === null && server.signalCode === null) await end(server, 'SIGTERM');
  }

  if (bus) {
    launch('dbus-daemon', ['--session', '--nofork', `--address=${env.DBUS_SESSION_BUS_ADDRESS}`]);
    await until(() => existsSync(join(home, 'bus')), 'the session bus');
    const call = '--session --print-reply --dest=org.a11y.Bus /org/a11y/bus org.a11y.Bus.GetAddress';
    await until(() => run('dbus-send', ...call.split(' ')).catch(() => ''), 'the accessibility bus');
  }
  if (wm) {
    const [ready, config] = [join(home, 'wm-ready'), join(home, 'jwmrc')];
    if (wm === 'jwm') {
      writeFileSync(
        config,
        `<JWM><StartupCommand>touch ${ready}</StartupCommand><FocusModel>click</FocusModel></JWM>`,
      );
      launch('jwm', ['-f', config]);
    } else launch('openbox', ['--sm-disable', '--startup', `touch ${ready}`]);
    await until(() => existsSync(ready), 'the window manager');
  }
  return { ...address, address, env, home, launch, run, findWindow, stop };
}
