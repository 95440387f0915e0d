import { once } from 'node:events';
import { basename, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Failure } from '../../shared/problem.ts';
import type { Programs } from '../programs/programs.ts';
import { SCREEN } from './launcher.ts';
import { PREPARE_HOME, type Setup } from './setup.ts';
import { tailOf } from './supervisor.ts';
import { systemPath } from './system-folders.ts';

const WINDOW_MANAGER_RESTARTS = 5;

/**
 * Starts the X server, the buses and the window manager. It gives the name of the accessibility bus's socket,
 * unless at-spi2-core is missing. `onDeath` is told which part has ended.
 */
export async function startServices(
  programs: Programs,
  { inside, displayNumber }: Setup,
  onDeath: (part: string) => void,
): Promise<string | undefined> {
  // The home's own bin folder is left out: what a task installed there must not stand in for these.
  const system = { cwd: '/', env: { PATH: systemPath().join(':') } };

  /** Each of these prints a line once it serves. */
  async function serve(part: string, argv: string[], options = {}): Promise<{ exited: Promise<number> }> {
    const { stdout, stderr, exited } = await programs.spawn(argv, options);
    const errors = tailOf(stderr);
    if (await Promise.race([once(stdout, 'data'), exited.then(() => false)])) {
      stdout.resume();
      return { exited };
    }
    throw new Failure(
      `The private desktop’s ${part} did not start (${errors() || 'it gave no reason'}).`,
      'Run “deskhand doctor”.',
    );
  }

  async function run(argv: string[]): Promise<string> {
    const { stdout, stderr } = await programs.spawn(argv, system);
    stderr.resume();
    return text(stdout);
  }

  async function startX(): Promise<void> {
    const screen = `-screen 0 ${SCREEN.width}x${SCREEN.height}x24 -dpi 96 -s 0`;
    const flags = `:${displayNumber} ${screen} -noreset -nolisten tcp -extension GLX -displayfd 3`.split(' ');
    // Xvfb closes the descriptor that it reports on, so that one is a copy of stdout.
    const command = [
      'sh',
      '-c',
      'exec Xvfb "$@" 3>&1',
      'Xvfb',
      ...flags,
      '-auth',
      join(inside.setup, 'Xauthority'),
    ];
    const { exited } = await serve('X server', command, system);
    void exited.then(() => onDeath('X server'));
  }

  async function startWindowManager(restartsLeft: number): Promise<void> {
    const { exited } = await serve('window manager', ['jwm', '-f', join(inside.setup, 'jwmrc')], {
      cwd: '/',
    });
    void exited
      .then(() => (restartsLeft > 0 ? startWindowManager(restartsLeft - 1) : Promise.reject()))
      .catch(() => onDeath('window manager'));
  }

  async function startBus(): Promise<void> {
    const config = `--config-file=${join(inside.setup, 'bus.conf')}`;
    await serve('D-Bus', ['dbus-daemon', config, '--nofork', '--print-address'], system);
  }

  async function startAccessibility(): Promise<string | undefined> {
    const call = '--session --print-reply=literal --reply-timeout=10000 --dest=org.a11y.Bus /org/a11y/bus';
    const reply = await run(['dbus-send', ...call.split(' '), 'org.a11y.Bus.GetAddress']);
    const path = /unix:path=([^,\s]+)/.exec(reply)?.[1];
    return path?.startsWith(`${inside.accessibility}/`) ? basename(path) : undefined;
  }

  await Promise.all([startX(), startBus(), run(['sh', '-c', PREPARE_HOME, 'sh', inside.setup])]);
  const [socket] = await Promise.all([startAccessibility(), startWindowManager(WINDOW_MANAGER_RESTARTS)]);
  return socket;
}
