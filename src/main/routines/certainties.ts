import { basename, extname } from 'node:path';
import { addReading, freeName, setOutput, withSlot, withValue } from '../../shared/routines/edits.ts';
import { isAmbiguous, placesOf } from '../../shared/routines/places.ts';
import { type RoutineDraft, type RoutineStep, slotFor } from '../../shared/routines/routines.ts';
import { literal, replaceWords } from '../../shared/routines/texts.ts';
import { shorten } from '../../shared/text.ts';
import type { Sighting } from './sightings.ts';

// What a recording shows beyond doubt, so that neither a model nor the person need be asked.

/** `names` are those of the attached files in the work folder. Each run must be given its own. */
export function withAttachedFiles(draft: RoutineDraft, names: string[]): RoutineDraft {
  const unnamed: string[] = [];
  let next = draft;
  for (const name of names.toSorted((a, b) => b.length - a.length)) {
    const places = placesOf(next.steps, literal(name));
    const value = { name: freeName(next, 'file'), kind: 'file', example: name } as const;
    if (places.length === 0 || isAmbiguous(next.steps, name, places)) unnamed.push(basename(name));
    else next = withValue(next, literal(name), value, places);
  }
  if (unnamed.length === 0) return next;
  const example = shorten(unnamed.sort().join(', '), 300);
  return { ...next, values: [...next.values, { name: freeName(next, 'files'), kind: 'files', example }] };
}

/** The site names a download, so later steps must use whatever name it has that day. */
export function withDownloads(draft: RoutineDraft, sightings: Sighting[]): RoutineDraft {
  let next = draft;
  for (const { after, source, text } of sightings) {
    const from = next.steps.findIndex(({ id }) => id === after);
    if (source.from !== 'download' || from < 0) continue;
    const taken = next.steps.flatMap((step) => (step.type === 'read' ? step : []));
    if (taken.some(({ example }) => example === text)) continue;
    const name = freeName({ values: taken.map((step) => ({ name: step.name })) }, 'download');
    const slot = slotFor(name, 'result');
    const steps = withSlot(
      next.steps,
      literal(text),
      slot,
      placesOf(next.steps.slice(from + 1), literal(text)),
    );
    const pattern = slot + literal(extname(text));
    next = addReading({ ...next, steps }, after, {
      type: 'read',
      id: name,
      name,
      from: 'download',
      pattern,
      example: text,
    });
    next = setOutput(next, name, `{{folder:work}}/${slot}`);
  }
  return next;
}

/** A password that was typed as plain text, and not as a stored secret. */
function passwordIn(step: RoutineStep): string | undefined {
  const typed = (step.type === 'type' || step.type === 'page_type') && step.target.role === 'password text';
  const [text] = typed ? step.text.split(/[\t\n]/) : [];
  return text && !text.includes('{{') ? text : undefined;
}

/** A routine is kept and shared, so it holds no password. */
export function withoutPasswords(draft: RoutineDraft): RoutineDraft {
  let next = draft;
  for (const password of new Set(draft.steps.flatMap((step) => passwordIn(step) ?? []))) {
    const name = freeName(next, 'password');
    const places = placesOf(
      next.steps.filter((step) => passwordIn(step) === password),
      password,
    );
    next = withValue(next, password, { name, about: 'A password' }, places);
    next.name = replaceWords(next.name, password, '…');
    next.notes = [
      ...next.notes,
      `A typed password is not kept, so each run asks for it as “${name}”. Better, store it as a secret and put {{secret:NAME}} in that step.`,
    ];
  }
  return next;
}
