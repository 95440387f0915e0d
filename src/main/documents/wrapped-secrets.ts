import type { Redactor, Span } from '../secrets/redactor.ts';

/** A line's end, which may have been a space or nothing, and where the program may have added a hyphen. */
const REJOININGS = [
  [/ *\n */g, ''],
  [/ *\n */g, ' '],
  [/-? *\n */g, ''],
] as const;

/** Like `find`, but also where the layout broke a value across lines. The spans may overlap. */
export function findWrapped(text: string, { find }: Pick<Redactor, 'find'>): Span[] {
  const wrapped = REJOININGS.flatMap(([lineEnd, joint]) => {
    const spans = find(text.replace(lineEnd, joint));
    const ends = spans.length > 0 ? [...text.matchAll(lineEnd)] : [];
    const placeOf = (at: number): number =>
      ends.reduce(
        (place, { 0: end, index }) =>
          index + joint.length <= place ? place + end.length - joint.length : place,
        at,
      );
    return spans.map((span) => ({ ...span, start: placeOf(span.start), end: placeOf(span.end - 1) + 1 }));
  });
  return [...find(text), ...wrapped];
}
