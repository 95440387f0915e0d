import { randomBytes } from 'node:crypto';
import type { Programs } from '../../programs/programs.ts';
import { unlessAborted } from '../../util/waiting.ts';
import type { RunContext } from '../tool.ts';
import { killMarked } from './processes.ts';
import { type Command, type Outcome, Shell } from './shell.ts';

/** Owns a session's shells, and through their common mark every process that came from them. */
export class Shells {
  readonly #programs: Programs;
  readonly #mark = randomBytes(8).toString('hex');
  readonly #open = new Set<Shell>();
  #made = 0;
  #used = false;
  #killing: Promise<unknown> = Promise.resolve();

  constructor(programs: Programs) {
    this.#programs = programs;
  }

  /** No process starts until its first command. */
  open(cwd: string): Shell {
    const shell = new Shell(this.#programs, cwd, `${this.#mark}-${++this.#made}-`);
    this.#open.add(shell);
    return shell;
  }

  release(shell: Shell): void {
    shell.release();
    this.#open.delete(shell);
  }

  async run(shell: Shell, command: Command, { signal, output }: RunContext): Promise<Outcome> {
    await unlessAborted(this.#killing, signal);
    this.#used = true;
    try {
      return await shell.run(command, signal, output);
    } catch (error) {
      if (signal.aborted) this.#kill();
      throw error;
    }
  }

  async close(stopped: boolean): Promise<void> {
    if (stopped) this.#kill();
    for (const shell of this.#open) this.release(shell);
    await this.#killing;
  }

  #kill(): void {
    if (!this.#used) return;
    this.#used = false;
    const sessions = [...this.#open].flatMap((shell) => shell.session ?? []);
    for (const shell of this.#open) shell.kill();
    // It fails when the desktop has gone, and its programs with it.
    this.#killing = killMarked(this.#programs, this.#mark, sessions).catch(() => {});
  }
}
