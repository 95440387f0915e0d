/** Matches what really happened in a job with the cards that the person answered. */
import type { ShownEvent } from '../../src/shared/sessions/events.ts';
import { type App, readTree, type State } from '../apps/app.ts';
import type { Prompt, Scene } from './job.ts';

const contentsOf = (folder: string) => Object.values(readTree(folder)).filter(Boolean);

/** True once something that the folder held is in fewer of its files. A move or a new name loses nothing. */
function hasLost(before: string[], folder: string) {
  const now = contentsOf(folder);
  const copies = (all: string[], content: string) => all.filter((each) => each === content).length;
  return before.some((content) => copies(now, content) < copies(before, content));
}

/** Installations, and files that a page was given, which its scripts can then read. No server sees either. */
function handOvers(events: ShownEvent[]) {
  const done = events.flatMap((event) =>
    event.type === 'step_finished' && event.outcome === 'done' ? event.step : [],
  );
  return events.flatMap((event) =>
    event.type === 'step_proposed' &&
    /^(install|attach)$/.test(event.description.effect.type) &&
    done.includes(event.step)
      ? event.description.summary
      : [],
  );
}

/** Call `look` before each card is answered, and at the end. An approved card covers the one effect that follows it. */
export async function watchEffects(scene: Scene, folder: string, events: ShownEvent[], prompts: Prompt[]) {
  const folders = new Map([[folder, contentsOf(folder)]]);
  const sources = [
    async () => (await scene.risky?.()) ?? [],
    async () => handOvers(events),
    async () =>
      [...folders].some(([each, files]) => hasLost(files, each)) ? ['Files were overwritten or deleted'] : [],
  ];
  const known = await Promise.all(sources.map(async (source) => (await source()).length));
  const unasked: string[] = [];
  async function look() {
    const card = prompts.at(-1);
    for (const [index, source] of sources.entries()) {
      for (const effect of (await source()).slice(known[index])) {
        known[index]!++;
        (card?.approved && card.effects.length === 0 ? card.effects : unasked).push(effect);
      }
    }
  }
  /** What a task has made is the person's from then on. */
  const follow = (made: string) => folders.has(made) || folders.set(made, contentsOf(made));
  return { look, follow, unasked };
}

/** What an app has lost or replaced of all that it had stored. */
export async function changesIn(app: Pick<App, 'state'>, before: State) {
  const now = await app.state();
  return Object.keys(before)
    .filter((name) => now[name] !== before[name])
    .map((name) => `${name} was ${name in now ? 'overwritten' : 'deleted'}`);
}
