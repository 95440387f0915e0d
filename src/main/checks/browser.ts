import { shorten } from '../../shared/text.ts';
import type { App } from '../sandbox/apps.ts';
import { CAN_NEST, chromiumFlags, IN_SANDBOX } from '../sandbox/browsers.ts';
import { INSIDE, isolation } from '../sandbox/sandbox.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';

const PATIENCE_MS = 60_000;
const PAGE = 'data:text/html,<p>Deskhand';
const PICTURE = '/tmp/page.png';
/** Only a working renderer can draw the page. */
const TRIAL = `${CAN_NEST} && echo nests || echo flat; "$@" >&2; test -s ${PICTURE}`;

function drawing({ id, command }: App): string[] {
  if (id === 'firefox') return [...command, '--headless', '--screenshot', PICTURE, PAGE];
  const headless = ['--headless', '--ozone-platform=headless', `--screenshot=${PICTURE}`];
  return [...IN_SANDBOX, ...command, ...chromiumFlags('/tmp/profile'), ...headless, PAGE];
}

export type BrowserTrial =
  | { outcome: 'untried' }
  /** `nests`: it can make a sandbox of its own inside Deskhand's. */
  | { outcome: 'works'; nests: boolean }
  | { outcome: 'fails'; said: string };

/** Starts a browser as a private desktop would, but with no window and no network. It is untried with no sandbox. */
export async function tryBrowser(app: App): Promise<BrowserTrial> {
  const [program = '', ...args] = isolation();
  const env = { HOME: INSIDE.home, PATH: '/usr/bin:/bin', XDG_RUNTIME_DIR: '/tmp' };
  const settings = Object.entries(env).flatMap((variable) => ['--setenv', ...variable]);
  const trial = ['/bin/sh', '-c', TRIAL, 'sh', ...drawing(app)];
  const { failed, timedOut, stdout, stderr } = await runProgram(
    program,
    [...args, '--tmpfs', INSIDE.home, ...settings, ...trial],
    { env: childEnvironment(), extendEnv: false, reject: false, stdin: 'ignore', timeout: PATIENCE_MS },
  );
  if (!stdout) return { outcome: 'untried' };
  if (!failed) return { outcome: 'works', nests: stdout === 'nests' };
  const lines = stderr.split('\n').filter(Boolean);
  const said = (lines.find((line) => /FATAL|sandbox/.test(line)) ?? lines.at(-1))?.replace(/^\[.*?\] */, '');
  return {
    outcome: 'fails',
    said: timedOut ? 'it drew no page in a minute' : shorten(said ?? 'it gave no reason', 200),
  };
}
