import { SECRET_PLACEHOLDER } from '../../shared/secrets.ts';
import type { Span } from './redactor.ts';
import type { SecretSet } from './secret-set.ts';

/** Matches the mark of a secret in Base64, a URL or the like, and captures the name. Nothing fills it in. */
export const ENCODED_MARK = new RegExp(SECRET_PLACEHOLDER.source.replace('secret', 'encoded'), 'gu');

/** Like `find`, for text that the model may write back: a placeholder stands only where filling it in is exact. */
export function hiddenIn(text: string, { find, reveal }: SecretSet): Span[] {
  return find(text).map((span) =>
    reveal(span.placeholder) === text.slice(span.start, span.end)
      ? span
      : { ...span, placeholder: span.placeholder.replace('{{secret:', '{{encoded:') },
  );
}

export function masked(text: string, hidden: Span[]): string {
  const pieces = hidden.map(
    ({ start, placeholder }, i) => text.slice(hidden[i - 1]?.end ?? 0, start) + placeholder,
  );
  return pieces.join('') + text.slice(hidden.at(-1)?.end ?? 0);
}
