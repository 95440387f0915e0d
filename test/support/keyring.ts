import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from './display.ts';
import { tempFolder } from './temp.ts';

/** A session bus that starts nothing by itself and, unless `service` is false, an unlocked gnome-keyring on it. */
export async function startKeyring({ service = true } = {}) {
  const home = tempFolder();
  const address = `unix:path=${join(home, 'bus')}`;
  const env = {
    PATH: process.env.PATH!,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    DBUS_SESSION_BUS_ADDRESS: address,
  };
  const policy =
    '<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>';
  writeFileSync(
    join(home, 'bus.conf'),
    `<busconfig><type>session</type><listen>${address}</listen>${policy}</busconfig>`,
  );
  const children = [
    spawn('dbus-daemon', ['--nofork', `--config-file=${join(home, 'bus.conf')}`], { env, stdio: 'ignore' }),
  ];
  await until(() => existsSync(join(home, 'bus')), 'the session bus');

  function callService(method: string, argument: string) {
    const target = ['--dest=org.freedesktop.secrets', '/org/freedesktop/secrets'];
    const args = ['--print-reply', ...target, `org.freedesktop.Secret.Service.${method}`, argument];
    return execFileSync('dbus-send', args, { env, encoding: 'utf8', stdio: 'pipe' });
  }
  function isReady() {
    try {
      return callService('ReadAlias', 'string:default').includes('/collection/login');
    } catch {
      return false;
    }
  }
  if (service) {
    const flags = ['--foreground', '--unlock', '--components=secrets'];
    const daemon = spawn('gnome-keyring-daemon', flags, { env, stdio: ['pipe', 'ignore', 'ignore'] });
    daemon.stdin.end('test-password');
    children.push(daemon);
    await until(isReady, 'the keyring');
  }

  return {
    /** For a program that should use this keyring. */
    env: { DBUS_SESSION_BUS_ADDRESS: address },
    home,
    /** Everything that Deskhand has stored in it, as secret-tool lists it. */
    contents: () =>
      execFileSync('secret-tool', ['search', '--all', 'application', 'deskhand'], {
        env,
        encoding: 'utf8',
        stdio: 'pipe',
      }),
    lock: () => callService('Lock', 'array:objpath:/org/freedesktop/secrets/collection/login'),
    /** It then accepts calls and never answers. */
    freeze: () => children.at(-1)!.kill('SIGSTOP'),
    async stop() {
      const running = children.filter((child) => child.exitCode === null && child.signalCode === null);
      await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    },
  };
}
