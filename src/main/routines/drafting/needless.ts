import { removeStep } from '../../../shared/routines/edits.ts';
import { isReading, type RoutineDraft, type RoutineStep } from '../../../shared/routines/routines.ts';
import { stepWords } from '../../../shared/routines/step-words.ts';
import { shorten } from '../../../shared/text.ts';

/** These print, whatever their options are. */
const LOOKS = /^\s*(ls|cat|head|tail|pwd|wc|grep|stat|which|echo|du|df)(\s|$)/;

function onlyLooks(command: string): boolean {
  const plain = command.replace(/2>(&1|\s*\/dev\/null)/g, '');
  return !/[<>`(]|\$\{/.test(plain) && plain.split(/[;&|\n]+/).every((part) => LOOKS.test(part));
}

/** Whether the steps alone show that this one leaves nothing that a later one needs. */
function leavesNothing(steps: readonly RoutineStep[], step: RoutineStep): boolean {
  if (steps.some((each) => isReading(each) && each.of === step.id)) return false;
  if (step.type === 'command') return !step.restart && onlyLooks(step.command);
  const next = steps[steps.indexOf(step) + 1];
  const goes = step.type === 'open' ? !step.newTab : step.type === 'page_click' && step.target.link;
  return Boolean(goes) && next?.type === 'open' && !next.newTab && !next.optional;
}

/** Drops the looks and detours among the steps that the model calls needless. Any other is the person's to remove. */
export function withoutNeedless(draft: RoutineDraft, reasons: ReadonlyMap<string, string>): RoutineDraft {
  const named = draft.steps.filter(({ id }) => reasons.has(id));
  const rest = named.reduceRight(
    (next, step) => (leavesNothing(next.steps, step) ? removeStep(next, step.id) : next),
    draft,
  );
  const notes = named.map((step) => {
    const number = rest.steps.indexOf(step) + 1;
    const why = shorten(reasons.get(step.id) ?? '', 200);
    return number > 0
      ? `Claude thinks that you can remove step ${number}: “${why}”`
      : `Left out, as Claude found it needless: ${stepWords(step).title}.`;
  });
  return { ...rest, notes: [...rest.notes, ...notes] };
}
