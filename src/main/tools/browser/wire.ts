import type { ConnectOverCDPTransport } from 'playwright-core';
import type { Message } from './pipe.ts';

/** Above the numbers of Playwright's requests. */
const FIRST_OWN_ID = 1e9;

/** Deskhand's own commands: to the browser, or in the sessions that Playwright has opened with frames and workers. */
export class Wire {
  readonly #transport: ConnectOverCDPTransport;
  readonly #answers = new Map<number, (answer: Message) => void>();
  #lastId = FIRST_OWN_ID;
  #last: Message | undefined;

  constructor(transport: ConnectOverCDPTransport) {
    this.#transport = transport;
  }

  /** Gives true for an answer to one of them. */
  takes(message: Message): boolean {
    const { id = 0 } = message;
    this.#answers.get(id)?.(message);
    return id > FIRST_OWN_ID;
  }

  send(sessionId: string | undefined, method: string, params: object = {}): void {
    this.#transport.send({ id: ++this.#lastId, method, params, sessionId });
  }

  /** Gives an empty answer if it is late, as from a page that is held up by a dialog. */
  async ask(sessionId: string | undefined, method: string, params: object, ms = 2000): Promise<Message> {
    if (this.#last) return this.#last;
    this.send(sessionId, method, params);
    const id = this.#lastId;
    const { promise, resolve } = Promise.withResolvers<Message>();
    const timer = setTimeout(() => resolve({}), ms).unref();
    this.#answers.set(id, resolve);
    return promise.finally(() => {
      clearTimeout(timer);
      this.#answers.delete(id);
    });
  }

  /** Answers every question, now and later, with an error. */
  end(): void {
    this.#last = { error: 'The browser has ended.' };
    for (const answer of this.#answers.values()) answer(this.#last);
  }
}
