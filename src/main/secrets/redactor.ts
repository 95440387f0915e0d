import { encodingsOf } from './encodings.ts';

/** Redacts output that arrives in pieces. It holds back only text that may be the start of a value. */
export interface RedactingStream {
  write(chunk: string): string;
  end(): string;
}

export interface Redactor {
  /** Replaces each value, and its common encodings, with its placeholder. */
  redact(text: string): string;
  /** A copy with every string in its arrays and plain objects redacted. */
  redactDeep<T>(value: T): T;
  stream(): RedactingStream;
}

export interface Hidden {
  value: string;
  placeholder: string;
}

/** Chance matches in picture data or a signature would reveal nothing, and replacing them would ruin it. */
const isOpaque = (owner: object, key: string): boolean =>
  'type' in owner &&
  (key === 'signature' ||
    (key === 'data' && (owner.type === 'base64' || owner.type === 'redacted_thinking')));

export function createRedactor(hidden: Hidden[]): Redactor {
  const replacements = new Map([
    // A placeholder stands for itself, so that redacting twice is safe even when a value is "secret".
    ...hidden.map(({ placeholder }) => [placeholder, placeholder] as const),
    ...hidden.flatMap(({ value, placeholder }) =>
      encodingsOf(value).map((form) => [form, placeholder] as const),
    ),
  ]);
  const needles = [...replacements.keys()];

  /** Every occurrence, leftmost first and then longest first. */
  function matchesIn(text: string): { at: number; needle: string }[] {
    const matches = [];
    for (const needle of needles) {
      for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1))
        matches.push({ at, needle });
    }
    return matches.sort((a, b) => a.at - b.at || b.needle.length - a.needle.length);
  }

  /** The first place, at or after `from`, where a needle may have begun and not yet ended. */
  function undecidedFrom(text: string, from: number): number {
    let first = text.length;
    for (const needle of needles) {
      const initial = needle.charAt(0);
      let at = text.indexOf(initial, Math.max(from, text.length - needle.length + 1));
      while (at >= 0 && at < first && !needle.startsWith(text.slice(at))) at = text.indexOf(initial, at + 1);
      if (at >= 0) first = Math.min(first, at);
    }
    return first;
  }

  function scan(text: string, complete: boolean): { safe: string; rest: string } {
    let safe = '';
    let position = 0;
    let limit = complete ? text.length : undecidedFrom(text, 0);
    for (const { at, needle } of matchesIn(text)) {
      if (at < position) continue;
      if (at >= limit) break;
      safe += text.slice(position, at) + replacements.get(needle);
      position = at + needle.length;
      if (position > limit) limit = undecidedFrom(text, position);
    }
    return { safe: safe + text.slice(position, limit), rest: text.slice(limit) };
  }

  const redact = (text: string): string => scan(text, true).safe;

  function walk(value: unknown): unknown {
    if (typeof value === 'string') return redact(value);
    if (Array.isArray(value)) return value.map(walk);
    if (typeof value !== 'object' || value === null) return value;
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, field]) => [key, isOpaque(value, key) ? field : walk(field)]),
    );
  }

  return {
    redact,
    redactDeep: <T>(value: T): T => walk(value) as T,
    stream() {
      let held = '';
      const take = (chunk: string, complete: boolean): string => {
        const { safe, rest } = scan(held + chunk, complete);
        held = rest;
        return safe;
      };
      return { write: (chunk) => take(chunk, false), end: () => take('', true) };
    },
  };
}
