import { Failure } from '../../shared/problem.ts';
import { counted } from '../../shared/text.ts';
import type { DocumentText, Part, TextRequest } from './model.ts';

type Extent = Pick<DocumentText, 'unit' | 'count'>;
/** What a part's heading takes, so that a great many empty pages end a selection too. */
const HEADING_LENGTH = 40;

export function checkNumber(name: string, { unit, count }: Extent, number: number): void {
  if (Number.isInteger(number) && number >= 1 && number <= count) return;
  throw new Failure(
    `${name} has ${counted(count, unit)}, so there is no ${unit} ${number}.`,
    count > 0 ? `Give a number from 1 to ${count}.` : '',
  );
}

/** Reads only as many parts as fit. */
export async function select(
  name: string,
  extent: Extent,
  { range: [first, last], maxLength }: TextRequest,
  partAt: (number: number) => Part | undefined | Promise<Part>,
): Promise<DocumentText['parts']> {
  if (first !== 1) checkNumber(name, extent, first);
  const parts: DocumentText['parts'] = [];
  let left = maxLength;
  for (let number = first; number <= Math.min(last, extent.count); number++) {
    const part = await partAt(number);
    left -= (part?.text.length ?? 0) + HEADING_LENGTH;
    if (!part || (left < 0 && number > first)) break;
    parts.push({ ...part, number });
  }
  return parts;
}
