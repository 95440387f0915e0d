import { replayWord } from '../../shared/routines/routines.ts';
import type { SessionEvent, StoredBlock } from '../../shared/sessions/events.ts';
import { CUT_OFF } from '../session/step-results.ts';
import { callsIn, type Message, resultBlock, skippedText, textBlock } from './blocks.ts';

/** The events that followed the conversation's last message from this side, or all if there is none. */
function since(events: readonly SessionEvent[], role: Message['role']): SessionEvent[] {
  return events.slice(events.findLastIndex((event) => event.type === 'message' && event.role === role) + 1);
}

/** A replay has acted on “skip” or “repeat” itself. Claude would take the word to be about its own step. */
function withoutReplayWords(events: readonly SessionEvent[]): SessionEvent[] {
  const handover = events.findLastIndex(({ type }) => type === 'routine_handover');
  return events.filter(
    (event, index) => !(index < handover && event.type === 'person_said' && replayWord(event.text)),
  );
}

/** What the person said that the model has not been sent. */
export function undelivered(events: readonly SessionEvent[]): string[] {
  return withoutReplayWords(since(events, 'user')).flatMap((event) => {
    if (event.type === 'notice') return event.forClaude ?? [];
    if (event.type === 'routine_handover') return [event.brief];
    if (event.type === 'approval_answered' && event.note?.trim()) return [`About that action: ${event.note}`];
    if (event.type === 'question_closed' && event.reply) return [event.reply];
    return event.type === 'person_said' ? [event.text] : [];
  });
}

/** The task and everything that the person has said since, for the start of a conversation. */
export function personsWords(events: readonly SessionEvent[]): StoredBlock[] {
  return withoutReplayWords(events).flatMap((event) => {
    if (event.type === 'session_started') return [textBlock(event.task)];
    if (event.type === 'notice' && event.forClaude) return [textBlock(`Later: ${event.forClaude}`)];
    if (event.type === 'routine_handover') return [textBlock(event.brief)];
    if (event.type === 'person_said') return [textBlock(`Later I said: ${event.text}`)];
    if (event.type === 'question_closed' && event.reply)
      return [textBlock(`Later I replied: ${event.reply}`)];
    if (event.type === 'approval_answered' && event.note?.trim()) {
      return [textBlock(`Later, about an action, I said: ${event.note}`)];
    }
    return [];
  });
}

/**
 * Answers the calls that a session left open when it was cut off, from what the log knows of each.
 * Nothing is run again.
 */
export function answerOpenCalls(
  last: Message | undefined,
  events: readonly SessionEvent[],
): { results: StoredBlock[]; unknown: string[] } {
  const later = since(events, 'assistant');
  const unknown: string[] = [];
  const calls = last?.role === 'assistant' ? callsIn(last.content) : [];
  let earlierFailed = false;
  const results = calls.map((call) => {
    const proposed = later.findLast((event) => event.type === 'step_proposed' && event.call === call.id);
    const step = proposed?.type === 'step_proposed' ? proposed : undefined;
    const finished = later.find((event) => event.type === 'step_finished' && event.step === step?.step);
    const { outcome, result } =
      finished?.type === 'step_finished' ? finished : { outcome: 'skipped', result: [] };
    if (outcome === 'unknown' && step) unknown.push(`step ${step.step} (${step.description.title})`);
    const notRun = earlierFailed ? skippedText(call) : 'Not executed: the task was interrupted first.';
    const fallback = { type: 'text', text: outcome === 'unknown' ? CUT_OFF : notRun } as const;
    const failed = outcome !== 'done';
    earlierFailed ||= failed;
    return resultBlock(call, failed && result.length === 0 ? [fallback] : result, failed);
  });
  return { results, unknown };
}

/** Tells the model how the last run ended, unless that was by its own answer. */
export function resumptionNote(events: readonly SessionEvent[], unknown: readonly string[]): string[] {
  // A replay's brief says how things stand.
  if (since(events, 'user').some(({ type }) => type === 'routine_handover')) return [];
  const end = events.findLast(({ type }) => type === 'session_ended' || type === 'session_interrupted');
  const byAnswer = end?.type === 'session_ended' && end.status !== 'stopped' && !end.problem;
  const spoke = undelivered(events.filter(({ type }) => type !== 'notice')).length > 0;
  if (byAnswer) return spoke ? [] : ['Please go on with the task.'];
  const outcome = unknown.map((step) => ` The outcome of ${step} is unknown.`).join('');
  return [`The task was interrupted, and is now resumed.${outcome} Repeat nothing that is already done.`];
}
