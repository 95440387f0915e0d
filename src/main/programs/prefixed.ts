import { posix } from 'node:path';
import { PassThrough, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Failure } from '../../shared/problem.ts';
import { shorten } from '../../shared/text.ts';
import { childEnvironment } from '../util/environment.ts';
import { quote } from '../util/quote.ts';
import { type Child, startChild } from './child.ts';
import { closedAlready, noFolder, noProgram } from './faults.ts';
import type { Program, Programs, SpawnOptions } from './programs.ts';
import { Records } from './records.ts';
import { Watchdog } from './watchdog.ts';

const CONNECT_SECONDS = 20;

export interface Prefixed {
  programs: Programs & { close(): Promise<void> };
  home: string;
  /** ~/Deskhand on the far side, or a folder in /tmp where that cannot be made. */
  workFolder: string;
}

/**
 * Runs programs through a command such as `docker exec -i NAME` or `ssh HOST`. One passes its arguments on and the
 * other joins them into a shell line, so the only argument is `sh`, and the rest goes to that shell's stdin.
 * `display` is the display's name on the far side.
 */
export async function prefixedPrograms(prefix: string, { display }: { display: string }): Promise<Prefixed> {
  const records = new Records();
  const first = await connect(
    prefix,
    records,
    `{ mkdir -p "$HOME/Deskhand" && cd "$HOME/Deskhand" && [ -w . ] || cd "$(mktemp -d)"; } 2>/dev/null
     printf ${records.format('%s\\n%s')} "$HOME" "$PWD"`,
  );
  const [home = '', workFolder = '/'] = first.greeting.split('\n');
  let guard = Promise.resolve(new Watchdog(first.child));
  let closed = false;

  /** A connection that has been idle for long may have dropped. */
  function liveWatchdog(): Promise<Watchdog> {
    const reconnect = async (): Promise<Watchdog> =>
      new Watchdog((await connect(prefix, records, `printf ${records.format('')}`)).child);
    guard = guard.then((watchdog) => (watchdog.ended ? reconnect() : watchdog), reconnect);
    return guard;
  }

  async function spawn(argv: readonly string[], options: SpawnOptions = {}): Promise<Program> {
    if (closed) throw closedAlready();
    if (options.pipes) {
      throw new Failure(
        `${argv[0]} needs extra pipes, which a command prefix cannot carry.`,
        'Use the shell or the screen for this.',
      );
    }
    const watchdog = await liveWatchdog();
    const cwd = posix.resolve(workFolder, options.cwd ?? '.');
    const env = { DISPLAY: display, ...options.env, ...watchdog.env };
    const { child, greeting, stderr, exited } = await connect(
      prefix,
      records,
      launcher(records, argv, cwd, env),
    );
    const pid = Number(greeting);
    if (!(pid > 1)) {
      child.stdin.end();
      throw greeting === 'folder' ? noFolder(cwd) : noProgram(argv[0] ?? '');
    }
    watchdog.watch(pid, exited);
    const kill = (signal: NodeJS.Signals = 'SIGKILL'): void => watchdog.signal(pid, signal);
    // The launcher waits for this line, so that none of the program's output is read along with the greeting.
    child.stdin.write('\n');
    // What the program leaves in the background may hold the connection open. It must not hold Deskhand open.
    void Promise.allSettled([exited, finished(child.stdout), finished(stderr)]).then(child.unref);
    return { stdin: child.stdin, stdout: child.stdout, stderr, pipes: [], exited, kill };
  }

  async function close(): Promise<void> {
    closed = true;
    await guard.then(
      (watchdog) => watchdog.close(),
      () => {},
    );
  }

  return { programs: { spawn, close }, home: home || '/', workFolder };
}

/** One compound command, so that the shell has read all of it before the program gets stdin. */
function launcher(
  records: Records,
  argv: readonly string[],
  cwd: string,
  env: Record<string, string>,
): string {
  const say = `printf ${records.format('%s')}`;
  const exports = Object.entries(env).map(([name, value]) => quote(`${name}=${value}`));
  return `{
    cd ${quote(cwd)} 2>/dev/null || { ${say} folder; exit; }
    set -- ${argv.map(quote).join(' ')}
    exec 3>&2 2>/dev/null
    leader=$(command -v setsid)
    (
      export ${exports.join(' ')}
      case $1 in */*) [ -f "$1" ] && [ -x "$1" ] ;; *) command -v "$1" >/dev/null ;; esac || { ${say} program; exit; }
      exec $leader /bin/sh -c ${quote(`${say} $$; read -r _ && exec "$@"`)} sh "$@" 2>&3 3>&-
    )
    ${say} $? >&3
    exit
  }`;
}

interface Connection {
  child: Child;
  /** The first record on stdout. What a login prints before it is dropped. */
  greeting: string;
  stderr: Readable;
  /** From a record on stderr, because ssh itself only ends once the far side's pipes have closed. */
  exited: Promise<number>;
}

async function connect(prefix: string, records: Records, script: string): Promise<Connection> {
  const child = await startChild(['/bin/sh', '-c', `${prefix} sh`], { cwd: '/', env: childEnvironment() });
  const stderr = new PassThrough();
  const reported = Promise.withResolvers<number>();
  const greeted = Promise.withResolvers<string>();
  let complaint = '';
  const forward = (bytes: Buffer): void => {
    if (complaint.length < 1000) complaint += bytes.toString();
    if (stderr.writable && !stderr.write(bytes)) child.stderr.pause();
  };
  stderr.on('drain', () => child.stderr.resume()).on('close', () => child.stderr.destroy());
  child.stderr.on(
    'data',
    records.reader(forward, (status) => reported.resolve(Number(status.toString()))),
  );
  const silent = new Promise<void>((resolve) => child.stderr.once('close', resolve)).then(() => stderr.end());
  const ended = silent.then(() => child.exited);

  const read = records.reader(
    () => {},
    (text) => greeted.resolve(text.toString()),
  );
  const drain = (): void => {
    for (let chunk = child.stdout.read(); chunk !== null; chunk = child.stdout.read()) read(chunk);
  };
  child.stdout.on('readable', drain);
  const fail = (cause: string): void =>
    greeted.reject(
      new Failure(
        `The command prefix “${prefix}” ${cause}${complaint.trim() ? `: ${shorten(complaint, 300)}` : '.'}`,
        'Check that it works in a terminal with no password and passes input on (docker exec needs -i, and no -t).',
      ),
    );
  const timer = setTimeout(
    () => fail(`did not answer in ${CONNECT_SECONDS} seconds`),
    CONNECT_SECONDS * 1000,
  );
  const drained = new Promise((resolve) => child.stdout.once('close', resolve));
  void Promise.all([ended, drained]).then(([status]) => fail(`ended with status ${status}`));
  child.stdin.write(`${script}\n`);
  try {
    return {
      child,
      greeting: await greeted.promise,
      stderr,
      exited: Promise.race([reported.promise, ended]),
    };
  } catch (error) {
    child.kill();
    throw error;
  } finally {
    clearTimeout(timer);
    child.stdout.off('readable', drain);
  }
}
