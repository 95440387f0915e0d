import type { Description } from '../actions/actions.ts';
import type { Authority } from '../actions/verdicts.ts';
import type { PictureRef } from '../pictures.ts';
import type { EventOf, ShownEvent, ShownEventBody } from './events.ts';
import { replayNotice } from './replay-notices.ts';
import { advanceSummary, type SessionSummary, startSummary } from './summary.ts';

export interface Step {
  type: 'step';
  seq: number;
  number: number;
  /** The session's active time when the step was proposed. */
  elapsedMs: number;
  tool: string;
  description: Description;
  /** The screen that the action was aimed at. Its mark belongs on this picture. */
  before?: PictureRef;
  request?: EventOf<'approval_requested'>;
  answer?: EventOf<'approval_answered'>;
  allowed?: Authority;
  finished?: EventOf<'step_finished'>;
  undone?: boolean;
}

export type TimelineEntry =
  | Step
  | EventOf<
      | 'commentary'
      | 'person_said'
      | 'notice'
      | 'question_asked'
      | 'question_closed'
      | 'paused'
      | 'session_resumed'
      | 'session_ended'
      | 'session_interrupted'
    >;

/** A session as the window, the terminal and exports show it. */
export interface Timeline {
  summary: SessionSummary;
  entries: TimelineEntry[];
  /** The `seq` of the last event applied. */
  seq: number;
  /** The newest picture of the screen. */
  screen?: PictureRef;
  request?: EventOf<'approval_requested'>;
  question?: EventOf<'question_asked'>;
  pause?: EventOf<'paused'>;
  retry?: EventOf<'retry_scheduled'>;
  files?: EventOf<'files_changed'>;
  /** How the session last ended; unset again while it runs. */
  ending?: EventOf<'session_ended'>;
  /** In a replay: the routine, where it last differed, and the last thing given to Claude. */
  routine?: EventOf<'routine_started'>['routine'];
  mismatch?: EventOf<'routine_mismatch'>;
  handover?: EventOf<'routine_handover'>;
}

/**
 * Applies events in order, skipping those already applied. The timeline passed in is left as it was,
 * and entries that did not change keep their identity. The result is unset until a session has started.
 */
export function advanceTimeline(
  timeline: Timeline | undefined,
  events: readonly ShownEvent[],
): Timeline | undefined {
  let draft = timeline && { ...timeline, entries: [...timeline.entries] };
  for (const event of events) {
    if (draft && event.seq > draft.seq) apply(draft, event);
    else if (!draft && event.type === 'session_started') {
      draft = { summary: startSummary(event), entries: [], seq: event.seq };
    }
  }
  return draft;
}

export function stepsOf(timeline: Timeline): Step[] {
  return timeline.entries.filter((entry) => entry.type === 'step');
}

/** The events that close whatever a session left open when it was cut off. */
export function looseEnds(timeline: Timeline): ShownEventBody[] {
  const closing: ShownEventBody[] = [];
  if (timeline.request) closing.push({ type: 'approval_withdrawn', id: timeline.request.id });
  if (timeline.question) closing.push({ type: 'question_closed', id: timeline.question.id, reply: null });
  for (const { number, allowed, finished } of stepsOf(timeline)) {
    const outcome = allowed ? 'unknown' : 'skipped';
    if (!finished) closing.push({ type: 'step_finished', step: number, outcome, result: [], durationMs: 0 });
  }
  return closing;
}

function apply(draft: Timeline, event: ShownEvent): void {
  draft.seq = event.seq;
  draft.summary = advanceSummary(draft.summary, event);
  if (event.type !== 'person_said' && event.type !== 'options_changed') draft.retry = undefined;
  switch (event.type) {
    case 'screen_captured': {
      const { picture, after } = event;
      const last = draft.entries.findLast((entry) => entry.type === 'step');
      if (last?.finished) updateStep(draft, after, { finished: { ...last.finished, picture } });
      draft.screen = picture;
      break;
    }
    case 'retry_scheduled':
      draft.retry = event;
      break;
    case 'step_proposed': {
      const { seq, step: number, tool, description } = event;
      // A step that the person edited is proposed again under its number.
      if (updateStep(draft, number, { description })) break;
      const elapsedMs = draft.summary.activeMs;
      draft.entries.push({ type: 'step', seq, number, elapsedMs, tool, description, before: draft.screen });
      break;
    }
    case 'approval_requested':
      draft.request = event;
      draft.screen = event.picture ?? draft.screen;
      updateStep(draft, event.step, { request: event, before: draft.screen });
      break;
    case 'approval_answered':
      if (draft.request) updateStep(draft, draft.request.step, { answer: event });
      draft.request = undefined;
      break;
    case 'approval_withdrawn':
      draft.request = undefined;
      break;
    case 'step_started':
      updateStep(draft, event.step, { allowed: event.allowed });
      break;
    case 'step_finished':
      updateStep(draft, event.step, { finished: event });
      draft.screen = event.picture ?? draft.screen;
      break;
    case 'edit_undone':
      updateStep(draft, event.step, { undone: true });
      break;
    case 'question_asked':
    case 'question_closed':
      draft.question = event.type === 'question_asked' ? event : undefined;
      draft.entries.push(event);
      break;
    case 'paused':
      draft.pause = event;
      draft.entries.push(event);
      break;
    case 'unpaused':
      draft.pause = undefined;
      break;
    case 'files_changed':
      draft.files = event;
      break;
    case 'routine_started':
      draft.routine = event.routine;
      break;
    case 'routine_mismatch':
      draft.mismatch = event;
      draft.screen = event.actualPicture ?? draft.screen;
      draft.entries.push(replayNotice(event));
      break;
    case 'routine_handover':
      draft.handover = event;
      draft.entries.push(replayNotice(event));
      break;
    case 'routine_read':
    case 'routine_step_settled':
      draft.entries.push(replayNotice(event));
      break;
    case 'session_resumed':
    case 'session_ended':
    case 'session_interrupted':
      draft.request = draft.question = draft.pause = undefined;
      draft.ending = event.type === 'session_ended' ? event : undefined;
      draft.entries.push(event);
      break;
    case 'commentary':
    case 'person_said':
    case 'notice':
      draft.entries.push(event);
      break;
    default:
  }
}

function updateStep(draft: Timeline, number: number | undefined, change: Partial<Step>): boolean {
  if (number === undefined) return false;
  const index = draft.entries.findLastIndex((entry) => entry.type === 'step' && entry.number <= number);
  const step = draft.entries[index];
  if (step?.type !== 'step' || step.number !== number) return false;
  draft.entries[index] = { ...step, ...change };
  return true;
}
