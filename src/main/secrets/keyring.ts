import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../shared/problem.ts';
import { childEnvironment } from '../util/environment.ts';
import { runProgram } from '../util/run-program.ts';

export interface Keyring {
  available(): Promise<boolean>;
  lookUp(name: string): Promise<string | undefined>;
  store(name: string, value: string): Promise<void>;
  clear(name: string): Promise<void>;
}

export interface KeyringOptions {
  /** Says which session bus to use. */
  env?: NodeJS.ProcessEnv;
  /** How long a call may take. The default leaves time to type the password of a locked keyring. */
  timeoutMs?: number;
}

const PROBE_MS = 10_000;
const FIX = 'Unlock the keyring and try again, or save it in a file that only you can read.';

/** Given no address, secret-tool would start a bus and a keyring of its own, and leave them running. */
function sessionBus({ DBUS_SESSION_BUS_ADDRESS: address, XDG_RUNTIME_DIR: runtime }: NodeJS.ProcessEnv) {
  if (address) return address === 'disabled:' ? undefined : address;
  const socket = runtime && join(runtime, 'bus');
  return socket && existsSync(socket) ? `unix:path=${socket}` : undefined;
}

/** The Secret Service, through secret-tool. Values travel on pipes, never as arguments. */
export function openKeyring(scope: string, options: KeyringOptions = {}): Keyring {
  const { env = process.env, timeoutMs = 60_000 } = options;

  /** Gives the output, or undefined when nothing matched. */
  async function call(command: string[], name: string, { input = '', timeout = timeoutMs } = {}) {
    const bus = sessionBus(env);
    if (!bus) {
      throw new Failure(
        'There is no system keyring in this session.',
        'Save it in a file that only you can read, or keep it for this run only.',
      );
    }
    const attributes = ['application', 'deskhand', 'folder', scope, 'name', name];
    const result = await runProgram('secret-tool', [...command, '--', ...attributes], {
      input,
      timeout,
      env: childEnvironment({ DBUS_SESSION_BUS_ADDRESS: bus, LC_ALL: 'C.UTF-8' }),
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
    });
    if (!result.failed) return result.stdout;
    if (result.code === 'ENOENT') {
      throw new Failure(
        'Deskhand reaches the system keyring with secret-tool, which is not installed.',
        'Run “deskhand doctor” for the command that installs it.',
      );
    }
    if (result.timedOut) throw new Failure('The system keyring did not answer in time.', FIX);
    const complaint = /^secret-tool: (.*?)\.?$/m.exec(result.stderr)?.[1];
    if (result.exitCode === 1 && !complaint) return undefined;
    throw new Failure(`The system keyring could not be used (${complaint ?? 'secret-tool failed'}).`, FIX);
  }

  return {
    // Nothing is ever stored under this name, so the search cannot ask for the keyring's password.
    available: () =>
      call(['lookup'], '', { timeout: Math.min(PROBE_MS, timeoutMs) }).then(
        () => true,
        () => false,
      ),
    lookUp: (name) => call(['lookup'], name),
    async store(name, value) {
      const stored = await call(['store', `--label=Deskhand: ${name}`], name, { input: value });
      if (stored === undefined) throw new Failure('The system keyring did not take it.', FIX);
    },
    async clear(name) {
      // `clear` passes over locked items in silence, and `search` lists them.
      if (!(await call(['search', '--unlock'], name))) return;
      if ((await call(['clear'], name)) === undefined)
        throw new Failure('The system keyring is locked.', FIX);
    },
  };
}
