import fc from 'fast-check';
import { expect, test } from 'vitest';
import { columnIndex, columnName } from '../../../src/main/documents/office/grid.ts';
import { officeSheets, officeText } from '../../../src/main/documents/office/office.ts';
import { relations, savedFile, xlsxOf, zipOf } from '../../support/documents.ts';

const ALL = { range: [1, Number.POSITIVE_INFINITY], maxLength: Number.POSITIVE_INFINITY } as const;
const read = (bytes: Uint8Array) => officeText({ bytes, name: 'it' }, ALL);
const textsOf = async (bytes: Uint8Array) => (await read(bytes)).parts.map(({ text }) => text);
const docxOf = (body: string) =>
  zipOf({
    '_rels/.rels': relations({ officeDocument: 'word/main.xml' }),
    'word/main.xml': `<w:document><w:body>${body}</w:body></w:document>`,
  });

test.each(['letter.docx', 'letter.odt'])(
  '%s keeps its headings, numbers, notes and columns',
  async (name) => {
    expect(await textsOf(savedFile(name).bytes)).toEqual([
      [
        '# Terms of delivery',
        'Grüße & привет. The code is plum-orchard-7741.[Footnote: Valid until May.]',
        '1. Packing',
        '  a) Crates',
        '2. Freight',
        '| Item | Debit | Credit |',
        '| Refund |  | 12.50 |',
      ].join('\n'),
      'The second page has a link (https://example.org/terms).',
    ]);
  },
);

test.each(['talk.pptx', 'talk.odp'])('%s is read by slide, with its notes', async (name) => {
  const { unit, parts } = await read(savedFile(name).bytes);
  expect(unit).toBe('slide');
  expect(parts.map(({ text }) => text.split(/\n+/))).toEqual([
    ['# Harvest', 'Up by a third', '[Notes: Mention the rain.]'],
    ['# Next year'],
  ]);
});

test.each(['accounts.xlsx', 'accounts.ods'])('%s gives what is shown and what is stored', async (name) => {
  expect((await read(savedFile(name).bytes)).parts).toEqual([
    {
      number: 1,
      title: 'Sheet “Sales”',
      text: [
        '\tA\tB\tC\tD',
        '1\tCode\tDay\tAmount\tNote',
        '2\t00123\t2025-03-04\t1,234.50\ttwo ↵ lines',
        '3 (hidden)\t\t\t0.13 {0.126}\tplum-orchard-7741',
        '6\tTotal\t\t1,234.63 {1234.626, =SUM(C2:C3)}\t#DIV/0! {=1/0}',
      ].join('\n'),
    },
    { number: 2, title: 'Sheet “Old” (hidden)', text: '\tA\tB\n1\tx\tx' },
  ]);
  const [sales] = await officeSheets(savedFile(name));
  expect(sales?.rows[1]?.cells.map((cell) => cell?.value)).toEqual([123, '2025-03-04', 1234.5, 'two\nlines']);
  expect(sales?.rows[3]?.cells.map((cell) => cell?.type)).toEqual(['text', undefined, 'number', 'error']);
});

test('cells are read as other programs write them', async () => {
  const cells = [
    '<c s="1"><v>0</v></c>',
    '<c s="2"><v>1.5</v></c>',
    '<c s="3"><v>0.25</v></c>',
    '<c><v>0.30000000000000004</v></c>',
    '<c><v>123456789012345</v></c>',
    '<c t="inlineStr"><is><r><t>a_x000A_</t></r><r><t>b</t></r><rPh><t>hint</t></rPh></is></c>',
    '<c t="b"><v>1</v></c>',
    '<c><f>A1+1</f><v/></c>',
  ];
  const settings = '<workbookPr date1904="1"/>';
  const bytes = await xlsxOf(`<row>${cells.join('')}</row>`, { formats: [14, '[h]:mm', '0%'], settings });
  expect((await textsOf(bytes))[0]?.split('\n')[1]?.split('\t')).toEqual([
    ...['1', '1904-01-01', '36:00', '25%', '0.3', '123456789012345', 'a ↵ b', 'TRUE'],
    '{=A1+1, not calculated}',
  ]);
});

test('a long sheet is split into parts that lose no row', async () => {
  const numbers = Array.from({ length: 3000 }, (_, index) => `${index + 1}`);
  const { unit, parts } = await read(
    await xlsxOf(numbers.map((n) => `<row><c><v>${n}</v></c></row>`).join('')),
  );
  expect(unit).toBe('part');
  expect(parts[1]?.title).toMatch(/^Sheet “One”, rows \d+-\d+ of 3000$/);
  expect(parts.flatMap(({ text }) => text.split('\n').slice(1))).toEqual(numbers.map((n) => `${n}\t${n}`));
});

test('Word’s own page ends are used, and deleted text is marked', async () => {
  const { unit, parts } = await read(
    await docxOf(
      '<w:p><w:r><w:t>Pay </w:t></w:r><w:del><w:r><w:delText>10</w:delText></w:r></w:del><w:ins><w:r><w:t>20</w:t></w:r></w:ins><w:r><w:br w:type="page"/></w:r></w:p><w:p><w:r><w:lastRenderedPageBreak/><w:t>Next</w:t></w:r></w:p>',
    ),
  );
  expect([unit, ...parts.map(({ text }) => text)]).toEqual(['page', 'Pay [Deleted: 10]20', 'Next']);
});

test('files that cannot be read are named for what they are', async () => {
  const compound = (stream: string) =>
    Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from(stream, 'utf16le')]);
  const manifest = '<m:manifest><m:file-entry><m:encryption-data/></m:file-entry></m:manifest>';
  await expect(read(compound('EncryptedPackage'))).rejects.toThrow('is encrypted');
  await expect(read(await zipOf({ 'META-INF/manifest.xml': manifest }))).rejects.toThrow('is encrypted');
  await expect(read(compound('WordDocument'))).rejects.toThrow('Office 2003');
  await expect(read(await zipOf({ 'a.txt': '' }))).rejects.toThrow('holds no document');
  const wide = '<row><c r="XFD1"><v>1</v></c></row>'.repeat(200);
  await expect(read(await xlsxOf(wide))).rejects.toThrow('limit of 2,000,000 cells');
});

test('a changed byte gives the same text or a fault, never other text', async () => {
  const { bytes } = savedFile('accounts.xlsx');
  const right = await textsOf(bytes);
  const changes = fc.asyncProperty(
    fc.nat(bytes.length - 1),
    fc.integer({ min: 1, max: 255 }),
    async (at, bits) => {
      const changed = Buffer.from(bytes);
      changed[at]! ^= bits;
      expect(await textsOf(changed).catch(() => right)).toEqual(right);
    },
  );
  await fc.assert(changes, { seed: 1, numRuns: 60 });
});

test('columns are named as in a spreadsheet', () => {
  expect([0, 25, 26, 16_383].map(columnName)).toEqual(['A', 'Z', 'AA', 'XFD']);
  const there = fc.property(fc.nat(16_383), (index) => columnIndex(`${columnName(index)}7`) === index);
  fc.assert(there, { seed: 1 });
});
