import { counted } from '../../../shared/text.ts';
import { drawPages, readDocument } from '../../documents/documents.ts';
import type { DocumentFile, DocumentText, PartRange } from '../../documents/model.ts';
import type { ImageLimits } from '../../model/models.ts';
import type { SecretSet } from '../../secrets/secret-set.ts';
import { CLIPPED, RESULT_LIMIT, sliceWhole } from '../shell/clip.ts';
import type { ActionResult } from '../tool.ts';
import { pictureOf } from './image.ts';

/** About 130 dots an inch on A4, at which small print can still be read. */
const LONG_EDGE = 1540;
const MAX_PICTURES = 4;
/** A scan with more text than this has been through recognition. Less may be only a stamp. */
const RECOGNISED_LENGTH = 200;
/** A single page cannot be asked for in pieces, so it may take more than other results. */
const MAX_PART_LENGTH = 3 * RESULT_LIMIT;
const LISTED_SHEETS = 100;

interface Viewing {
  secrets: SecretSet;
  limits: ImageLimits;
  signal: AbortSignal;
  /** What the tool calls its range. */
  rangeName: string;
}

type Part = DocumentText['parts'][number];

const needsPicture = ({ scanned, text }: Part): boolean =>
  scanned === true && text.replace(/[^\p{L}\p{N}]/gu, '').length < RECOGNISED_LENGTH;

function heading({ kind, unit, count, contents }: DocumentText, rangeName: string): string {
  const sheets = contents.slice(0, LISTED_SHEETS).map(({ title, number }) => `${number} “${title}”`);
  const listed = contents.length > 1 ? ` Sheets by ${rangeName}: ${sheets.join(', ')}.` : '';
  return `[A ${kind} of ${counted(count, unit)}.${listed}]`;
}

function partText(part: Part, pictured: boolean, rangeName: string): string {
  const { title, text, number, scanned } = part;
  const hint =
    scanned && !pictured ? ` (mostly a picture, which ${rangeName} [${number}, ${number}] shows)` : '';
  const body = text.length > MAX_PART_LENGTH ? sliceWhole(text, 0, MAX_PART_LENGTH) + CLIPPED : text;
  return `--- ${title}${hint} ---\n${body || (pictured ? '[No text, only this picture.]' : '[Empty.]')}`;
}

/** A range's `last` may be -1. A range of one page of a PDF adds its picture, as every scan does. */
export async function viewDocument(
  file: DocumentFile,
  range: PartRange | undefined,
  { secrets, limits, signal, rangeName }: Viewing,
): Promise<ActionResult> {
  const [first, given] = range ?? [1, -1];
  const last = given === -1 ? Number.POSITIVE_INFINITY : given;
  const document = await readDocument(
    file,
    { range: [first, last], maxLength: RESULT_LIMIT },
    { secrets, signal },
  );
  const wanted = document.parts.filter(
    (part) => needsPicture(part) || (document.kind === 'PDF' && first === last),
  );
  const parts = document.parts.filter(({ number }) => number < (wanted[MAX_PICTURES]?.number ?? last + 1));
  const pages = wanted.slice(0, MAX_PICTURES).map(({ number }) => number);
  const longEdge = Math.min(LONG_EDGE, limits.longEdge);
  const drawn = pages.length > 0 ? await drawPages(file, { pages, longEdge }, { secrets, signal }) : [];

  const content: ActionResult['content'] = [];
  let texts = [heading(document, rangeName)];
  for (const part of parts) {
    const page = drawn[pages.indexOf(part.number)];
    texts.push(partText(part, page !== undefined, rangeName));
    if (!page) continue;
    content.push(texts.join('\n'), (await pictureOf(page.png, file.name, limits)).picture);
    texts = [];
  }
  const next = first + parts.length;
  if (next <= Math.min(last, document.count)) texts.push(`${CLIPPED} ${rangeName} reads on from ${next}.`);
  if (texts.length > 0) content.push(texts.join('\n'));
  return { content, ...(pages.length === 0 && { view: { type: 'text', text: texts.join('\n') } }) };
}
