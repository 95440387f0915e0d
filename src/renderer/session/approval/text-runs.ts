import type { Finding } from '../../../shared/actions/verdicts.ts';

export interface TextRun {
  start: number;
  text: string;
  risky: boolean;
}

/** Cuts text where the findings' spans begin and end. Spans may overlap or overrun; no character is lost or split. */
export function textRuns(text: string, findings: readonly Pick<Finding, 'span'>[]): TextRun[] {
  const snap = (offset: number) => {
    const inside = Math.min(Math.max(offset, 0), text.length);
    return (text.codePointAt(inside - 1) ?? 0) > 0xffff ? inside - 1 : inside;
  };
  const spans = findings.flatMap(({ span }) =>
    span ? { start: snap(span.start), end: snap(span.end) } : [],
  );
  const cuts = [...new Set([0, text.length, ...spans.flatMap(({ start, end }) => [start, end])])].sort(
    (a, b) => a - b,
  );
  return cuts.slice(0, -1).map((start, index) => ({
    start,
    text: text.slice(start, cuts[index + 1]),
    risky: spans.some((span) => span.start <= start && start < span.end),
  }));
}
