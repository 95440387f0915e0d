import { shorten, showInvisible } from '../text.ts';
import type { EventOf } from './events.ts';

type ReplayTurn = EventOf<'routine_mismatch' | 'routine_handover' | 'routine_step_settled' | 'routine_read'>;

export function turnWords(event: ReplayTurn): string {
  const step = `step ${event.index + 1} of the routine`;
  if (event.type === 'routine_mismatch')
    return showInvisible(`At ${step}: expected ${event.expected}, but found ${event.found}.`);
  if (event.type === 'routine_handover')
    return event.scope === 'step' ? `Claude was given ${step}.` : 'Claude took over from the replay.';
  if (event.type === 'routine_read') {
    const text = `“${shorten(showInvisible(event.text), 200)}”`;
    return event.name ? `Took ${text} as ‹${event.name}›.` : `Checked: found ${text}.`;
  }
  if (event.by === 'condition') return `Skipped ${step}, which does not apply.`;
  return event.by === 'claude' ? `Claude finished ${step}.` : `The replay left out ${step}.`;
}

/** The timeline's line for where a replay differed, read something, left a step out, or passed to or from Claude. */
export function replayNotice(event: ReplayTurn): EventOf<'notice'> {
  const { type, session, seq, at } = event;
  const level = type === 'routine_mismatch' ? 'warning' : 'info';
  return { type: 'notice', session, seq, at, level, text: turnWords(event) };
}
