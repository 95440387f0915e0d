import { posix } from 'node:path';
import { slotFor } from '../../shared/routines/routines.ts';
import { isTelling, literal, replaceWords, type TextUse } from '../../shared/routines/texts.ts';
import type { ShownEvent } from '../../shared/sessions/events.ts';
import type { SessionSummary } from '../../shared/sessions/summary.ts';

/** All that the person said in a session, but for their replies to Claude's questions. */
export function wordsOfPerson(events: readonly ShownEvent[]): string {
  return events
    .flatMap((event) => {
      if (event.type === 'session_started') return [event.task];
      if (event.type === 'person_said') return [event.text];
      return event.type === 'approval_answered' ? [event.note ?? '', event.text ?? ''] : [];
    })
    .join('\n');
}

export function repliesOfPerson(events: readonly ShownEvent[]): string {
  return events.flatMap((event) => (event.type === 'question_closed' ? (event.reply ?? []) : [])).join('\n');
}

/** A short number could be anything, unless it is all that was put in. */
export const isDistinct = (value: string): boolean => isTelling(value) && !/^\d{1,4}$/.test(value);

/** Gives a function that turns what was particular to this run, its folder and values, into slots. */
export function generaliser({ workFolder, options }: SessionSummary, said: string) {
  // A folder that the person spelt out is meant wherever the routine runs.
  const movable = workFolder.length > 1 && !said.includes(workFolder);
  const values = Object.entries(options.routine?.values ?? {}).sort(([, a], [, b]) => b.length - a.length);
  return (text: string, use: TextUse): string => {
    let general = literal(text);
    if (movable) {
      for (const form of [workFolder, encodeURI(workFolder)])
        general = replaceWords(general, form, '{{folder:work}}');
      if (use === 'context' || (use === 'choice' && options.workFolder === undefined))
        general = replaceWords(general, posix.basename(workFolder), '{{folder:name}}');
    }
    return values
      .filter(([, value]) =>
        use === 'context' ? isTelling(value) : isDistinct(value) || value === text.trim(),
      )
      .filter(() => use !== 'selector')
      .reduce((rest, [name, value]) => replaceWords(rest, value, slotFor(name)), general);
  };
}
