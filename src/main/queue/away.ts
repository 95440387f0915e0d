import type { ShownEvent } from '../../shared/sessions/events.ts';
import { inTurn } from '../util/waiting.ts';
import { isNews, runEventCommand } from './event-command.ts';
import { serveSteering } from './remote-steering.ts';
import type { Steered } from './steering.ts';

/** Keeps a task within reach of a person who is away: its cards can be answered, and their command hears of it. */
export class Away {
  readonly #task: Steered;
  readonly #inOrder = inTurn();
  #stopListening: (() => Promise<void>) | undefined;

  constructor(task: Steered) {
    this.#task = task;
  }

  /** On a file system without sockets, the task is still answered where it was started. */
  async listen(dataFolder: string): Promise<void> {
    this.#stopListening = await serveSteering(dataFolder, this.#task).catch(() => undefined);
  }

  hear(event: ShownEvent): void {
    if (isNews(event)) void this.#inOrder(() => runEventCommand(this.#task.run.log, event));
  }

  /** Call before the end is recorded, since another process may then continue the session. */
  async close(): Promise<void> {
    await this.#stopListening?.().catch(() => {});
  }

  /** Settles when the person's command has had every event so far. */
  told(): Promise<void> {
    return this.#inOrder(async () => {});
  }
}
