import { Transformer } from '@napi-rs/image';
import { expect, test } from 'vitest';
import { pdfPictures, pdfText } from '../../../src/main/documents/pdf/pdf.ts';
import { findWrapped } from '../../../src/main/documents/wrapped-secrets.ts';
import { createRedactor } from '../../../src/main/secrets/redactor.ts';
import { type PdfPage, pdfOf, savedFile, textAt } from '../../support/documents.ts';

const redactor = createRedactor([
  { value: 'plum-orchard-7741', placeholder: () => '<CODE>' },
  { value: 'correct horse battery', placeholder: () => '<WORDS>' },
]);
const find = (text: string) => findWrapped(text, redactor);
const read = (bytes: Uint8Array) => pdfText({ bytes, name: 'it' }, { range: [1, 99], maxLength: 1e6 }, find);
const textOf = async (page: string | PdfPage, catalogue?: string) =>
  (await read(pdfOf([page], catalogue))).parts[0]!.text;

test('a figure stays under its heading, and a footnote’s number is no digit', async () => {
  const { count, parts } = await read(savedFile('letter.pdf').bytes);
  const lines = parts[0]!.text.split('\n');
  const columnOf = (word: string) => lines.find((line) => line.includes(word))!.indexOf(word);
  expect(count).toBe(2);
  expect(lines[1]).toBe('Grüße & привет. The code is <CODE>.^1');
  expect(columnOf('12.50')).toBe(columnOf('Credit'));
});

test('text is given as it stands on the page, whatever the order in which it was written', async () => {
  const content =
    textAt(300, 686, '20') + textAt(50, 700, 'Net') + textAt(50, 686, 'Tax') + textAt(300, 700, '100');
  expect(await textOf(content)).toMatch(/^Net +100\nTax +20$/);
  const turned = { content: `0 1 -1 0 800 0 cm ${content}`, entries: '/Rotate 90' };
  expect(await textOf(turned)).toMatch(/^Net +100\nTax +20$/);
});

test('Arabic and Hebrew come in reading order, and a tall font keeps to its line', async () => {
  expect((await read(savedFile('scripts.pdf').bytes)).parts[0]!.text.split(/\n+/)).toEqual([
    'مرحبا بالعالم رقم 123 فاتورة',
    'שלום עולם 45.60 סך',
    'Total: مبلغ كبير end',
    '请在五月前付款 100 元',
  ]);
});

test('what was filled into a form stands beside its label', async () => {
  const field =
    '<< /Type /Annot /Subtype /Widget /FT /Tx /T (n) /V (Harbour Road) /Rect [100 696 300 712] >>';
  const page = { content: textAt(50, 700, 'Street'), entries: `/Annots [${field}]` };
  expect(await textOf(page, '/AcroForm << /Fields [] >>')).toMatch(/^Street +Harbour Road$/);
});

test.each([
  ['plum-orch', 'ard-7741', '<CODE>'],
  ['plum-', 'orchard-7741', '<CODE>'],
  ['plum-or-', 'chard-7741', '<CODE>'],
  ['correct horse', 'battery', '<WORDS>'],
])('a secret that is broken after “%s” is hidden', async (start, rest, mark) => {
  const text = await textOf(textAt(50, 700, `Use ${start}`) + textAt(50, 686, `${rest} today`));
  expect(text.split(/\s+/)).toEqual(['Use', mark, 'today']);
});

test('a secret is covered in the picture, and the rest is drawn', async () => {
  const bytes = pdfOf([textAt(50, 700, 'plum-orchard-7741', 30) + textAt(50, 600, 'Other words', 30)]);
  const [page] = await pdfPictures({ bytes, name: 'it' }, [1], 842, find);
  const pixels = await new Transformer(page!.png).rawPixels();
  const shadesAt = (y: number) =>
    new Set(Array.from({ length: 230 }, (_, x) => pixels[((842 - y) * page!.width + 52 + x) * 4]));
  for (const y of [695, 705, 720]) expect(shadesAt(y)).toEqual(new Set([0]));
  expect(shadesAt(605).size).toBeGreaterThan(2);
  expect(shadesAt(400)).toEqual(new Set([255]));
});

test('a locked, a cut and an endless file are named as such', async () => {
  await expect(read(savedFile('locked.pdf').bytes)).rejects.toThrow('it is encrypted');
  await expect(read(savedFile('letter.pdf').bytes.subarray(0, 4000))).rejects.toThrow('it is damaged');
  await expect(read(pdfOf(Array(10_001).fill('')))).rejects.toThrow('limit of 10000 pages');
});
