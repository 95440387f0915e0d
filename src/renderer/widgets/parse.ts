import type { z } from 'zod';

/** The digits of Arabic and Persian keyboards, each run starting at its zero. */
const OTHER_DIGITS = /[\u0660-\u0669\u06f0-\u06f9]/g;

/** Reads a number as people type it: full-width or Arabic digits, `$5`, `1,000`, or `2,5`. */
export function readNumber(text: string): number {
  const plain = text
    .normalize('NFKC')
    .replace(OTHER_DIGITS, (digit) => `${digit.charCodeAt(0) % 16}`)
    .replace(/[\s$]/g, '')
    .replace(/^[1-9]\d{0,2}(,\d{3})+(?=\.|$)/, (grouped) => grouped.replaceAll(',', ''))
    .replace(/[,\u066b]/, '.');
  return /^(\d+\.?\d*|\.\d+)$/.test(plain) ? Number(plain) : Number.NaN;
}

export const numberIn = (schema: z.ZodType<number>) => (text: string) =>
  schema.safeParse(readNumber(text)).data;
export const textIn = (schema: z.ZodType<string>) => (text: string) => schema.safeParse(text.trim()).data;
