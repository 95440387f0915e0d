import type { FindSecrets } from '../model.ts';
import { numbersFrom, pdfium, textFrom } from './pdfium.ts';

/** In the page's points, where y goes up. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** A letter, or a whole field or comment. White space has no box. */
export interface Glyph {
  text: string;
  box?: Box;
  /** Quarter turns against the clock. */
  turns: number;
  secret?: boolean;
}

const ANNOTATION = { link: 2, popup: 16, widget: 20, unseenFlags: 2 | 32 };
const FIELD = { button: 1, checkBox: 2, radio: 3, passwordFlag: 1 << 13 };

function boxFrom(write: (pointer: number) => unknown): Box {
  const [x1 = 0, y1 = 0, x2 = 0, y2 = 0] = numbersFrom('float', 4, write);
  return { left: Math.min(x1, x2), right: Math.max(x1, x2), bottom: Math.min(y1, y2), top: Math.max(y1, y2) };
}

function placeOf(text: number, index: number): Pick<Glyph, 'box' | 'turns'> {
  const [a = 1, b = 0, c = 0, d = 1] = numbersFrom('float', 6, (at) =>
    pdfium.FPDFText_GetMatrix(text, index, at),
  );
  const turns = (Math.round(Math.atan2(b, a) / (Math.PI / 2)) + 4) % 4;
  const box = boxFrom((at) => pdfium.FPDFText_GetLooseCharBox(text, index, at));
  const size = Math.abs(pdfium.FPDFText_GetFontSize(text, index)) * Math.hypot(c, d);
  const [low, high] = turns % 2 ? (['left', 'right'] as const) : (['bottom', 'top'] as const);
  if (size < 2 || box[high] - box[low] <= 1.3 * size) return { box, turns };
  // Some fonts claim the height of their tallest sign, which would join a line to its neighbours.
  const origin = numbersFrom('double', 2, (at) => pdfium.FPDFText_GetCharOrigin(text, index, at, at + 8));
  const start = (origin[1 - (turns % 2)] ?? 0) - (turns === 0 || turns === 3 ? 0.25 : 0.95) * size;
  return { box: { ...box, [low]: start, [high]: start + 1.2 * size }, turns };
}

function letters(page: number): Glyph[] {
  const text = pdfium.FPDFText_LoadPage(page);
  const glyphs: Glyph[] = [];
  for (let index = 0, count = pdfium.FPDFText_CountChars(text); index < count; index++) {
    const code = pdfium.FPDFText_GetUnicode(text, index);
    // A hyphen at the end of a line has a code of its own, and no line break after it.
    const broken = code === 2 && pdfium.FPDFText_IsHyphen(text, index) === 1;
    const letter = broken ? '-' : code <= 0x10ffff ? String.fromCodePoint(code) : '\ufffd';
    if (/\s/.test(letter)) {
      if (letter !== '\r') glyphs.push({ text: letter === '\n' ? letter : ' ', turns: 0 });
      continue;
    }
    glyphs.push({
      text: letter
        .replace(/\p{Cc}/u, '\ufffd')
        .replace(/[\ufb00-\ufb06]/, (joined) => joined.normalize('NFKC')),
      ...placeOf(text, index),
    });
    if (broken) glyphs.push({ text: '\n', turns: 0 });
  }
  pdfium.FPDFText_ClosePage(text);
  return glyphs;
}

function fieldText(form: number, annotation: number): string {
  const type = pdfium.FPDFAnnot_GetFormFieldType(form, annotation);
  if (type === FIELD.checkBox || type === FIELD.radio)
    return pdfium.FPDFAnnot_IsChecked(form, annotation) ? '[x]' : '[ ]';
  if (type === FIELD.button || pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & FIELD.passwordFlag)
    return '';
  return textFrom((at, length) => pdfium.FPDFAnnot_GetFormFieldValue(form, annotation, at, length));
}

function annotationText(form: number, annotation: number): string {
  const type = pdfium.FPDFAnnot_GetSubtype(annotation);
  const unseen = pdfium.FPDFAnnot_GetFlags(annotation) & ANNOTATION.unseenFlags;
  if (unseen || type === ANNOTATION.link || type === ANNOTATION.popup) return '';
  if (type === ANNOTATION.widget) return fieldText(form, annotation);
  const note = textFrom((at, length) => pdfium.FPDFAnnot_GetStringValue(annotation, 'Contents', at, length));
  return note.trim() && `[Comment: ${note}]`;
}

/** What was filled into a form, and comments, are not part of a page's own text. */
function annotations(page: number, form: number): Glyph[] {
  return Array.from({ length: pdfium.FPDFPage_GetAnnotCount(page) }, (_, index): Glyph[] => {
    const annotation = pdfium.FPDFPage_GetAnnot(page, index);
    const text = annotationText(form, annotation).replace(/\s*[\r\n]\s*/g, ' ');
    const box = boxFrom((at) => pdfium.FPDFAnnot_GetRect(annotation, at));
    pdfium.FPDFPage_CloseAnnot(annotation);
    const turns = pdfium.FPDFPage_GetRotation(page);
    return text
      ? [
          { text: '\n', turns },
          { text, box, turns },
        ]
      : [];
  }).flat();
}

/** In the order in which they were written, with each secret's letters replaced by its placeholder. */
export async function glyphsOf(page: number, form: number, findSecrets: FindSecrets): Promise<Glyph[]> {
  const glyphs = [...letters(page), ...annotations(page, form)];
  const whole = glyphs.map(({ text }) => text).join('');
  const spans = await findSecrets(whole);
  if (spans.length === 0) return glyphs;
  const shown = whole.split('');
  const hidden = new Uint8Array(whole.length);
  for (const { start, end, placeholder } of spans.sort((a, b) => a.start - b.start || b.end - a.end)) {
    for (let at = start; at < end; at++) {
      if (!hidden[at] && whole[at] !== '\n') shown[at] = at === start ? placeholder : '';
      hidden[at] = 1;
    }
  }
  let end = 0;
  return glyphs.map((glyph) => {
    const start = end;
    end += glyph.text.length;
    return {
      ...glyph,
      text: shown.slice(start, end).join(''),
      secret: hidden.subarray(start, end).includes(1),
    };
  });
}
