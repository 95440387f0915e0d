import type { Message } from './pipe.ts';
import type { Wire } from './wire.ts';

/** A page that is held up by a dialog does not answer. */
const ANSWER_MS = 500;

/**
 * Only the browser tools need to hear of a page's traffic, which makes each load slower. Holding does not. So
 * Playwright's wish for it waits until a tool first acts.
 */
export class NetworkEvents {
  readonly #wire: Wire;
  /** The sessions that wait. Unset once the events are on. */
  #waiting: Set<string | undefined> | undefined = new Set();

  constructor(wire: Wire) {
    this.#wire = wire;
  }

  /** For each command on its way to the browser. */
  rewrite(command: Message): Message {
    if (command.method !== 'Network.enable' || !this.#waiting) return command;
    this.#waiting.add(command.sessionId);
    return { ...command, method: 'Network.disable' };
  }

  takes({ method, params = {} }: Message): boolean {
    if (method === 'Target.detachedFromTarget') this.#waiting?.delete(String(params.sessionId));
    return false;
  }

  async turnOn(): Promise<void> {
    const sessions = [...(this.#waiting ?? [])];
    this.#waiting = undefined;
    await Promise.all(sessions.map((session) => this.#wire.ask(session, 'Network.enable', {}, ANSWER_MS)));
  }
}
