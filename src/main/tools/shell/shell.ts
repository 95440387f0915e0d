import { Failure } from '../../../shared/problem.ts';
import type { Programs } from '../../programs/programs.ts';
import { quote } from '../../util/quote.ts';
import { sleep, unlessAborted } from '../../util/waiting.ts';
import type { Clearance } from '../tool.ts';
import { BashProcess, type BashState, type Ending } from './bash-process.ts';
import { COMMAND_MARK, FORGET_VARIABLES, TICKET } from './bash-script.ts';
import { type Enclosure, OPEN } from './enclosure.ts';
import { Output } from './output.ts';
import { endCommand } from './processes.ts';

const START_SECONDS = 30;
const END_MS = 2000;

export interface Command {
  text: string;
  /** Set for this command alone. They travel on stdin, so no process has them in its arguments. */
  variables: Record<string, string>;
  seconds: number;
  enclosure?: Enclosure;
  clearance?: Clearance;
}

export interface Outcome {
  /** Null when the command ran out of time. */
  status: number | null;
  /** Whether the shell ended, so that the next command gets a new one. */
  exited: boolean;
  output: Output;
}

/** A shell whose folder, variables and functions last, by handing them on whenever its bash process ends. */
export class Shell {
  readonly #programs: Programs;
  readonly #mark: string;
  #cwd: string;
  #bash: BashProcess | undefined;
  #state: BashState | undefined;
  /** Also gathers what background jobs print between commands. */
  #output = new Output();
  #commands = 0;
  #enclosure = OPEN;
  /** The variables before the latest command. */
  #variablesBefore: string[] = [];
  /** Code that the next command runs first. */
  #handedOver = '';

  /** `mark` is the start of a variable's value that all of the shell's processes get. */
  constructor(programs: Programs, cwd: string, mark: string) {
    this.#programs = programs;
    this.#cwd = cwd;
    this.#mark = mark;
  }

  get cwd(): string {
    return this.#cwd;
  }

  /** The session of the bash process, while there is one. */
  get session(): number | undefined {
    return this.#bash && !this.#bash.exited ? this.#state?.leader : undefined;
  }

  /** Sets the folder in which the next bash process starts. */
  startIn(cwd: string): void {
    this.#cwd = cwd;
  }

  /** Goes on from where a command that ran in another shell ended: in its folder, with the variables that it set. */
  takeOver(other: Shell): void {
    const set = variablesIn(other.#state).filter((each) => !other.#variablesBefore.includes(each));
    const own = set.filter(
      (each) => !Object.keys(other.#environment).some((name) => each.includes(` ${name}=`)),
    );
    const move = other.#cwd === this.#cwd ? '' : `builtin cd -- ${quote(other.#cwd)}\n`;
    this.#handedOver += Buffer.from(own.join(''), 'latin1').toString() + move;
    this.#cwd = other.#cwd;
  }

  get #environment(): Record<string, string> {
    return { ...this.#enclosure.firstEnv, ...this.#enclosure.env };
  }

  /** On abort it rejects at once, and the caller kills what is running. */
  async run(command: Command, signal: AbortSignal, show: (text: string) => void): Promise<Outcome> {
    signal.throwIfAborted();
    const saved = this.#state?.saved;
    const { enclosure = OPEN, clearance } = command;
    if (enclosure.key !== this.#enclosure.key) this.release();
    this.#enclosure = enclosure;
    const running = this.#bash?.exited === false ? this.#bash : undefined;
    const bash = running ?? (await this.#start(signal));
    const before = this.#state;
    this.#variablesBefore = variablesIn(before);
    const mark = `${this.#mark}${++this.#commands}.`;
    const assignments = Object.entries(command.variables).map(([name, value]) => `${name}=${quote(value)}\n`);
    const exported = {
      ...(!running && (saved ? enclosure.env : this.#environment)),
      ...(clearance && { [TICKET]: clearance.ticket }),
      [COMMAND_MARK]: mark,
    };
    const exports = Object.entries(exported).map(([name, value]) => `${name}=${quote(value)}`);
    const prepare = Buffer.concat([
      ...(saved && !running ? [Buffer.from(FORGET_VARIABLES), saved] : []),
      Buffer.from(`\n${this.#handedOver}builtin export ${exports.join(' ')}\n${assignments.join('')}`),
    ]);
    this.#handedOver = '';
    const output = this.#output;
    output.showWith(show);
    try {
      signal.throwIfAborted();
      const ending = bash.run(prepare, command.text);
      let ended = await within(command.seconds * 1000, ending, signal);
      // The person's time is not the command's.
      while (!ended && (await clearance?.wasHeld()))
        ended = await within(command.seconds * 1000, ending, signal);
      if (ended) return { ...ended, output };
      if (before) await unlessAborted(endCommand(this.#programs, before, this.#mark, mark), signal);
      if (!(await within(END_MS, ending, signal))) {
        bash.kill();
        bash.release();
      }
      return { status: null, exited: true, output };
    } finally {
      this.#output = new Output();
    }
  }

  kill(): void {
    this.#bash?.kill();
    this.release();
  }

  /** Ends the shell, and leaves its background jobs running. */
  release(): void {
    this.#bash?.release();
  }

  async #start(signal: AbortSignal): Promise<BashProcess> {
    const starting = BashProcess.start(this.#programs, this.#cwd, this.#mark, this.#enclosure.prefix, {
      output: (bytes) => this.#output.add(bytes),
      state: (state) => {
        this.#state = state;
        this.#cwd = state.cwd || this.#cwd;
      },
    });
    try {
      const bash = await unlessAborted(starting, signal);
      const ready = await within(START_SECONDS * 1000, bash.ready, signal);
      if (!ready || ready.exited) {
        const how = ready
          ? `ended at once with status ${ready.status}`
          : `did not start in ${START_SECONDS} seconds`;
        throw new Failure(`Bash ${how}.`, 'Check that bash works on this desktop.');
      }
      this.#bash = bash;
      return bash;
    } catch (error) {
      starting.then(
        (bash) => bash.kill(),
        () => {},
      );
      throw error;
    }
  }
}

/** A saved state starts with a declaration of each variable, and its options follow them. */
function variablesIn(state: BashState | undefined): string[] {
  const [variables = ''] = (state?.saved.toString('latin1') ?? '').split(/^shopt -s /m);
  return variables.split(/^(?=declare -)/m);
}

/** Undefined when the time ran out. */
async function within(ms: number, ending: Promise<Ending>, signal: AbortSignal): Promise<Ending | undefined> {
  const over = new AbortController();
  try {
    return await Promise.race([
      ending,
      sleep(ms, AbortSignal.any([signal, over.signal])).then(() => undefined),
    ]);
  } finally {
    over.abort();
  }
}
