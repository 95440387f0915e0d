import type { Program, Programs } from '../../programs/programs.ts';
import { Records } from '../../programs/records.ts';
import { sleep } from '../../util/waiting.ts';
import { COMMAND_MARK, driverArguments } from './bash-script.ts';

/** With no terminal, nothing can be asked, and output should come as it is made. */
const NO_TERMINAL = { TERM: 'dumb', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: 'true', PYTHONUNBUFFERED: '1' };
const LAST_OUTPUT_MS = 200;

export interface BashState {
  pid: number;
  /** The outer bash, which leads the group and the session. */
  leader: number;
  /** With links resolved. Empty when the folder has been deleted. */
  cwd: string;
  /** The first process of each background job. */
  jobs: number[];
  /** Code that gives another bash the same variables, functions, aliases and options. */
  saved: Buffer;
}

export interface Ending {
  status: number;
  /** Whether the shell itself ended. */
  exited: boolean;
}

interface Listeners {
  output(bytes: Buffer): void;
  state(state: BashState): void;
}

/** One running bash. The end of a command is a record on each of its two streams, so nothing is polled. */
export class BashProcess {
  readonly #program: Program;
  #next = Promise.withResolvers<Ending>();
  #streamsEnded = 0;
  #exited = false;
  /** Resolves when the shell waits for its first command, or has ended. */
  readonly ready = this.#next.promise;

  static async start(
    programs: Programs,
    cwd: string,
    mark: string,
    prefix: readonly string[],
    listeners: Listeners,
  ): Promise<BashProcess> {
    const records = new Records();
    const env = { ...NO_TERMINAL, [COMMAND_MARK]: mark };
    return new BashProcess(
      await programs.spawn(driverArguments(records, prefix), { cwd, env }),
      records,
      listeners,
    );
  }

  private constructor(program: Program, records: Records, listeners: Listeners) {
    this.#program = program;
    const onRecord = (record: Buffer): void => {
      const [kind, status] = record.subarray(0, 20).toString().split(' ');
      if (kind === 'state') listeners.state(parseState(record));
      else if (++this.#streamsEnded >= 2) this.#end({ status: Number(status), exited: kind === 'exit' });
    };
    program.stdin.on('error', () => {});
    program.stdout.on('data', records.reader(listeners.output, onRecord));
    program.stderr.on(
      'data',
      records.reader(() => {}, onRecord),
    );
    // The outer bash only ends by itself when it is killed, as by `kill 0`, or the connection drops.
    void program.exited.then(async (status) => {
      if (this.#exited) return;
      await sleep(LAST_OUTPUT_MS);
      this.#end({ status, exited: true });
    });
  }

  get exited(): boolean {
    return this.#exited;
  }

  run(prepare: Buffer, command: string): Promise<Ending> {
    if (!this.#exited) {
      this.#next = Promise.withResolvers();
      this.#program.stdin.write(Buffer.concat([prepare, Buffer.from(`\0${command}\0`)]));
    }
    return this.#next.promise;
  }

  /** Kills the process group, unless its number may be another's by now. */
  kill(): void {
    if (!this.#exited) this.#program.kill();
  }

  /** Ends the shell and stops listening. Its background jobs go on. */
  release(): void {
    this.#exited = true;
    this.#program.stdin.end();
    this.#program.stdout.destroy();
    this.#program.stderr.destroy();
  }

  #end(ending: Ending): void {
    this.#streamsEnded = 0;
    if (ending.exited) this.release();
    this.#next.resolve(ending);
  }
}

function parseState(record: Buffer): BashState {
  const [head = '', cwd = '', jobs = '', saved = ''] = record.toString('latin1').split('\0');
  const [, pid = 0, leader = 0] = head.split(' ').map(Number);
  return {
    pid,
    leader,
    cwd: Buffer.from(cwd, 'latin1').toString().slice(0, -1),
    jobs: jobs.split('\n').filter(Boolean).map(Number),
    saved: Buffer.from(saved, 'latin1'),
  };
}
