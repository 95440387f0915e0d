import { Failure } from '../../../shared/problem.ts';
import { checkRoutine } from '../../../shared/routines/checking.ts';
import { addReading, asking, inGoal, tidyDraft } from '../../../shared/routines/edits.ts';
import { placesOf } from '../../../shared/routines/places.ts';
import {
  ANY_TEXT,
  type Flag,
  type Reading,
  type RoutineDraft,
  type RoutineValue,
  slotFor,
} from '../../../shared/routines/routines.ts';
import {
  fillSlots,
  isTelling,
  literal,
  mapTexts,
  replaceWords,
  textsOf,
} from '../../../shared/routines/texts.ts';
import { shorten } from '../../../shared/text.ts';
import { isDistinct } from '../generaliser.ts';
import { matchesOf, settle } from '../patterns.ts';
import type { Sighting } from '../sightings.ts';
import type { Answer } from './answer.ts';
import { withoutNeedless } from './needless.ts';
import { keyOf, type Question } from './question.ts';

type LookUp = (kind: string, name: string) => string | undefined;

const quote = (text: string): string => `“${shorten(text, 60)}”`;

function unfit(why: string): never {
  throw new Failure(why);
}

/** Whether a text with slots stands for the recorded one. */
function reproduces(template: string, recorded: string, lookUp: LookUp, loosely: boolean): boolean {
  const [filled = '', then = ''] = [template, recorded].map((text) => fillSlots(text, lookUp));
  if (filled === then || !loosely) return filled === then;
  const [first = '', ...rest] = filled.split(ANY_TEXT);
  const last = rest.pop();
  let at = first.length;
  for (const part of rest)
    at = at < 0 || !then.includes(part, at) ? -1 : then.indexOf(part, at) + part.length;
  return last !== undefined && at >= 0 && then.startsWith(first) && then.slice(at).endsWith(last);
}

function withEdits(
  draft: RoutineDraft,
  { edits }: Answer,
  { texts }: Question,
  lookUp: LookUp,
): RoutineDraft {
  const edited = new Map<string, string>();
  for (const { text: number, old, new: next } of edits) {
    const { key, text, use } = texts[number - 1] ?? unfit('it edits a text that is not there');
    const now = edited.get(key) ?? text;
    const at = now.indexOf(old);
    if (!old || at < 0 || now.includes(old, at + 1))
      unfit(`${quote(old)} does not stand once in ${quote(text)}`);
    const changed = now.slice(0, at) + next + now.slice(at + old.length);
    if (!reproduces(changed, text, lookUp, use === 'context' || use === 'choice'))
      unfit(`${quote(changed)} does not give ${quote(text)}`);
    edited.set(key, changed);
  }
  const steps = draft.steps.map((step) =>
    mapTexts(step, (text, use) => edited.get(keyOf(step, text, use)) ?? text),
  );
  return { ...draft, steps };
}

/** The model may give a better name to a value that the recording made, but not to one that the person did. */
function withValues(draft: RoutineDraft, { values }: Answer, sightings: Sighting[]) {
  const names = new Map<string, string>();
  let { goal, values: all } = draft;
  for (const { name, kind, example, about, choices, required } of values) {
    const known = draft.values.find(
      (value) => value.name === name || (value.kind === 'file' && value.example === example),
    );
    if (known && known.name !== name) names.set(known.name, name);
    if (known)
      all = all.map((value) => (value === known ? { about: shorten(about, 300), ...value, name } : value));
    if (known) continue;
    if (!example || example.includes('{{secret:')) unfit(`the value “${name}” has no recorded text`);
    const listed = kind === 'choice' && choices.includes(example);
    const seen = listed && choices.every((choice) => sightings.some(({ text }) => text.includes(choice)));
    const value: RoutineValue = { name, about: shorten(about, 300) || undefined, example };
    // Only an attached file is one that a run can be given.
    if (kind === 'choice') Object.assign(value, { kind, choices: seen ? choices : undefined });
    all = [...all, required ? value : { ...value, default: example }];
  }
  for (const { name, example = '' } of all.toSorted(
    (a, b) => (b.example?.length ?? 0) - (a.example?.length ?? 0),
  ))
    if (!draft.values.some((value) => value.name === name))
      goal = inGoal(goal, literal(example), slotFor(name));
  const renamed = (text: string): string =>
    [...names].reduce((rest, [old, name]) => rest.replaceAll(slotFor(old), slotFor(name)), text);
  return { values: all, goal: renamed(goal), renamed };
}

/** A step that finds a pattern where the recording saw it, if it does find the recorded text there. */
function readingAt(sighting: Sighting | undefined, step: Reading, lookUp: LookUp): Reading | undefined {
  if (!sighting || sighting.source.from === 'download') return undefined;
  const reading = { ...step, ...sighting.source };
  const settled = settle(reading, matchesOf(reading, sighting.text, lookUp));
  return 'text' in settled && (step.type === 'check' || settled.text === step.example) ? reading : undefined;
}

/** What was put in or taken comes back in later titles, addresses and dialogs. */
function withEchoes(draft: RoutineDraft, examples: [slot: string, text: string][]): RoutineDraft {
  let { steps } = draft;
  for (const [slot, text] of examples) {
    const first = steps.findIndex((step) => textsOf(step).some((each) => each.includes(slot)));
    steps = steps.map((step, index) =>
      first >= 0 && index > first && isTelling(text) && 'target' in step
        ? mapTexts(step, (each, use) => (use === 'context' ? replaceWords(each, literal(text), slot) : each))
        : step,
    );
  }
  return { ...draft, steps };
}

/** A text that varies, and is still spelt out somewhere, would be stale there. */
function leftovers({ steps }: RoutineDraft, examples: [slot: string, text: string][]): Flag[] {
  return examples.flatMap(([slot, text], index) => {
    const ids = isDistinct(text) ? placesOf(steps, literal(text)).filter(({ use }) => use === 'input') : [];
    if (ids.length === 0) return [];
    const reason = `${quote(text)} is ${slot} in other places, but is spelt out here.`;
    const flag = {
      id: `leftover-${index}`,
      text: literal(text),
      reason,
      suggestedName: `leftover-${index + 1}`,
    };
    return {
      ...flag,
      kind: 'value',
      steps: [...new Set(ids.map(({ step }) => step))],
      resolutions: ['ask', 'keep'],
    };
  });
}

/**
 * The draft as the model would have it. It throws a Failure unless, with the recorded values, that does just what
 * the recording did and finds what the recording saw.
 */
export function applyAnswer(
  draft: RoutineDraft,
  answer: Answer,
  question: Question,
  sightings: Sighting[],
): RoutineDraft {
  const { values, goal, renamed } = withValues(draft, answer, sightings);
  const examples = new Map<string, string>();
  for (const { name, example, default: usual } of [...draft.values, ...values])
    examples.set(slotFor(name), example ?? usual ?? slotFor(name));
  for (const { name, example = '' } of [
    ...draft.steps.filter((step) => step.type === 'read'),
    ...answer.results,
  ])
    examples.set(slotFor(name, 'result'), example);
  const lookUp: LookUp = (kind, name) => examples.get(`{{${kind}:${name}}}`);
  const idOf = (number: number): string => draft.steps[number - 1]?.id ?? unfit(`there is no step ${number}`);
  const notes: string[] = [];

  let next = withEdits({ ...draft, values, goal }, answer, question, lookUp);
  next.steps = next.steps.map((step, index) => {
    const group = answer.optional.find(({ first, last }) => first <= index + 1 && index + 1 <= last);
    const advice = answer.ask.find(({ step: number }) => idOf(number) === step.id)?.instruction;
    const marked = group ? { ...step, optional: shorten(group.label, 200) || 'optional' } : step;
    return advice ? asking(marked, advice) : marked;
  });
  const place = (reading: Reading, seen: number): void => {
    next = addReading(next, sightings[seen - 1]?.after ?? '', reading);
  };
  for (const { name, example, seen, pattern, pick } of answer.results.toSorted((a, b) => a.seen - b.seen)) {
    const which = pick === 'only' ? {} : { pick };
    const step = { type: 'read', id: 'read', from: 'page', name, example, pattern, ...which } as const;
    place(
      readingAt(sightings[seen - 1], step, lookUp) ??
        unfit(`${quote(pattern)} does not find ${quote(example)}`),
      seen,
    );
  }
  for (const { seen, pattern } of answer.checks) {
    const check = readingAt(
      sightings[seen - 1],
      { type: 'check', id: 'check', from: 'page', pattern },
      lookUp,
    );
    if (check) place(check, seen);
    else
      notes.push(`Claude’s check for ${quote(pattern)} is left out, since the recording does not show that.`);
  }

  const kept = (draft.outputs ?? []).filter(
    ({ name }) => !answer.outputs.some((output) => output.name === name),
  );
  next.outputs = [...kept, ...answer.outputs].map(({ name, text }) => ({ name, text: renamed(text) }));
  next.steps = next.steps.map((step) => mapTexts(step, renamed));
  const fresh = [...answer.values.filter(({ name }) => !draft.values.some((value) => value.name === name))]
    .map(({ name, example }): [string, string] => [slotFor(name), example])
    .concat(answer.results.map(({ name, example }) => [slotFor(name, 'result'), example]))
    .sort(([, a], [, b]) => b.length - a.length);
  const needless = new Map(answer.needless.map(({ step, why }) => [idOf(step), why]));
  next = withoutNeedless(tidyDraft(withEchoes(next, fresh)), needless);

  const fixed = new Set(answer.fixed.map(idOf));
  const trusted = next.steps.flatMap(({ id }, index) =>
    fixed.has(id) && next.flags.some(({ steps }) => steps.includes(id)) ? index + 1 : [],
  );
  if (trusted.length > 0)
    notes.push(
      `Claude takes what it put in or chose to be the same in every run at step ${trusted.join(', ')}.`,
    );
  const doubts = next.flags.map((flag) => ({ ...flag, steps: flag.steps.filter((id) => !fixed.has(id)) }));
  const flags = [
    ...doubts,
    ...leftovers(next, fresh).filter(
      ({ text }) => !doubts.some((flag) => flag.text === text && flag.steps.length > 0),
    ),
  ];
  const name = shorten(answer.name.replace(/\s+/g, ' ').trim(), 60) || draft.name;
  checkRoutine({ ...next, name });
  return tidyDraft({ ...next, name, flags, notes: [...next.notes, ...notes], byModel: true });
}
