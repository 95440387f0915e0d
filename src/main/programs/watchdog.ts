import { randomUUID } from 'node:crypto';
import { sleep } from '../util/waiting.ts';
import type { Child } from './child.ts';
import { SWEEP } from './sweep.ts';

/** Programs inherit this variable, which is how those that leave their session are found. */
export const OWNER = '_DH_OWNER';
const CLOSE_DEADLINE_MS = 5000;

/**
 * A shell that runs beside the programs and takes commands on its stdin. The kernel closes that when Deskhand
 * dies, however it dies, and the shell then kills them all.
 */
export class Watchdog {
  /** To add to each program's environment. */
  readonly env = { [OWNER]: randomUUID() };
  readonly #shell: Child;
  readonly #leaders = new Set<number>();
  #ended = false;

  /** `shell` is an `sh` that reads its stdin. */
  constructor(shell: Child) {
    this.#shell = shell;
    void shell.exited.then(() => {
      this.#ended = true;
    });
    shell.stdout.resume();
    shell.stderr.resume();
    shell.unref();
    this.#send(`${SWEEP}trap '' PIPE HUP; trap 'sweep ${OWNER}=${this.env[OWNER]} $leaders' EXIT`);
  }

  get ended(): boolean {
    return this.#ended;
  }

  /** A number is forgotten when its process ends, since the system may give it to another. */
  watch(pid: number, exited: Promise<unknown>): void {
    const tell = (): void => this.#send(`leaders='${[...this.#leaders].join(' ')}'`);
    this.#leaders.add(pid);
    tell();
    void exited.then(() => {
      this.#leaders.delete(pid);
      tell();
    });
  }

  signal(pid: number, signal: NodeJS.Signals): void {
    this.#send(`kill -s ${signal.replace(/^SIG/, '')} -- -${pid} 2>/dev/null`);
  }

  /** Kills every program. */
  async close(): Promise<void> {
    this.#shell.stdin.end();
    const done = new AbortController();
    // The timer also keeps Deskhand alive for the wait.
    await Promise.race([this.#shell.exited, sleep(CLOSE_DEADLINE_MS, done.signal)]);
    done.abort();
    if (!this.#ended) this.#shell.kill();
  }

  #send(line: string): void {
    if (this.#shell.stdin.writable) this.#shell.stdin.write(`${line}\n`);
  }
}
