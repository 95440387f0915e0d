import { basename } from 'node:path';
import { type SessionSummary, titleOf } from '../../shared/sessions/summary.ts';
import { redactRecord } from './records.ts';
import type { Redactor } from './redactor.ts';

// What was stored before a secret was saved may hold it whole, cut short, or as part of a folder's name.

/** A shorter part of a secret could be part of any text. */
const TELLING_LENGTH = 4;
/** A default work folder's name: the date, the task's first words, and the session's mark. */
const FOLDER_NAME = /^(\d{4}-\d\d-\d\d)-(.+)-([\da-f]{6})$/;

/** For the cut end of a title, and both ends of a search result. */
export function maskText(text: string, secrets: Redactor): string {
  const parts = secrets.redact(text).split('…');
  const trimmed = parts.map((part, index) => {
    const [rest] = index === 1 && parts[0] === '' ? secrets.traces(part, TELLING_LENGTH) : [];
    const from = rest && rest.start <= 1 && !part.startsWith('{{') ? rest.end : 0;
    const sure = index < parts.length - 1 ? secrets.stream().write(part).length : part.length;
    return part.slice(from, part.length - sure >= TELLING_LENGTH ? sure : undefined);
  });
  return trimmed.join('…');
}

export function maskRecord<T extends object>(record: T, secrets: Redactor): T {
  return redactRecord(record, (text) => maskText(text, secrets));
}

export function maskSummary<T extends SessionSummary>(given: T, secrets: Redactor): T {
  const summary = maskRecord(given, secrets);
  return given.title === titleOf(given.task) ? { ...summary, title: titleOf(summary.task) } : summary;
}

/** The name of the session's default work folder and a harmless one, if it holds a secret or the start of one. */
export function tellingName(
  { workFolder, task, options }: SessionSummary,
  secrets: Redactor,
): [string, string] | undefined {
  const name = basename(workFolder);
  const [, date, words, mark] = FOLDER_NAME.exec(name) ?? [];
  if (!words || words === 'task' || options.workFolder) return undefined;
  const cutShort =
    secrets.find(task).length > 0 && secrets.traces(words, TELLING_LENGTH).at(-1)?.end === words.length;
  return cutShort || secrets.traces(words).length > 0 ? [name, `${date}-task-${mark}`] : undefined;
}
