import { randomUUID } from 'node:crypto';
import type { EventOf, ShownEvent } from '../../shared/sessions/events.ts';
import type { Result } from './driver.ts';
import type { Call } from './work.ts';

type Request = EventOf<'approval_requested'>;

/** A call from its start to its result. When the client shows a card, that takes several requests. */
export class WaitingCall implements Call {
  /** The client gives this back with the person's answer. */
  readonly token: string = randomUUID();
  readonly result: Promise<Result>;
  /** What it waits for, in words. */
  progress = 'Working';
  /** The open card. */
  request: Request | undefined;
  /** The card that the client was asked to show. */
  shown: Request | undefined;
  readonly #cancel = new AbortController();
  #asked = Promise.withResolvers<void>();

  constructor(start: (call: Call) => Promise<Result>) {
    this.result = start(this);
  }

  get signal(): AbortSignal {
    return this.#cancel.signal;
  }

  readonly cancel = (): void => this.#cancel.abort();

  onEvent(event: ShownEvent): void {
    if (event.type === 'approval_requested') {
      this.request = event;
      this.progress = `Waiting for the person, in Deskhand’s panel or with “deskhand approve ${event.id.slice(0, 8)}”: ${event.summary}`;
      this.#asked.resolve();
      this.#asked = Promise.withResolvers();
    } else if (event.type === 'approval_answered' || event.type === 'approval_withdrawn') {
      this.request = undefined;
      this.progress = 'Working';
    } else if (event.type === 'paused')
      this.progress = `Paused, until the person resumes it in Deskhand’s panel. ${event.message}`;
    else if (event.type === 'question_asked')
      this.progress = `Waiting for the person, in Deskhand’s panel: ${event.question}`;
    else if (event.type === 'step_proposed') this.progress = event.description.title;
  }

  /** Waits for a card that the client has not been asked to show. */
  async nextCard(): Promise<Request> {
    while (!this.request || this.request === this.shown) await this.#asked.promise;
    return this.request;
  }
}
