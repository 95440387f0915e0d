import type { RoutineStep } from './routines.ts';
import { fieldsOf, findWords, isTelling, replaceAt, type TextUse, withText } from './texts.ts';

/** One occurrence of a text in a routine. */
export interface Place {
  step: string;
  /** As `fieldsOf` counts. */
  field: number;
  at: number;
  use: TextUse;
  /** What stands round it on its line. */
  before: string;
  after: string;
}

const AROUND = 40;

function placesBy(
  steps: readonly RoutineStep[],
  length: number,
  find: (within: string) => number[],
): Place[] {
  return steps.flatMap((step) =>
    fieldsOf(step).flatMap(({ field, text, use }) =>
      find(text).map((at) => ({
        step: step.id,
        field,
        at,
        use,
        before: text.slice(Math.max(0, at - AROUND), at).replace(/.*\n/s, ''),
        after: text.slice(at + length, at + length + AROUND).replace(/\n.*/s, ''),
      })),
    ),
  );
}

/** Where the steps put a text in, as whole words, or pick something by it. */
export function placesOf(steps: readonly RoutineStep[], text: string): Place[] {
  const acts = steps.filter(({ type }) => type !== 'ask');
  const all = placesBy(acts, text.length, (within) => findWords(within, text));
  // The texts of one click all name the one thing that it picks.
  const firstPick = (id: string) => all.find(({ step, use }) => step === id && use === 'choice');
  return all.filter((place) => place.use === 'input' || place === firstPick(place.step));
}

/** Where the steps put in what a slot stands for. */
export function placesOfSlot(steps: readonly RoutineStep[], slot: string): Place[] {
  const find = (within: string): number[] => {
    const starts: number[] = [];
    for (let at = within.indexOf(slot); at >= 0; at = within.indexOf(slot, at + 1)) starts.push(at);
    return starts;
  };
  return placesBy(steps, slot.length, find).filter(({ use }) => use === 'input');
}

/** Whether a text could be in some of its places by chance, or as a part of how a command works. */
export function isAmbiguous(steps: readonly RoutineStep[], text: string, places: readonly Place[]): boolean {
  if (places.length < 2) return false;
  const isSyntax = ({ step: id, before }: Place): boolean => {
    const step = steps.find((each) => each.id === id);
    const isCode = step?.type === 'command' || (step?.type === 'type' && step.target.place === 'terminal');
    return isCode && /(^|[;&|(])\s*$|\s[-+]+$|\$$/.test(before);
  };
  return !isTelling(text) || /^\d{1,4}$/.test(text) || places.some(isSyntax);
}

export function replaceIn(
  steps: readonly RoutineStep[],
  places: readonly Place[],
  length: number,
  replacement: string,
): RoutineStep[] {
  const ordered = places.toSorted((a, b) => b.at - a.at);
  return steps.map((step) =>
    ordered
      .filter((place) => place.step === step.id)
      .reduce(
        (next, { field, at }) => withText(next, field, (text) => replaceAt(text, [at], length, replacement)),
        step,
      ),
  );
}
