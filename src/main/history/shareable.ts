import type { ShownEvent } from '../../shared/events.ts';
import { type SessionSummary, titleOf } from '../../shared/summary.ts';
import type { Redactor } from '../secrets/redactor.ts';

/** Deskhand's own words and hashes. A secret that happened to match one would reveal nothing there. */
const STRUCTURE = new Set(
  'type session hash mediaType status outcome kind decision by risk risks'.split(' '),
);
/** A shorter start of a secret could be any text's ending. */
const TELLING_LENGTH = 4;

/** Titles were shortened when they were stored, which may have cut a value that became a secret later. */
function redactText(text: string, secrets: Redactor): string {
  const whole = secrets.redact(text);
  if (!whole.includes('…')) return whole;
  return whole.replace(/[^…]+(?=…|$)/g, (part, at: number) => {
    if (at + part.length === whole.length) return part;
    const sure = secrets.stream().write(part);
    return part.length - sure.length >= TELLING_LENGTH ? sure : part;
  });
}

function redacted<T>(value: T, secrets: Redactor): T {
  if (typeof value === 'string') return redactText(value, secrets) as T;
  if (Array.isArray(value)) return value.map((item) => redacted(item, secrets)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([key, field]) => {
    // A tool's input is the model's and a routine's values are the person's, whatever they are called.
    if (key === 'input' || key === 'values') return [key, secrets.redactDeep(field)];
    return [key, STRUCTURE.has(key) ? field : redacted(field, secrets)];
  });
  return Object.fromEntries(fields) as T;
}

/** The event without the secrets known now, and without its links to stored file contents and output. */
export function shareableEvent(given: ShownEvent, secrets: Redactor): ShownEvent {
  const event = redacted(given, secrets);
  if (event.type !== 'step_finished') return event;
  if (event.view?.type === 'edit') return { ...event, view: { ...event.view, before: null, after: null } };
  if (event.view?.type === 'terminal') return { ...event, view: { ...event.view, whole: undefined } };
  return event;
}

export function shareableSummary(given: SessionSummary, secrets: Redactor): SessionSummary {
  const summary = redacted(given, secrets);
  return given.title === titleOf(given.task) ? { ...summary, title: titleOf(summary.task) } : summary;
}
