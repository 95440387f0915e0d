import type { Routine } from '../../shared/routines/routines.ts';
import { slotNamesIn } from '../../shared/routines/texts.ts';
import type { Outcome } from '../session/ending.ts';
import type { Slots } from './slots.ts';

/** Adds a routine's outputs to a run that reached its end. One whose result was never taken is named as missing. */
export function withOutputs(outcome: Outcome, { outputs = [] }: Routine, slots: Slots): Outcome {
  if ((outcome.status !== 'done' && !outcome.check) || outputs.length === 0) return outcome;
  const known = outputs.filter(({ text }) =>
    slotNamesIn(text, 'result').every((name) => slots.lookUp('result', name) !== undefined),
  );
  const missing = outputs.filter((output) => !known.includes(output)).map(({ name }) => name);
  const gap = missing.length > 0 ? `\n\nThe replay did not get these outputs: ${missing.join(', ')}.` : '';
  return {
    ...outcome,
    answer: outcome.answer + gap,
    outputs: Object.fromEntries(known.map(({ name, text }) => [name, slots.text(text)])),
  };
}
