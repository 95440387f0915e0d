import type { Shown } from '../../screen/accessibility/queries.ts';
import type { Redactor } from '../../secrets/redactor.ts';

/** In a field, this much of a secret counts, as it does in pictures. */
const TELLING_PART = 6;
const MASK = '{{hidden}}';

/**
 * Takes out what screenshots would cover: a secret, also in another case, in part, or spread over several controls.
 * It comes before anything is cut or left out.
 */
export function withoutSecrets(shown: readonly Shown[], secrets: Redactor): Shown[] {
  const texts = shown.map(({ name, value }) => secrets.redact(value ?? name));
  const traces = secrets.traces(texts.join('\n'));
  let next = 0;
  return shown.map((each, index) => {
    const text = texts[index] ?? '';
    const from = next;
    next += text.length + 1;
    const ranges = [
      ...traces.map(({ start, end }) => ({ start: start - from, end: end - from })),
      ...(each.value && each.role !== 'static' ? secrets.traces(text, TELLING_PART) : []),
    ].filter(({ start, end }) => end > 0 && start < text.length);
    let [masked, done] = ['', 0];
    for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
      if (start > done || !masked) masked += text.slice(done, Math.max(0, start)) + MASK;
      done = Math.max(done, end);
    }
    masked += text.slice(done);
    return each.value === undefined
      ? { ...each, name: masked }
      : { ...each, name: secrets.redact(each.name), value: masked };
  });
}
