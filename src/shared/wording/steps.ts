import type { Risk } from '../actions/verdicts.ts';
import type { PictureRef } from '../pictures.ts';
import type { BodyOf } from '../sessions/events.ts';
import type { Step, TimelineEntry } from '../sessions/timeline.ts';
import { shorten } from '../text.ts';
import { OUTCOME_LABELS, RISK_LABELS } from './labels.ts';

/* What the window and an exported report both say about steps. */

/** Time into the session, as `1:05` or `1:02:05`. */
export function clock(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (part: number) => `${Math.floor(part) % 60}`.padStart(2, '0');
  const minutes =
    seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${two(seconds / 60)}`;
  return `${minutes}:${two(seconds)}`;
}

export function resultText({ finished }: { finished?: Pick<BodyOf<'step_finished'>, 'result'> }): string {
  return (finished?.result ?? []).flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n');
}

/** What the step left on the screen; for a zoom, the close-up that Claude got. */
export function pictureAfter({ finished, description }: Step): PictureRef | undefined {
  const sent = finished?.result.find((part) => part.type === 'picture')?.picture;
  return description.kind === 'look' ? (sent ?? finished?.picture) : (finished?.picture ?? sent);
}

const REASON_LENGTH = 80;

export type StepTone = 'plain' | 'active' | 'attention' | 'good' | 'bad';
export type Progress = 'waiting' | 'open' | 'over';

/** A step may begin unasked, and then wait for the person's word on what it sends. */
function laterAnswer({ allowed, answer }: Step): string | undefined {
  if (!allowed || !answer) return undefined;
  if (answer.decision === 'deny') return 'You denied what it would send';
  return allowed.by === 'person' ? undefined : 'You approved what it sends';
}

/** How the step went, and who or what allowed it. `progress` matters only for one with no result. */
export function stepDetail(step: Step, progress: Progress): { text: string; tone: StepTone } {
  const { finished, allowed, description } = step;
  if (!finished) {
    if (progress === 'waiting') return { text: 'Waiting for you', tone: 'attention' };
    if (progress === 'open') return { text: allowed ? 'Running…' : 'About to run', tone: 'active' };
    return { text: OUTCOME_LABELS[allowed ? 'unknown' : 'skipped'], tone: allowed ? 'attention' : 'plain' };
  }
  const { outcome, view, refused } = finished;
  const join = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');
  if (outcome === 'done' || outcome === 'failed') {
    const text = join(
      outcome === 'failed' && OUTCOME_LABELS.failed,
      view?.type === 'terminal' && (view.exitCode === null ? 'Cut off' : `Exit ${view.exitCode}`),
      view?.type === 'edit' && `+${view.added} −${view.removed}`,
      outcome === 'failed' && !view && shorten(resultText(step), REASON_LENGTH),
      step.undone && 'Undone',
      description.kind !== 'look' && (laterAnswer(step) ?? allowed?.reason),
      view?.type === 'page'
        ? view.title
        : !view && !description.title.includes(description.place ?? '') && description.place,
    );
    return { text: text || OUTCOME_LABELS.done, tone: outcome === 'failed' ? 'bad' : 'plain' };
  }
  const why = step.answer?.note ? `“${step.answer.note}”` : refused?.by !== 'person' && refused?.reason;
  const tone =
    outcome === 'skipped' ? 'plain' : outcome === 'denied' || outcome === 'blocked' ? 'bad' : 'attention';
  return { text: join(OUTCOME_LABELS[outcome], why), tone };
}

function risksOf({ request, allowed, finished }: Step): Risk[] {
  const asked = request?.findings.map(({ risk }) => risk) ?? [];
  return [...new Set([...asked, ...(allowed?.risks ?? []), ...(finished?.refused?.risks ?? [])])];
}

export function riskLabels(step: Step): string[] {
  return risksOf(step).map((risk) => RISK_LABELS[risk]);
}

/** Judged risky, whether or not anyone was asked; or else denied or blocked. */
export function isRisky(step: Step): boolean {
  const outcome = step.finished?.outcome;
  return (
    outcome === 'denied' || outcome === 'blocked' || step.allowed?.by === 'rule' || risksOf(step).length > 0
  );
}

/** Who or what decided on the step, and what came of it if that was not success. */
export function decisionOf(step: Step): { text: string; tone: StepTone } {
  const { allowed, finished, answer } = step;
  const outcome = finished?.outcome ?? (allowed ? 'unknown' : 'skipped');
  const note = answer?.note && `“${answer.note}”`;
  const join = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join(' · ');
  if (outcome === 'denied')
    return { text: join(finished?.refused?.reason ?? OUTCOME_LABELS.denied, note), tone: 'bad' };
  if (outcome === 'blocked')
    return { text: join(OUTCOME_LABELS.blocked, finished?.refused?.reason), tone: 'bad' };
  if (!allowed) {
    const asked = step.request && (answer ? 'You approved it' : 'Not answered');
    return { text: join(asked, OUTCOME_LABELS[outcome]), tone: 'plain' };
  }
  if (answer?.decision === 'deny') return { text: join(laterAnswer(step), note), tone: 'bad' };
  const agreed = allowed.by === 'person' ? allowed.reason : laterAnswer(step);
  const who = agreed ?? `Ran unasked · ${allowed.reason}`;
  return {
    text: join(who, note, outcome !== 'done' && OUTCOME_LABELS[outcome], step.undone && 'Undone'),
    tone: agreed && outcome === 'done' ? 'good' : 'attention',
  };
}

export const STEP_FILTERS = { all: 'All', approvals: 'Approvals', errors: 'Errors' } as const;
export type StepFilter = keyof typeof STEP_FILTERS;

export function passesFilter(entry: TimelineEntry, filter: StepFilter): boolean {
  if (filter === 'all') return true;
  if (filter === 'approvals') return entry.type === 'step' && (entry.request !== undefined || isRisky(entry));
  if (entry.type === 'notice') return entry.level === 'warning';
  if (entry.type === 'session_ended') return entry.status === 'failed';
  if (entry.type !== 'step') return entry.type === 'session_interrupted';
  const { outcome, view } = entry.finished ?? {};
  if (view?.type === 'terminal' && view.exitCode !== 0) return true;
  return outcome === 'failed' || outcome === 'unknown' || outcome === 'stale';
}

/** The entries that get a row. The closing words are shown once, as the answer. */
export function rowsOf(entries: TimelineEntry[]): TimelineEntry[] {
  return entries.filter((entry, index) => {
    if (entry.type === 'question_closed')
      return entry.reply !== null && !saidNearby(entries, index, entry.reply);
    if (entry.type !== 'commentary') return true;
    const next = entries[index + 1];
    return !(next?.type === 'session_ended' && next.answer.trim() === entry.text.trim());
  });
}

function saidNearby(entries: TimelineEntry[], index: number, text: string): boolean {
  return [entries[index - 1], entries[index + 1]].some(
    (near) => near?.type === 'person_said' && near.text === text,
  );
}
