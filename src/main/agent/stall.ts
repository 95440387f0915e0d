import type { StepRecord } from '../session/action-path.ts';

const WARN_AT = 3;
const PAUSE_AT = 5;

export interface Stall {
  title: string;
  times: number;
  pause: boolean;
}

/** Notices an action that is tried again and again while nothing comes of it. */
export class StallWatch {
  readonly #fruitless = new Map<string, number>();

  /** Takes one reply's steps. An action counts once a reply, since arrow keys in a row barely show. */
  see(batch: readonly StepRecord[]): Stall | undefined {
    const tried = new Map<string, string>();
    for (const { call, description, finished } of batch) {
      const { outcome, changed } = finished;
      // Looking and waiting may be repeated freely: slow programs call for it.
      const looks = description.kind === 'look';
      if (outcome === 'skipped') continue;
      if (changed || (outcome === 'done' && !looks && changed === undefined)) {
        this.#fruitless.clear();
        tried.clear();
      } else if (!looks || outcome !== 'done') {
        tried.set(JSON.stringify([call.name, call.input]), description.title);
      }
    }
    let worst: Stall | undefined;
    for (const [key, title] of tried) {
      const times = (this.#fruitless.get(key) ?? 0) + 1;
      this.#fruitless.set(key, times);
      if (times >= WARN_AT && times > (worst?.times ?? 0)) worst = { title, times, pause: times >= PAUSE_AT };
    }
    if (worst?.pause) this.#fruitless.clear();
    return worst;
  }
}

export function stallWarning({ times }: Stall): string {
  return `Warning: you have repeated the same action ${times} times and nothing has changed. Try a different approach, or report that you cannot do the task.`;
}
