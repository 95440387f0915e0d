import { isatty } from 'node:tty';
import { Failure } from '../../shared/problem.ts';
import { nameValue, removeStep, rename, resolveFlag } from '../../shared/routines/edits.ts';
import { isAmbiguous, placesOf } from '../../shared/routines/places.ts';
import type { RoutineDraft } from '../../shared/routines/routines.ts';
import { readable, stepWords } from '../../shared/routines/step-words.ts';
import { findSession, type JsonFlag, UsageError } from './command.ts';
import { print, printJson, warn } from './output.ts';
import { confirmed, outline, pairs } from './routine-review.ts';
import { withCore } from './run.ts';

type SaveFlags = JsonFlag & { replace?: boolean; model?: boolean } & Partial<
    Record<'value' | 'at' | 'keep' | 'askClaude' | 'drop', string[]>
  >;

function withoutDropped(draft: RoutineDraft, numbers: string[] = []): RoutineDraft {
  const { steps } = draft;
  const dropped = numbers
    .flatMap((each) => each.split(','))
    .map((number) => {
      const step = steps[Number(number) - 1];
      if (step) return step;
      throw new UsageError(`--drop must be a step’s number from 1 to ${steps.length}, not “${number}”.`);
    });
  const notes = dropped.map((step) => `Dropped: ${stepWords(step).title}.`);
  return steps
    .filter((step) => dropped.includes(step))
    .reduceRight((rest, { id }) => removeStep(rest, id), { ...draft, notes: [...draft.notes, ...notes] });
}

function withNamed(draft: RoutineDraft, name: string, text: string, at: string | undefined): RoutineDraft {
  const flagged = draft.flags.find((each) => each.text === text && each.resolutions.includes('value'));
  const all = placesOf(draft.steps, text);
  const unsure = isAmbiguous(draft.steps, text, all);
  if (flagged && !at && !unsure) return resolveFlag(draft, flagged.id, 'value', name);
  const places = at?.split(',').map((number) => all[Number(number) - 1]);
  if (places ? places.includes(undefined) : unsure) {
    const listed = all.map(({ step, before, after }, index) => {
      const number = draft.steps.findIndex(({ id }) => id === step) + 1;
      return `  ${index + 1}. step ${number}: ${readable(`${before}«${text}»${after}`)}`;
    });
    throw new UsageError(
      `“${text}” stands in these places, and may not mean the same in each:\n${listed.join('\n')}\n`,
      `Say which are the value, as in --at ${name}=1,2.`,
    );
  }
  return nameValue(draft, { text, name, places: places && all.filter((place) => places.includes(place)) });
}

/** Settles the flags that `--keep` and `--ask-claude` name. */
function withChosen(draft: RoutineDraft, { keep = [], askClaude = [] }: SaveFlags): RoutineDraft {
  return draft.flags.reduce((rest, { id, suggestedName: key }) => {
    if (keep.includes(key)) return resolveFlag(rest, id, 'keep');
    return askClaude.includes(key) ? resolveFlag(rest, id, 'ask') : rest;
  }, draft);
}

/** Nobody is asked here, so each flag that is left gets its safest answer. */
function withRestSettled(draft: RoutineDraft): RoutineDraft {
  let rest = draft;
  for (let [next] = rest.flags; next; [next] = rest.flags) {
    const [key, [as = 'ask']] = [next.suggestedName, next.resolutions];
    const now = as === 'value' ? `It is now the required value “${key}”` : 'That step now asks Claude';
    const told = `${next.reason} ${now}; to keep it as it was, save with --replace --keep ${key}.`;
    rest = resolveFlag({ ...rest, notes: [...rest.notes, told] }, next.id, as);
  }
  return rest;
}

export function save(session: string, name: string, flags: SaveFlags): Promise<void> {
  return withCore(async ({ routines, store }) => {
    const recorded = await routines.draftFrom(await findSession(store, session));
    const old = await routines.get(name).catch(() => undefined);
    // This is found out before a request is paid for.
    if (old && !flags.replace)
      throw new Failure(
        `There is a routine named “${old.name}” already.`,
        'Choose another name, or add --replace.',
      );
    const unknown = [...(flags.keep ?? []), ...(flags.askClaude ?? [])].find(
      (key) =>
        !key.startsWith('leftover-') && !recorded.flags.some(({ suggestedName }) => suggestedName === key),
    );
    if (unknown)
      throw new UsageError(`Nothing is flagged as “${unknown}”.`, 'Save it without that to see what is.');
    const [named, at] = [pairs('value', flags.value), new Map(pairs('at', flags.at))];
    const stray = [...at.keys()].find((key) => !named.some(([other]) => other === key));
    if (stray) throw new UsageError(`--at names “${stray}”, but no --value does.`);

    let draft = withoutDropped(recorded, flags.drop);
    for (const [key, text] of named) draft = withNamed(draft, key, text, at.get(key));
    draft = withChosen(draft, flags);
    // Whoever names values, or counts steps, gets just the routine that they have described.
    const byHand = flags.model === false || named.length > 0 || flags.drop;
    const attended = isatty(0) && !flags.json;
    if (!byHand && attended) warn('Drafting the routine…');
    if (!byHand) draft = withChosen(await routines.refine(draft), flags);
    draft = rename(withRestSettled(draft), name);
    if (draft.steps.length > recorded.steps.length)
      draft.notes.push('--drop saves without Claude’s draft, and counts the steps as --no-model lists them.');

    const reviewed = attended && draft.byModel;
    if (reviewed) print([`Claude’s draft: ${outline(draft)}`, ...draft.notes].join('\n'));
    if (reviewed && !(await confirmed()))
      throw new Failure(
        'The routine was not saved.',
        'Change the draft in the panel, or save it with --no-model.',
      );
    const saved = await routines.save({ ...draft, replaces: old?.id });
    if (flags.json) for (const note of draft.notes) warn(note);
    if (flags.json) printJson(saved);
    else print(reviewed ? 'Saved.' : [`Saved: ${outline(saved)}`, ...draft.notes].join('\n'));
  });
}
