import { Failure, parseOrFail } from '../problem.ts';
import { secretNamesIn } from '../secrets.ts';
import {
  ANY_TEXT,
  type Flag,
  type Resolution,
  type RoutineDraft,
  type RoutineStep,
  type RoutineValue,
  type SavedRoutine,
  slotFor,
  ValueName,
} from './routines.ts';
import { stepWords } from './step-words.ts';
import {
  fillSlots,
  isTelling,
  mapTexts,
  replaceWords,
  type TextUse,
  textsOf,
  valueNamesIn,
} from './texts.ts';

// Each edit gives a new draft, and throws a Failure for one that cannot be made.

/** For changing a routine that is saved already. */
export function draftOf({ id, name, goal, values, steps }: SavedRoutine): RoutineDraft {
  return { name, goal, values, steps, flags: [], notes: [], origin: 'saved', replaces: id };
}

export function rename(draft: RoutineDraft, name: string): RoutineDraft {
  return { ...draft, name };
}

export function removeStep(draft: RoutineDraft, stepId: string): RoutineDraft {
  return tidyDraft({ ...draft, steps: draft.steps.filter(({ id }) => id !== stepId) });
}

/** The typed text, command, path or address of a step. Any part of one can become a named value. */
export function nameableTexts(step: RoutineStep): string[] {
  const own = step.type === 'command' ? [step.command] : textsOf(step, 'input');
  return step.type === 'ask' ? [] : own;
}

/** Turns a text into a named value wherever a step uses it. Unless it is required, the text is its default. */
export function nameValue(
  draft: RoutineDraft,
  { text, name, required = false }: { text: string; name: string; required?: boolean },
): RoutineDraft {
  const holds = (step: RoutineStep): boolean => uses(step, text, 'input');
  if (!draft.steps.some(holds)) {
    throw new Failure(`No step uses “${text}”.`, 'Pick whole words of a typed text, path or address.');
  }
  const value = required ? { name, example: plain(text) } : { name, default: plain(text) };
  return withValue(draft, text, value, holds, 'input');
}

/** `name` is for a value, and is the suggested one by default. */
export function resolveFlag(
  draft: RoutineDraft,
  flagId: string,
  as: Resolution,
  name?: string,
): RoutineDraft {
  const flag = draft.flags.find(({ id }) => id === flagId);
  if (!flag) return draft;
  if (!flag.resolutions.includes(as)) {
    throw new Failure('This choice has no name that could be given as a value.', 'Have the step ask Claude.');
  }
  const rest = { ...draft, flags: draft.flags.filter((other) => other !== flag) };
  const holds = ({ id }: RoutineStep): boolean => flag.steps.includes(id);
  if (as === 'keep') return rest;
  if (as === 'value') {
    const value = { name: name ?? freeName(draft, flag.suggestedName), example: plain(flag.text) };
    return withValue(rest, flag.text, value, holds, flag.kind === 'value' ? 'input' : 'choice');
  }
  const first = draft.steps.findIndex(holds);
  const steps = draft.steps.map((step, index) => {
    if (holds(step)) return asking(step, flag);
    // Whatever Claude picks will show in later titles and dialogs, in place of what was recorded.
    return index < first || !isTelling(flag.text)
      ? step
      : mapTexts(step, (text, use) => (use === 'context' ? replaceWords(text, flag.text, ANY_TEXT) : text));
  });
  return tidyDraft({ ...rest, steps });
}

/** The name, or the first like it that no value has. */
export function freeName({ values }: Pick<RoutineDraft, 'values'>, wanted: string): string {
  let name = wanted;
  for (let count = 2; values.some((value) => value.name === name); count++) name = `${wanted}-${count}`;
  return name;
}

const plain = (text: string): string => fillSlots(text, () => undefined);

function uses(step: RoutineStep, text: string, use: TextUse): boolean {
  return step.type !== 'ask' && textsOf(step, use).some((each) => replaceWords(each, text, '') !== each);
}

function withValue(
  draft: RoutineDraft,
  text: string,
  value: RoutineValue,
  holds: (step: RoutineStep) => boolean,
  main: TextUse,
): RoutineDraft {
  parseOrFail(ValueName, value.name, 'The value’s name');
  if (draft.values.some(({ name }) => name === value.name)) {
    throw new Failure(`There is a value named “${value.name}” already.`, 'Choose another name.');
  }
  if (secretNamesIn(text).length > 0 || /\{\{(value|folder):/.test(text)) {
    throw new Failure(
      'A value cannot hold a secret, a folder’s slot or another value.',
      'Pick less of the text.',
    );
  }
  const swap = (within: string): string => replaceWords(within, text, slotFor(value.name));
  const first = draft.steps.findIndex(holds);
  // What was typed or chosen comes back in later titles, dialogs and lists.
  const steps = draft.steps.map((step, index) =>
    mapTexts(step, (each, use) => {
      const echoes =
        use !== 'input' && isTelling(text) && (index > first || (index === first && main === 'choice'));
      return (use === main && holds(step)) || echoes ? swap(each) : each;
    }),
  );
  return tidyDraft({ ...draft, goal: swap(draft.goal), values: [...draft.values, value], steps });
}

function asking(step: RoutineStep, { kind, text }: Flag): RoutineStep {
  if (step.type === 'ask') return step;
  const { title, detail } = stepWords(step);
  const instruction = [
    `When this was recorded, the step was: ${title}.`,
    detail && !title.includes(detail) && `In full: ${detail}`,
    kind === 'value'
      ? `“${text}” was right for that day only. Find out what is right now, and do the step with that.`
      : 'That choice was right for that day only. Choose again, as the task requires now.',
  ];
  return { type: 'ask', id: step.id, instruction: instruction.filter(Boolean).join('\n') };
}

/** Drops the flags and values that no step has a use for any more. */
export function tidyDraft(draft: RoutineDraft): RoutineDraft {
  const flags = draft.flags.flatMap((flag) => {
    const applies = (step: RoutineStep): boolean =>
      flag.kind === 'value'
        ? uses(step, flag.text, 'input')
        : step.type !== 'ask' && (!flag.resolutions.includes('value') || uses(step, flag.text, 'choice'));
    const steps = draft.steps.filter((step) => flag.steps.includes(step.id) && applies(step));
    return steps.length > 0 ? [{ ...flag, steps: steps.map(({ id }) => id) }] : [];
  });
  const used = new Set(draft.steps.flatMap((step) => textsOf(step)).flatMap(valueNamesIn));
  const asks = draft.steps.some(({ type }) => type === 'ask');
  let { goal } = draft;
  const values = draft.values.filter(({ name, example, default: usual }) => {
    if (used.has(name) || (asks && valueNamesIn(goal).includes(name))) return true;
    goal = goal.replaceAll(slotFor(name), () => usual ?? example ?? name);
    return false;
  });
  return { ...draft, goal, flags, values };
}
