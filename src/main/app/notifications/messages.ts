import type { ShownEvent } from '../../../shared/sessions/events.ts';
import type { SessionSummary } from '../../../shared/sessions/summary.ts';
import { shorten, showInvisible } from '../../../shared/text.ts';
import { statusLabel } from '../../../shared/wording/labels.ts';

/** What a notification says. */
export interface Message {
  title: string;
  body: string;
}

const LOOKALIKES: Record<string, string> = { '<': '‹', '>': '›', '&': '＆', '\\': '∖' };

/**
 * Text from a task or a page, fit for a notification or the tray. Some servers read markup and escapes
 * and others would show `&lt;` as it is, so the characters that matter are replaced and not escaped.
 */
export function inert(text: string, length: number): string {
  return showInvisible(shorten(text, length)).replace(/[<>&\\]/g, (sign) => LOOKALIKES[sign] ?? '');
}

/** Undefined for an event that calls for none, which includes what the person has just done themselves. */
export function messageFor(event: ShownEvent, task: string, agent = 'Claude'): Message | undefined {
  const message = (heading: string, body: string): Message => ({
    title: `${heading}: ${inert(task, 60)}`,
    body: inert(body, 200),
  });
  switch (event.type) {
    case 'approval_requested':
      return message('Approval needed', event.summary);
    case 'question_asked':
      return message(`${inert(agent, 60)} asks${event.takeover ? ' you to take over' : ''}`, event.question);
    case 'paused':
      return event.reason === 'person' || event.reason === 'takeover'
        ? undefined
        : message('Paused', event.message);
    case 'session_ended':
      return event.status === 'stopped'
        ? undefined
        : message(statusLabel(event), event.problem?.cause ?? event.answer);
    default:
      return undefined;
  }
}

/** Whether an event ends the wait, or the rest, that the last message told of. */
export function outdatesMessage(event: ShownEvent): boolean {
  if (event.type === 'unpaused') return !event.waiting;
  return [
    'approval_answered',
    'approval_withdrawn',
    'question_closed',
    'session_resumed',
    'session_ended',
  ].includes(event.type);
}

export const needsPerson = ({ status }: SessionSummary): boolean =>
  status === 'waiting' || status === 'paused';

export function countsOf(live: SessionSummary[]): string {
  const waiting = live.filter(needsPerson).length;
  return live.length > 0
    ? `${live.length - waiting} running, ${waiting} waiting for you`
    : 'No task is running';
}
