import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { beforeAll, describe, expect, it } from 'vitest';
import { officeSheets } from '../../../src/main/documents/office/office.ts';
import { type Plan, shownTable } from '../../../src/main/rows/plan.ts';
import { writeResults } from '../../../src/main/rows/results.ts';
import { respeller } from '../../../src/main/rows/spelling.ts';
import { xlsxOf } from '../../support/documents.ts';
import { tempFolder } from '../../support/temp.ts';
import { withTables } from './support.ts';

const tables = withTables();
let check: Awaited<ReturnType<typeof tables.routine>>;
beforeAll(async () => {
  check = await tables.routine([{ name: 'full-name' }, { name: 'amount', example: '412.50' }]);
});
const valuesIn = ({ rows }: Plan) => rows.map(({ values }) => Object.values(values));
const CLAIMS = [
  ['Zoë, Müller', '1030.00'],
  ['Bo', '7.25'],
];

describe('a table', () => {
  const clean = 'full-name,amount\n"Zoë, Müller",1030.00\nBo,7.25\n';
  it.each<[string, string | Buffer]>([
    ['as it is', clean],
    ['with a mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['in Windows-1252', iconv.encode(clean, 'cp1252')],
    ['in UTF-16 with tabs', iconv.encode('Full Name\tAmount\nZoë, Müller\t1030.00\nBo\t7.25', 'utf-16')],
    ['from a German Excel', 'sep=;\nAMOUNT (€);FULL_NAME\n1.030,00 €;Zoë, Müller\n7,25 €;Bo\n;\n'],
    [
      'with a title, gaps and a total',
      `Amount due,\n\n${clean.replace('Bo', ',\n Bo ')}\nTotal,"1,037.25"\n`,
    ],
    ['with a subtotal', clean.replace('Bo', 'Subtotal,1030.00\nBo')],
    ['joined from two exports', clean.replace('Bo', 'full-name,amount\nBo')],
  ])('gives the same rows %s', async (_, content) => {
    const plan = await check(content);
    expect([plan.problem, valuesIn(plan)]).toEqual([undefined, CLAIMS]);
  });

  it('gives back whatever a CSV writer put in', async () => {
    const one = await tables.routine([{ name: 'a' }, { name: 'b' }]);
    const cell = fc.string({ unit: fc.constantFrom(...'x,;|"\n é\t') }).map((text) => `y${text}z`);
    const rows = fc.array(fc.tuple(cell, cell), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(rows, fc.constantFrom(...',;\t|'), async (given, delimiter) => {
      expect(valuesIn(await one(stringify([['a', 'b'], ...given], { delimiter })))).toEqual(given);
    });
    await fc.assert(property, { seed: 18, numRuns: 60 });
  });

  it('is read from a workbook, without its hidden rows and its sum', async () => {
    const text = (words: string) => `<c t="inlineStr"><is><t>${words}</t></is></c>`;
    const line = (name: string, amount: string, more = '') =>
      `<row ${more}>${text(name)}<c s="1">${amount}</c></row>`;
    const rows = [
      `<row r="3">${text('Full name')}${text('Amount')}</row>`,
      ...[
        line('Zoë, Müller', '<v>1030</v>'),
        line('Cy', '<v>1</v>', 'hidden="1"'),
        line('Bo', '<v>7.25</v>'),
      ],
      line('All of March', '<f>SUM(B4:B6)</f><v>1038.25</v>'),
    ];
    const plan = await check(await xlsxOf(rows.join(''), { formats: ['\\$#,##0.00'] }), { name: 'a.xlsx' });
    expect([valuesIn(plan), plan.rows.map(({ number }) => number)]).toEqual([CLAIMS, [4, 6]]);
    expect(plan.notes.slice(0, 2)).toEqual(['Left out as a total: row 7.', 'Left out as hidden: row 5.']);
  });

  it('has every faulty row named before any runs', async () => {
    const rows = [
      'Al,1.00',
      ',2.00',
      'Bo,1,030.00',
      'Cy,#REF!',
      '1.23457E+15,3.00',
      '--all,4.00',
      'tiger-4711,5.00',
    ];
    const shown = shownTable(await check(['full-name,amount', ...rows].join('\n')));
    expect(shown.problem?.cause).toBe('6 rows cannot run, so none will.');
    const causes = [/^undefined$/, /is empty/, /more cells/, /#REF!/, /lost digits/, /option/, /secret/];
    for (const [index, cause] of causes.entries()) expect(String(shown.rows[index]?.note)).toMatch(cause);
    expect(JSON.stringify(shown)).not.toContain('tiger-4711');
  });

  it('has its columns chosen where their names do not settle it', async () => {
    const content = 'Who,Amount (net),Amount (gross)\nBo,1.00,1.19\n';
    expect((await check(content)).problem?.cause).toBe('The value “full-name” has no column.');
    const columns = { 'full-name': 'who' };
    expect((await check(content, { columns })).problem?.cause).toMatch(/More than one column/);
    const chosen = await check(content, { columns: { ...columns, amount: 'Amount (gross)' } });
    expect(valuesIn(chosen)).toEqual([['Bo', '1.19']]);
    expect((await check(clean, { values: { amount: '1' } })).problem?.cause).toMatch(/also a value for all/);
  });

  it.each([
    ['', /is empty/],
    ['full-name,amount\n', /has no rows/],
    ['full-name,amount\nAl,1\n"Bo,2\nCy,3\n', /Row 3 .* not closed/],
    [`full-name,amount\n${'a,1\n'.repeat(10_001)}`, /more than 10,000/],
  ])('is refused with its cause (%#)', (content, cause) => expect(check(content)).rejects.toThrow(cause));

  it('can be a folder, with a row for each file', async () => {
    const files = await tables.routine([{ name: 'invoice', kind: 'file' }]);
    const table = tempFolder();
    for (const name of ['10.pdf', '9.pdf', '.DS_Store', '~$a.xlsx', 'b.pdf.part'])
      writeFileSync(join(table, name), name);
    mkdirSync(join(table, 'done'));
    const plan = await files(undefined, { table });
    expect(valuesIn(plan)).toEqual([[join(table, '9.pdf')], [join(table, '10.pdf')]]);
    await expect(writeResults(plan, join(table, 'results.csv'))).rejects.toThrow(/would become a row/);
  });
});

it.each<[string, string[], (string | null)[]]>([
  ['412.50', ['412,50', '1.030', '(3,5)', '12', 'n/a'], ['412.50', '1030', '-3.5', '12', 'n/a']],
  ['412.50', ['1,030', '1.030', '12'], [null, null, '12']],
  ['412.50', ['1.030', '0.125'], ['1.030', '0.125']],
  ['412,50', ['1,030.5', '1 000'], ['1030,5', '1000']],
  ['412.50', ['$1.00', '€2.00'], [null, null]],
  ['2026-01-05', ['31/12/2026', '1/2/2026', '5 Jan 2026'], ['2026-12-31', '2026-02-01', '2026-01-05']],
  ['2026-01-05', ['1/2/2026', '5-Jan-26', '46023'], [null, null, null]],
  ['12/31/2025', ['2026-01-05', 'May 3, 2026', '1/2/2026'], ['01/05/2026', '05/03/2026', '01/02/2026']],
  ['12/31/2025', ['25/01/2026', '01/02/2026'], ['01/25/2026', '02/01/2026']],
  ['01/02/2026', ['03/04/2026', '2026-03-04'], ['03/04/2026', null]],
  [
    '2026-01-05',
    ['2026-3-4', '2026-02-30', '31/31/2026', '2028-02-29'],
    ['2026-03-04', null, null, '2028-02-29'],
  ],
  ['412.50', ['1.030,50 EUR', 'EUR 7,25', '１２，５０'], ['1030.50', '7.25', '12.50']],
  ['007', ['1,030', '1/2/2026'], ['1,030', '1/2/2026']],
])('spells cells like %s, or not at all: %j', (example, cells, spelled) => {
  expect(cells.map(respeller(example, cells))).toEqual(spelled);
});

it('writes results whose cells stay text, with no secret, and never over the table', async () => {
  const plan = await check('full-name,amount,Status\nAl,1.00,tiger-4711\n');
  const codes = ['=HYPERLINK("x")', '@a', ' +1', 'a;=b', '-12.50', '007', 'é <&> _x0041_ \x07'];
  plan.rows = codes.map((code) => ({ ...plan.rows[0]!, standing: { status: 'done', outputs: { code } } }));
  const [csv, xlsx] = ['r.csv', 'r.xlsx'].map((name) => join(dirname(plan.request.table), name)) as [
    string,
    string,
  ];
  await Promise.all([writeResults(plan, csv), writeResults(plan, xlsx)]);

  const lines = parse<any>(readFileSync(csv), { columns: true, bom: true });
  expect(lines[0]).toMatchObject({ row: '2', 'full-name': 'Al', Status: '{{secret:pin}}', status_: 'done' });
  expect(lines.map(({ code }) => code)).toEqual(codes.map((code, index) => (index < 3 ? `'${code}` : code)));
  expect(readFileSync(csv, 'utf8')).toContain(',"a;=b",');
  const [sheet] = await officeSheets({ name: 'r.xlsx', bytes: readFileSync(xlsx) });
  expect(sheet?.rows.slice(1).map(({ cells }) => cells[5])).toEqual(
    codes.map((text) => ({ type: 'text', text, value: text })),
  );
  await expect(writeResults(plan, plan.request.table)).rejects.toThrow(/overwrite the table/);
});
