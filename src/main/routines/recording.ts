import type { Mark } from '../../shared/actions/actions.ts';
import type { Rect } from '../../shared/geometry.ts';
import { Failure } from '../../shared/problem.ts';
import { freeName, tidyDraft } from '../../shared/routines/edits.ts';
import { type Flag, isReading, type RoutineDraft, type RoutineStep } from '../../shared/routines/routines.ts';
import { findWords, mapTexts, replaceWords, slotNamesIn, textsOf } from '../../shared/routines/texts.ts';
import { secretNamesIn } from '../../shared/secrets.ts';
import type { EventOf, ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';
import type { DesktopSpec } from '../../shared/tasks/desktops.ts';
import { counted, shorten } from '../../shared/text.ts';
import { STATUS_LABELS } from '../../shared/wording/labels.ts';
import { resultText } from '../../shared/wording/steps.ts';
import type { Store } from '../store/store.ts';
import { intersection } from '../util/rects.ts';
import type { AnchorParts, View } from './anchors.ts';
import { Appearances } from './appearances.ts';
import { withAttachedFiles, withDownloads, withoutPasswords } from './certainties.ts';
import { nameInFolder } from './file-values.ts';
import { searchable, suspectsIn } from './flags.ts';
import { generaliser, isDistinct, repliesOfPerson, wordsOfPerson } from './generaliser.ts';
import { around } from './matching.ts';
import { withoutRefs } from './patterns.ts';
import { progressOf } from './progress.ts';
import { sightingsIn, stepId } from './sightings.ts';
import { transcribe } from './transcribe.ts';

export interface Pictures {
  /** Gets every picture of the draft that the session itself does not hold. */
  drafted: Map<string, Uint8Array>;
  pictures(routine: string): Promise<Map<string, Uint8Array>>;
}

function areaOf(mark: Mark | undefined, { picture }: View): Rect | undefined {
  if (!mark) return undefined;
  const near = (at: { x: number; y: number }): Rect => around(at, { width: 48, height: 32 });
  const area =
    mark.type === 'area'
      ? mark.area
      : mark.type === 'drag'
        ? near(mark.from)
        : (mark.outline ?? near(mark.at));
  return intersection(area, { x: 0, y: 0, width: picture.width, height: picture.height });
}

/** Adds the steps that Claude took after event `from`, with their flags. */
async function addSteps(
  parts: AnchorParts,
  draft: RoutineDraft,
  { summary, events, from }: { summary: SessionSummary; events: ShownEvent[]; from: number },
): Promise<void> {
  const [words, replies] = [wordsOfPerson(events), repliesOfPerson(events)];
  const generalise = generaliser(summary, `${words}\n${replies}`);
  // A replay's values were about that run too. Those that could be anything else are not made slots unasked.
  const unsure = Object.values(summary.options.routine?.values ?? {}).filter((value) => !isDistinct(value));
  const replayed = events.find((event) => event.type === 'routine_started')?.routine.steps ?? [];
  const sources = {
    said: searchable(unsure.reduce((rest, value) => replaceWords(rest, value, ' '), words)),
    replied: searchable([replies, ...unsure].join(' ')),
    read: '',
    written: searchable(replayed.flatMap((step) => textsOf(step, 'input')).join(' ')),
    // A task's own private desktop starts empty.
    sawScreen: summary.options.desktop.type === 'display' || Boolean(summary.options.desktop.name),
  };
  const undone = new Set(events.flatMap((event) => (event.type === 'edit_undone' ? event.step : [])));
  let proposed: EventOf<'step_proposed'> | undefined;
  let area: Rect | undefined;
  let view: View | undefined;
  let leftOut = 0;
  let secretShown = false;
  for (const event of events) {
    if (event.type === 'session_resumed') area = undefined;
    if (event.type === 'screen_measured') area = event.area;
    if (event.type === 'step_proposed') proposed = event;
    const takeover =
      event.type === 'paused'
        ? event.reason === 'takeover'
        : event.type === 'question_asked' && event.takeover;
    if (takeover && event.seq > from)
      draft.notes.push('What you did yourself while you had taken over is not in the routine.');
    if (event.type === 'step_finished' && proposed?.step === event.step) {
      const done = { proposed, finished: event, view, previous: draft.steps.at(-1) };
      const wanted = event.seq > from && event.outcome === 'done' && !undone.has(event.step);
      const { effect, text = '', title, once } = proposed.description;
      const taken =
        wanted && !once ? await transcribe(parts, done, stepId(summary.id, event.step)) : undefined;
      if (taken) {
        const screen =
          view && !secretShown
            ? { picture: view.picture, area: areaOf(proposed.description.mark, view) }
            : undefined;
        const step = { ...mapTexts(taken, generalise), screen };
        const suspects = suspectsIn(step, sources);
        addFlags(draft, step, suspects);
        draft.steps.push(step);
        if (step.type === 'ask')
          draft.notes.push(`A replay could not check this step, so it asks Claude: ${title}.`);
        // What is in doubt in this step stays so in the next.
        const own = suspects
          .flatMap(({ text, words = [text] }) => words)
          .reduce((rest, word) => replaceWords(rest, word, ' '), textsOf(step, 'input').join(' '));
        sources.written += searchable(` ${own}`);
      } else if (wanted && once) draft.notes.push(`Left out, since a routine cannot repeat it: ${title}.`);
      else if (event.seq > from) leftOut++;
      const hidden = 'target' in effect && effect.target.role === 'password text';
      secretShown ||= !hidden && secretNamesIn(text).length > 0;
      const read =
        event.view?.type === 'terminal'
          ? event.view.output
          : event.view?.type === 'page'
            ? `${event.view.text ?? ''} ${URL.parse(event.view.url)?.pathname ?? ''} ${event.view.url.split('?')[1] ?? ''}`
            : taken && taken.type !== 'call'
              ? ''
              : resultText({ finished: event });
      sources.read += searchable(` ${withoutRefs(read)}`);
      sources.sawScreen ||= event.result.some(({ type }) => type === 'picture');
    }
    if ('picture' in event && event.picture) view = { picture: event.picture, area };
  }
  if (leftOut > 0)
    draft.notes.push(
      `Left out: ${counted(leftOut, 'step')} that only looked, failed, did not run or ${leftOut > 1 ? 'were' : 'was'} undone.`,
    );
}

function addFlags(draft: RoutineDraft, step: RoutineStep, suspects: Omit<Flag, 'id' | 'steps'>[]): void {
  // Whatever was suspect once is the same value when Claude uses it again.
  for (const flag of draft.flags) {
    const again =
      flag.kind === 'value' &&
      isDistinct(flag.text) &&
      textsOf(step, 'input').some((text) => findWords(text, flag.text).length > 0);
    if (again) flag.steps.push(step.id);
  }
  for (const suspect of suspects) {
    const known = draft.flags.find(
      ({ kind, text }) => isDistinct(text) && kind === suspect.kind && text === suspect.text,
    );
    if (known && !known.steps.includes(step.id)) known.steps.push(step.id);
    if (known) continue;
    const values = [...draft.values, ...draft.flags.map(({ suggestedName: name }) => ({ name }))];
    const wanted = suspect.words ? `step-${draft.steps.length + 1}` : suspect.suggestedName;
    const suggestedName = freeName({ values }, wanted);
    draft.flags.push({ ...suspect, suggestedName, id: `flag-${draft.flags.length + 1}`, steps: [step.id] });
  }
}

/** A replay waits for each target anyway. A wait matters only before a step that has none. */
function withoutIdleWaits(steps: RoutineStep[]): RoutineStep[] {
  return steps.filter((step, index) => {
    const next = steps.slice(index).find(({ type }) => type !== 'wait');
    return (
      step.type !== 'wait' ||
      (next !== undefined && (!('target' in next) || next.target.place === 'terminal'))
    );
  });
}

function recordedWith(desktop: DesktopSpec): RoutineDraft['recordedWith'] {
  if (desktop.type === 'display') return { display: desktop.display };
  const { network } = desktop;
  const parts =
    network.mode === 'domains'
      ? network.domains
      : [network.mode, ...((network.mode === 'on' && network.local) || [])];
  return { display: desktop.name ?? 'private', network: parts.join(',') };
}

export async function draftFrom(
  store: Store,
  session: string,
  { drafted, pictures }: Pictures,
): Promise<RoutineDraft> {
  const [summary, events] = await Promise.all([store.summary(session), store.shownEvents(session)]);
  if (summary.status !== 'done') {
    throw new Failure(
      `Only a finished session can become a routine, and this one’s status is “${STATUS_LABELS[summary.status]}”.`,
      'Let it finish first.',
    );
  }
  const later = events.flatMap((event) => (event.type === 'person_said' ? `Then: ${event.text}` : []));
  const goal = generaliser(summary, summary.task)(
    [summary.task, ...later].join('\n').slice(0, 80_000),
    'input',
  );
  const draft: RoutineDraft = {
    name: shorten(summary.title, 60),
    goal,
    values: [],
    steps: [],
    flags: [],
    notes: [],
    origin: 'session',
    recordedWith: recordedWith(summary.options.desktop),
  };
  let from = 0;
  const replayed = events.find((event) => event.type === 'routine_started')?.routine;
  if (replayed) {
    const { next } = progressOf(replayed.steps, events);
    const steps = replayed.steps.slice(0, next);
    const isTaken = (name: string) => steps.some((step) => step.type === 'read' && step.name === name);
    const outputs = replayed.outputs?.filter(({ text }) => slotNamesIn(text, 'result').every(isTaken));
    Object.assign(draft, replayed, { steps, outputs });
    if (outputs?.length !== replayed.outputs?.length || replayed.steps.slice(next).some(isReading))
      draft.notes.push('The results, outputs and checks of the steps that Claude replaced are gone.');
    from =
      events.find((event) => event.type === 'routine_handover' && event.scope === 'rest')?.seq ??
      Number.POSITIVE_INFINITY;
    for (const [hash, bytes] of await pictures(summary.options.routine?.id ?? '')) drafted.set(hash, bytes);
    if (next < replayed.steps.length)
      draft.notes.push(`From step ${next + 1} on, the steps are those that Claude took.`);
  }
  const appearances = new Appearances();
  await addSteps({ store, appearances, drafted }, draft, { summary, events, from }).finally(() =>
    appearances.close(),
  );
  const steps = withoutIdleWaits(draft.steps);
  if (steps.length === 0) {
    throw new Failure(
      'That session did nothing that could be replayed.',
      'Choose one in which Claude acted.',
    );
  }
  if (steps.some((step) => step.type === 'command' && step.exitCode !== 0)) {
    draft.notes.push(
      'A command that did not end with exit status 0 may still have done something, so it is kept. Remove any that was a mistake.',
    );
  }
  // A replay's own files are values already.
  const attached = replayed
    ? []
    : (summary.options.files ?? []).map((path) => nameInFolder(store.folder, session, path));
  const recorded = withAttachedFiles(
    withoutPasswords({ ...draft, steps, notes: [...new Set(draft.notes)] }),
    attached,
  );
  const sightings = sightingsIn(
    summary,
    events.filter(({ seq }) => seq > from),
    steps,
  );
  return tidyDraft(withDownloads(recorded, sightings));
}
