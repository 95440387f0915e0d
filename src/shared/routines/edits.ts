import { Failure, parseOrFail } from '../problem.ts';
import { secretNamesIn } from '../secrets.ts';
import { isAmbiguous, type Place, placesOf, replaceIn } from './places.ts';
import {
  ANY_TEXT,
  type Flag,
  isReading,
  type Reading,
  type Resolution,
  type RoutineDraft,
  type RoutineStep,
  type RoutineValue,
  type SavedRoutine,
  slotFor,
  takesFiles,
  ValueName,
} from './routines.ts';
import { stepWords } from './step-words.ts';
import {
  fillSlots,
  findWords,
  isTelling,
  literal,
  mapTexts,
  replaceAt,
  replaceWords,
  slotNamesIn,
  type TextUse,
  textsOf,
  withText,
} from './texts.ts';

// Each edit gives a new draft, and throws a Failure for one that cannot be made.

/** For changing a routine that is saved already. */
export function draftOf({
  id,
  name,
  goal,
  values,
  steps,
  outputs,
  recordedWith,
}: SavedRoutine): RoutineDraft {
  const routine = { name, goal, values, steps, outputs, recordedWith };
  return { ...routine, flags: [], notes: [], origin: 'saved', replaces: id };
}

export function rename(draft: RoutineDraft, name: string): RoutineDraft {
  return { ...draft, name };
}

export function removeStep(draft: RoutineDraft, stepId: string): RoutineDraft {
  const gone = draft.steps.find(({ id }) => id === stepId);
  const result = gone?.type === 'read' ? slotFor(gone.name, 'result') : undefined;
  const needs = (step: RoutineStep): boolean =>
    (isReading(step) && step.of === stepId) || (!!result && textsOf(step).join().includes(result));
  const user = draft.steps.findIndex((step) => step !== gone && needs(step));
  if (user >= 0)
    throw new Failure(`Step ${user + 1} uses what this step gives.`, 'Change or remove that one first.');
  const outputs = draft.outputs?.filter(({ text }) => !result || !text.includes(result));
  return tidyDraft({ ...draft, outputs, steps: draft.steps.filter((step) => step !== gone) });
}

function changeStep(
  draft: RoutineDraft,
  id: string,
  change: (step: RoutineStep) => RoutineStep,
): RoutineDraft {
  return tidyDraft({ ...draft, steps: draft.steps.map((step) => (step.id === id ? change(step) : step)) });
}

/** `texts` are by field, as `fieldsOf` counts. An empty `optional` makes the step required. */
export function editStep(
  draft: RoutineDraft,
  id: string,
  { texts, optional }: { texts: Map<number, string>; optional: string },
): RoutineDraft {
  const earlier = draft.steps.slice(0, draft.steps.findIndex((step) => step.id === id) + 1);
  for (const text of texts.values()) {
    const unknown =
      slotNamesIn(text, 'value').find((name) => !draft.values.some((value) => value.name === name)) ??
      slotNamesIn(text, 'result').find(
        (name) => !earlier.some((step) => step.type === 'read' && step.name === name),
      );
    if (unknown) throw new Failure(`No value or earlier result is named “${unknown}”.`, 'Correct the name.');
  }
  return changeStep(draft, id, (step) => ({
    ...[...texts].reduce((next, [field, text]) => withText(next, field, () => text), step),
    optional: optional.trim() || undefined,
  }));
}

/** Puts a step that takes a result, or checks, after another and after those like it that follow that. */
export function addReading(draft: RoutineDraft, afterId: string, reading: Reading): RoutineDraft {
  if (reading.type === 'read') {
    parseOrFail(ValueName, reading.name, 'The result’s name');
    if (draft.steps.some((step) => step.type === 'read' && step.name === reading.name))
      throw new Failure(`There is a result named “${reading.name}” already.`, 'Choose another name.');
  }
  const after = draft.steps.findIndex(({ id }) => id === afterId);
  const next = draft.steps.findIndex((step, index) => index > after && !isReading(step));
  const at = next < 0 ? draft.steps.length : next;
  const { optional } = draft.steps[at - 1] ?? {};
  // It must not cut a group of optional steps in two.
  const inGroup = optional && draft.steps[at]?.optional === optional ? { optional } : {};
  const ids = draft.steps.map(({ id: name }) => ({ name }));
  const step = { ...reading, ...inGroup, id: freeName({ values: ids }, reading.id) };
  return { ...draft, steps: draft.steps.toSpliced(at, 0, step) };
}

/** With no text, it removes the output. */
export function setOutput(draft: RoutineDraft, name: string, text?: string): RoutineDraft {
  const others = draft.outputs?.filter((output) => output.name !== name) ?? [];
  return tidyDraft({ ...draft, outputs: text === undefined ? others : [...others, { name, text }] });
}

/** The typed text, command, path or address of a step, or what it picks. Any part of one can become a value. */
export function nameableTexts(step: RoutineStep): string[] {
  if (step.type === 'ask' || isReading(step)) return [];
  return step.type === 'command' ? [step.command] : textsOf(step, 'input', 'choice').filter(Boolean);
}

export interface Naming {
  text: string;
  name: string;
  /** Unless it is required, the text is its default. */
  required?: boolean;
  /** From `placesOf`. All of them by default, unless the text could mean something else in some. */
  places?: Place[];
}

export function nameValue(
  draft: RoutineDraft,
  { text, name, required = false, places }: Naming,
): RoutineDraft {
  const all = placesOf(draft.steps, text);
  if (all.length === 0)
    throw new Failure(
      `No step uses “${text}”.`,
      'Pick whole words of a typed text, path, address or choice.',
    );
  if (places ? places.length === 0 : isAmbiguous(draft.steps, text, all)) {
    throw new Failure(
      `“${text}” stands in ${all.length} places, and may not mean the same in each.`,
      'Choose the places where it is this value.',
    );
  }
  const value = required ? { name, example: plain(text) } : { name, default: plain(text) };
  return withValue(draft, text, value, places ?? all);
}

/** Changes all that is known of a value but its name. */
export function changeValue(draft: RoutineDraft, value: RoutineValue): RoutineDraft {
  return { ...draft, values: draft.values.map((each) => (each.name === value.name ? value : each)) };
}

/** Puts a value's recorded text back: in one place, or everywhere. */
export function removeValue(draft: RoutineDraft, name: string, place?: Place): RoutineDraft {
  const value = draft.values.find((each) => each.name === name);
  const [slot, recorded] = [slotFor(name), value?.default ?? value?.example];
  if (recorded === undefined)
    throw new Failure(`“${name}” has no text to put in its place.`, 'Edit the steps that use it.');
  const text = literal(recorded);
  if (place) return tidyDraft({ ...draft, steps: replaceIn(draft.steps, [place], slot.length, text) });
  const back = (within: string): string => within.replaceAll(slot, () => text);
  return tidyDraft({
    ...draft,
    goal: back(draft.goal),
    values: draft.values.filter((each) => each !== value),
    steps: draft.steps.map((step) => mapTexts(step, back)),
    outputs: draft.outputs?.map((output) => ({ ...output, text: back(output.text) })),
  });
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
  if (!flag.resolutions.includes(as))
    throw new Failure('No one text here could be given as a value.', 'Have the step ask Claude.');
  const rest = { ...draft, flags: draft.flags.filter((other) => other !== flag) };
  const holds = ({ id }: RoutineStep): boolean => flag.steps.includes(id);
  if (as === 'keep') return rest;
  const first = draft.steps.findIndex(holds);
  if (as === 'value') {
    const value = { name: name ?? freeName(draft, flag.suggestedName), example: plain(flag.text) };
    // What was typed or chosen may be picked from a list later.
    const places = placesOf(draft.steps.slice(first), flag.text).filter(
      ({ step, use }) => flag.steps.includes(step) || (use === 'choice' && isTelling(flag.text)),
    );
    return withValue(rest, flag.text, value, places);
  }
  const steps = draft.steps.map((step, index) => {
    if (holds(step)) return asking(step, doubtWords(flag));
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
  return step.type !== 'ask' && textsOf(step, use).some((each) => findWords(each, text).length > 0);
}

/** Puts a slot in the places, and where the text comes back in later titles, addresses and dialogs. */
export function withSlot(steps: RoutineStep[], text: string, slot: string, places: Place[]): RoutineStep[] {
  const picks = new Set(places.flatMap(({ step, use }) => (use === 'choice' ? step : [])));
  const first = steps.findIndex(({ id }) => places.some(({ step }) => step === id));
  return replaceIn(steps, places, text.length, slot).map((step, index) =>
    mapTexts(step, (within, use) => {
      const echoes = first >= 0 && index > first && isTelling(text) && use === 'context';
      if (use === 'input' || !(echoes || (picks.has(step.id) && (use !== 'context' || isTelling(text)))))
        return within;
      // A selector's own words are not the page's.
      const starts = findWords(within, text).filter(
        (at) => use !== 'selector' || /["'=/]/.test(within[at - 1] ?? ''),
      );
      return replaceAt(within, starts, text.length, slot);
    }),
  );
}

/** In the goal, where a short text can only be meant if it stands there once. */
export function inGoal(goal: string, text: string, slot: string): string {
  return isTelling(text) || findWords(goal, text).length === 1 ? replaceWords(goal, text, slot) : goal;
}

export function withValue(
  draft: RoutineDraft,
  text: string,
  value: RoutineValue,
  places: Place[],
): RoutineDraft {
  parseOrFail(ValueName, value.name, 'The value’s name');
  if (draft.values.some(({ name }) => name === value.name)) {
    throw new Failure(`There is a value named “${value.name}” already.`, 'Choose another name.');
  }
  if (secretNamesIn(text).length > 0 || /\{\{(value|result|folder):/.test(text)) {
    throw new Failure(
      'A value cannot hold a secret, a folder’s slot or another value.',
      'Pick less of the text.',
    );
  }
  const slot = slotFor(value.name);
  const kind = places.every(({ use }) => use === 'choice') ? ({ kind: 'choice' } as const) : {};
  return tidyDraft({
    ...draft,
    goal: inGoal(draft.goal, text, slot),
    values: [...draft.values, { ...kind, ...value }],
    steps: withSlot(draft.steps, text, slot, places),
  });
}

function doubtWords({ kind, text }: Flag): string {
  if (kind === 'choice')
    return 'That choice was right for that day only. Choose again, as the task requires now.';
  const what = text && text.length < 200 ? `“${text}”` : 'What it holds';
  return `${what} was right for that day only. Find out what is right now, and do the step with that.`;
}

/** The step as one that Claude does. */
export function asking(step: RoutineStep, advice: string): RoutineStep {
  if (step.type === 'ask') return step;
  const { title, detail } = stepWords(step);
  const instruction = [
    `When this was recorded, the step was: ${title}.`,
    detail && !title.includes(detail) && `In full: ${detail}`,
    advice,
  ];
  // Claude is to be told this run's values, not their names.
  const slots = textsOf(step).flatMap((text) => text.match(/\{\{(value|result):[^}]+\}\}/g) ?? []);
  const filled = slots.reduce(
    (text, slot) => text.replaceAll(`‹${slot.slice(slot.indexOf(':') + 1, -2)}›`, slot),
    instruction.filter(Boolean).join('\n'),
  );
  return { type: 'ask', id: step.id, instruction: filled, ...(step.optional && { optional: step.optional }) };
}

/** Drops the flags and values that no step has a use for any more. */
export function tidyDraft(draft: RoutineDraft): RoutineDraft {
  const flags = draft.flags.flatMap((flag) => {
    const use = flag.kind === 'value' ? 'input' : 'choice';
    const doubted = flag.words ?? (flag.text ? [flag.text] : undefined);
    const applies = (step: RoutineStep): boolean =>
      doubted ? doubted.some((word) => uses(step, word, use)) : step.type !== 'ask';
    const steps = draft.steps.filter((step) => flag.steps.includes(step.id) && applies(step));
    return steps.length > 0 ? [{ ...flag, steps: steps.map(({ id }) => id) }] : [];
  });
  const texts = [
    ...draft.steps.flatMap((step) => textsOf(step)),
    ...(draft.outputs ?? []).map(({ text }) => text),
  ];
  const used = new Set(texts.flatMap((text) => slotNamesIn(text, 'value')));
  const asks = draft.steps.some(({ type }) => type === 'ask');
  let { goal } = draft;
  const values = draft.values.filter((value) => {
    const { name, example, default: usual } = value;
    if (used.has(name) || takesFiles(value) || (asks && goal.includes(slotFor(name)))) return true;
    goal = goal.replaceAll(slotFor(name), () => usual ?? example ?? name);
    return false;
  });
  return { ...draft, goal, flags, values };
}
