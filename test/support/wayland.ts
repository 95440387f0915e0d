import { type ChildProcess, execFile, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { until } from './display.ts';
import { tempFolder } from './temp.ts';

export type WaylandSession = Awaited<ReturnType<typeof startWayland>>;

const NOBODY = 65_534;

/** A headless Sway with XWayland, a keyboard, a session bus and a notification server. */
export async function startWayland() {
  const home = tempFolder();
  // Sway refuses to run as root, so its folder has to be another user's to write in, and its XWayland has to let us in.
  const runtime = mkdtempSync(join(tmpdir(), 'deskhand-sway-'));
  const user = process.getuid!() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  if (user.uid) chmodSync(runtime, 0o1733);
  const [config, told, xauthority] = [
    join(runtime, 'config'),
    join(runtime, 'told'),
    join(home, 'Xauthority'),
  ];
  writeFileSync(xauthority, '');
  writeFileSync(
    config,
    `output * mode 1440x960\ndefault_border none\nxwayland force\nexec xhost +si:localuser:${userInfo().username} && echo "$WAYLAND_DISPLAY $DISPLAY $SWAYSOCK" >${told}\n`,
  );
  const env: Record<string, string> = { PATH: process.env.PATH!, HOME: home, LANG: 'C.UTF-8' };
  const children: ChildProcess[] = [];
  function launch(command: string, args: string[] = [], options: SpawnOptions = {}) {
    children.push(spawn(command, args, { env, cwd: '/', stdio: 'ignore', detached: true, ...options }));
  }
  async function run(command: string, ...args: string[]) {
    return (await promisify(execFile)(command, args, { env })).stdout.trim();
  }
  async function stop() {
    for (const child of children.reverse()) {
      if (child.exitCode !== null || child.signalCode !== null) continue;
      // On this signal Sway ends XWayland, and removes its socket.
      child.kill('SIGTERM');
      await once(child, 'exit');
    }
    rmSync(runtime, { recursive: true, force: true });
  }

  try {
    const headless = { WLR_BACKENDS: 'headless', WLR_RENDERER: 'pixman', WLR_LIBINPUT_NO_DEVICES: '1' };
    launch('sway', ['-c', config], {
      ...user,
      env: {
        ...env,
        ...headless,
        HOME: runtime,
        XDG_RUNTIME_DIR: runtime,
        DBUS_SESSION_BUS_ADDRESS: 'disabled:',
      },
    });
    const said = () => existsSync(told) && /^(\S+) (:\d+) (\S+)\n/.exec(readFileSync(told, 'utf8'));
    const [, socket, display, control] = (await until(said, 'Sway')) as string[];
    Object.assign(env, {
      XDG_SESSION_TYPE: 'wayland',
      XDG_RUNTIME_DIR: home,
      WAYLAND_DISPLAY: join(runtime, socket!),
      DISPLAY: display,
      SWAYSOCK: control,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${join(home, 'bus')}`,
      NO_AT_BRIDGE: '1',
    });
    // With no folders of services, the bus starts no portal or keyring.
    writeFileSync(
      join(home, 'bus.conf'),
      `<busconfig><type>session</type><listen>${env.DBUS_SESSION_BUS_ADDRESS}</listen><policy context="default">
      <allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
    );
    launch('dbus-daemon', ['--nofork', `--config-file=${join(home, 'bus.conf')}`]);
    await until(() => existsSync(join(home, 'bus')), 'the session bus');
    launch('dunst');
    // A seat has a keyboard, and so a focus, only while one is plugged in.
    launch('wtype', ['-s', '3600000']);
    await until(() => run('dunstctl', 'count').catch(() => ''), 'the notification server');
  } catch (error) {
    await stop();
    throw error;
  }
  return { display: env.DISPLAY!, xauthority, env, launch, run, stop };
}
