import type { Span } from '../../../shared/actions/verdicts.ts';

/** Keys and tokens whose makers gave them a recognisable form. */
export const TOKEN =
  /\b(?:sk[-_][\w-]{20,}|gh[pousr]_\w{20,}|github_pat_\w{20,}|glpat-[\w-]{20,}|AKIA[A-Z\d]{16}|xox[abp]-[\w-]{10,}|AIza[\w-]{30,}|eyJ[\w-]{10,}\.eyJ)|-----BEGIN [A-Z ]*PRIVATE KEY/;

function passesLuhn(digits: string): boolean {
  const values = [...digits].reverse().map((digit, index) => Number(digit) * (index % 2 === 1 ? 2 : 1));
  return values.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0;
}

export function findCardNumber(text: string): Span | undefined {
  for (const match of text.matchAll(/(?<![\d-])[2-6](?:[ -]?\d){14,15}(?!\d)/g)) {
    if (passesLuhn(match[0].replace(/\D/g, '')))
      return { start: match.index, end: match.index + match[0].length };
  }
  return undefined;
}
