import type { Problem } from '../../shared/problem.ts';
import type { PauseReason, SessionEvent } from '../../shared/sessions/events.ts';
import type { TaskOptions } from '../../shared/tasks/tasks.ts';
import { counted, formatCost } from '../../shared/text.ts';
import { costOf } from '../model/cost.ts';
import { modelInfo } from '../model/models.ts';
import type { Store } from '../store/store.ts';
import type { Controls } from './controls.ts';

/** What a session has used so far. */
export function usedBy(events: readonly SessionEvent[]): { steps: number; spent: number } {
  return {
    steps: events.reduce(
      (most, event) => (event.type === 'step_proposed' ? Math.max(most, event.step) : most),
      0,
    ),
    spent: events.reduce(
      (sum, event) =>
        sum + (event.type === 'usage' ? (event.cost ?? costOf(event.tokens, modelInfo(event.model))) : 0),
      0,
    ),
  };
}

/** Counts steps and money, and holds the task while it may use no more of them, or the disk is full. */
export class Limits {
  readonly #controls: Controls;
  readonly #store: Store;
  readonly #options: () => TaskOptions;
  #steps: number;
  #spent: number;

  constructor(controls: Controls, store: Store, options: () => TaskOptions, past: readonly SessionEvent[]) {
    this.#controls = controls;
    this.#store = store;
    this.#options = options;
    ({ steps: this.#steps, spent: this.#spent } = usedBy(past));
  }

  nextStep(): number {
    return ++this.#steps;
  }

  spend(dollars: number): void {
    this.#spent += dollars;
  }

  get hasMoney(): boolean {
    return this.#spent < this.#options().maxCost;
  }

  /** Gives whether it had to wait. */
  beforeStep(): Promise<boolean> {
    return this.#hold('steps', ({ maxSteps }) =>
      this.#steps < maxSteps
        ? undefined
        : {
            cause: `The task has reached its limit of ${counted(maxSteps, 'step')}.`,
            fix: 'Raise it to go on.',
          },
    );
  }

  beforeRequest(): Promise<boolean> {
    return this.#hold('cost', ({ maxCost }) =>
      this.#spent < maxCost
        ? undefined
        : {
            cause: `The task has reached its cost limit of ${formatCost(maxCost)}.`,
            fix: 'Raise it to go on.',
          },
    );
  }

  async #hold(reason: PauseReason, reached: (options: TaskOptions) => Problem | undefined): Promise<boolean> {
    for (let waited = false; ; waited = true) {
      const room = await this.#store.hasRoom();
      if (await this.#controls.gate()) continue;
      const problem = reached(this.#options());
      if (room && !problem) return waited;
      if (problem) this.#controls.pause(reason, problem);
      else {
        const cause = `The disk that holds ${this.#store.folder} is full, so no further step could be recorded.`;
        this.#controls.pause('disk', { cause, fix: 'Free some space, then resume.' });
      }
      await this.#controls.gate();
    }
  }
}
