import { formatCost } from '../../src/shared/text.ts';

/** So that a task that is stuck leaves something for the others. */
const MOST_FOR_A_TASK = 2;

/** The money of one run, in US dollars. */
export class Budget {
  readonly #cap: number;
  spent = 0;

  constructor(cap: number) {
    this.#cap = cap;
  }

  spend(dollars: number) {
    this.spent += dollars;
  }

  /** What the next task or request may spend. Throws when nothing is left. */
  forTask() {
    const left = Math.floor((this.#cap - this.spent) * 100) / 100;
    if (left <= 0) throw new Error(`Not run: the cap of ${formatCost(this.#cap)} is spent`);
    return Math.min(left, MOST_FOR_A_TASK);
  }
}
