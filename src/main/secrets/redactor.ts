import { encodingsOf } from './encodings.ts';
import { SHORTEST_NEEDLE, StringSearch } from './string-search.ts';
import { findTraces, type Range } from './traces.ts';

/** Redacts output that arrives in pieces. It holds back only text that may be the start of a value. */
interface RedactingStream {
  write(chunk: string): string;
  end(): string;
}

export interface Redactor {
  /** Replaces each value, and its common encodings, with its placeholder. Every line break stays. */
  redact(text: string): string;
  /** What `redact` would replace, from the left. No span holds a line break. */
  find(text: string): Span[];
  /** Where a value stands in another case or with other signs, or where `shortest` of its letters in a row do. */
  traces(text: string, shortest?: number): Range[];
  /** A copy with every string in its arrays and plain objects redacted. */
  redactDeep<T>(value: T): T;
  stream(): RedactingStream;
}

export interface Hidden {
  value: string;
  /** For the whole value, or for one of its `linesOfSecret`, counted from 1. */
  placeholder(line?: number): string;
}

export interface Span extends Range {
  placeholder: string;
}

/** The lines that are not blank, without the white space round them. Each is hidden by itself. */
export const linesOfSecret = (value: string): string[] =>
  value
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);

/** Chance matches in picture data or a signature would reveal nothing, and replacing them would ruin it. */
const isOpaque = (owner: object, key: string): boolean =>
  'type' in owner &&
  (key === 'signature' ||
    (key === 'data' && (owner.type === 'base64' || owner.type === 'redacted_thinking')));

/** A copy with every string in its arrays and plain objects changed. */
export function mapStrings<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change)) as T;
  if (typeof value !== 'object' || value === null) return value;
  if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      isOpaque(value, key) ? field : mapStrings(field, change),
    ]),
  ) as T;
}

/** The first and last line of a key or certificate, which are the same in every one. */
const ARMOUR = /^-+ ?(BEGIN|END) [A-Z\d ]+-+$/;
/** How much may stand between two lines of a secret: a line number, a file's name, indentation or markup. */
const GAP = 200;

/** A line that ordinary text could hold too. It is hidden only near the line before or after it. */
interface CommonLine {
  text: string;
  placeholder: string;
  before?: string;
  after?: string;
}

function catalogue(hidden: Hidden[]): { replacements: Map<string, string>; common: CommonLine[] } {
  const encoded: [string, string][] = [];
  const parts: [string, string][] = [];
  const wholes: [string, string][] = [];
  const common: CommonLine[] = [];
  for (const { value, placeholder } of hidden) {
    const lines = linesOfSecret(value);
    const several = lines.length > 1;
    // A placeholder stands for itself, so that redacting twice is safe even when a value is "secret".
    parts.push([placeholder(), placeholder()]);
    for (const [index, text] of several ? lines.entries() : []) {
      const mark = placeholder(index + 1);
      parts.push([mark, mark]);
      if (text.length >= SHORTEST_NEEDLE && !ARMOUR.test(text))
        for (const form of encodingsOf(text)) parts.push([form, mark]);
      else common.push({ text, placeholder: mark, before: lines[index - 1], after: lines[index + 1] });
    }
    for (const form of encodingsOf(value)) {
      const byLine = several && /[\r\n]/.test(form) && lines.every((line) => form.includes(line));
      if (!byLine) (several ? encoded : wholes).push([form, placeholder()]);
    }
  }
  // Of two meanings for one form, the later is kept.
  const usable = [...encoded, ...parts, ...wholes].filter(([form]) => form.length >= SHORTEST_NEEDLE);
  return { replacements: new Map(usable), common };
}

export function createRedactor(hidden: Hidden[]): Redactor {
  const { replacements, common } = catalogue(hidden);
  const telling = hidden.flatMap(({ value }) => linesOfSecret(value)).filter((line) => !ARMOUR.test(line));
  const needles = new StringSearch(replacements.keys());
  const reach =
    GAP + Math.max(0, ...common.flatMap(({ before, after }) => [before?.length ?? 0, after?.length ?? 0]));

  /** `waiting` are the places of common lines whose next line may still be on its way. */
  function commonLinesIn(text: string): { found: Span[]; waiting: number[] } {
    const found: Span[] = [];
    const waiting: number[] = [];
    for (const { text: line, placeholder, before, after } of common) {
      for (let start = text.indexOf(line); start >= 0; start = text.indexOf(line, start + 1)) {
        const end = start + line.length;
        const horizon = end + GAP + (after?.length ?? 0);
        const follows =
          before && text.slice(Math.max(0, start - GAP - before.length), start).includes(before);
        if (follows || (after && text.slice(end, horizon).includes(after)))
          found.push({ start, end, placeholder });
        else if (after && horizon > text.length) waiting.push(start);
      }
      for (let start = Math.max(0, text.length - line.length + 1); start < text.length; start++)
        if (line.startsWith(text.slice(start))) waiting.push(start);
    }
    return { found, waiting };
  }

  /** What comes before `from` has been dealt with. Nothing from `limit` on is decided yet. */
  function scan(text: string, from: number, complete: boolean): { spans: Span[]; limit: number } {
    const { found, waiting } = commonLinesIn(text);
    for (const { at, needle } of needles.in(text))
      found.push({ start: at, end: at + needle.length, placeholder: replacements.get(needle) ?? '' });
    const undecided = (position: number): number =>
      complete
        ? text.length
        : Math.min(needles.undecidedFrom(text, position), ...waiting.filter((at) => at >= position));
    const spans: Span[] = [];
    let position = from;
    let limit = undecided(from);
    for (const span of found.sort((a, b) => a.start - b.start || b.end - a.end)) {
      if (span.start < position) continue;
      if (span.start >= limit) break;
      position = span.end;
      if (position > limit) limit = undecided(position);
      const matched = text.slice(span.start, span.end);
      if (matched === span.placeholder) continue;
      for (const { 0: piece, index } of matched.matchAll(/[^\r\n]+/g))
        spans.push({ ...span, start: span.start + index, end: span.start + index + piece.length });
    }
    return { spans, limit };
  }

  function take(text: string, from: number, complete: boolean): { safe: string; limit: number } {
    const { spans, limit } = scan(text, from, complete);
    let safe = '';
    let position = from;
    for (const { start, end, placeholder } of spans) {
      safe += text.slice(position, start) + placeholder;
      position = end;
    }
    return { safe: safe + text.slice(position, limit), limit };
  }

  const redact = (text: string): string => take(text, 0, true).safe;

  return {
    redact,
    redactDeep: (value) => mapStrings(value, redact),
    find: (text) => scan(text, 0, true).spans,
    traces: (text, shortest) => findTraces(telling, text, shortest),
    stream() {
      let text = '';
      let from = 0;
      const next = (chunk: string, complete: boolean): string => {
        text += chunk;
        const { safe, limit } = take(text, from, complete);
        from = Math.min(limit, reach);
        text = text.slice(limit - from);
        return safe;
      };
      return { write: (chunk) => next(chunk, false), end: () => next('', true) };
    },
  };
}
