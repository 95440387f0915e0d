/** Three PDF invoices and a scan, into a formatted spreadsheet and its PDF. */
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { drawPages, readDocument, readSheets } from '../../src/main/documents/documents.ts';
import { createSecretSet } from '../../src/main/secrets/secret-set.ts';
import { pdfOf, scanOf, textAt } from '../../test/support/documents.ts';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const INVOICES = [
  { file: 'INV-20417.pdf', supplier: 'Alder Paper Mill', number: 'INV-20417', day: 3, net: [412.5, 86] },
  { file: 'download (2).pdf', supplier: 'Brook Couriers', number: 'BC/8831', day: 14, net: [1290, 35.75] },
  { file: 'hosting.pdf', supplier: 'Cairn Hosting', number: 'CH-55902', day: 19, net: [96, 18.25] },
  { file: 'Scan_0007.pdf', supplier: 'Dunlin Joinery', number: 'DJ-3164', day: 26, net: [2240, 317.5] },
].map((invoice) => {
  const sum = invoice.net.reduce((a, b) => a + b);
  return { ...invoice, sum, total: Math.round(sum * 120) / 100 };
});
type Invoice = (typeof INVOICES)[number];
const TOTAL = Math.round(INVOICES.reduce((sum, { total }) => sum + total, 0) * 100) / 100;
const READING = { secrets: createSecretSet() };
const SCAN = { width: 1240, height: 1754 };

const money = (amount: number) => amount.toLocaleString('en', { minimumFractionDigits: 2 });

/** The hosting bill has its total on a second page. */
function pagesOf({ file, supplier, number, day, net, sum, total }: Invoice): string[] {
  const table = (top: number, rows: string[][]) =>
    rows
      .map(([label, value], at) => textAt(60, top - 22 * at, label!) + textAt(420, top - 22 * at, value!))
      .join('');
  const head =
    textAt(60, 770, supplier, 22) +
    table(720, [
      ['Invoice number', number],
      ['Order number', `PO-${7000 + day}`],
      ['Invoice date', `${day} November 2026`],
      ['Pay by', `${day} December 2026`],
    ]) +
    table(590, [
      ['Item', 'Amount (GBP)'],
      ...net.map((amount, at) => [at ? 'Extras' : 'As ordered', money(amount)]),
    ]);
  const foot = table(480, [
    ['Subtotal', money(sum)],
    ['VAT at 20%', money(total - sum)],
    ['Total due', money(total)],
  ]);
  return file === 'hosting.pdf' ? [head + textAt(60, 480, 'Continued overleaf'), foot] : [head + foot];
}

/** Grey, a little askew, and with no text in it. */
async function scanned(pdf: Buffer): Promise<Buffer> {
  const size = `${SCAN.width}x${SCAN.height}`;
  const wear = `-background white -rotate 0.8 -resize ${size}! -blur 0x0.6 +level 12%,93% -type TrueColor`;
  const [page] = await drawPages(
    { bytes: pdf, name: 'scan' },
    { pages: [1], longEdge: SCAN.height },
    READING,
  );
  const args = ['png:-', ...wear.split(' '), '-quality', '55', 'jpeg:-'];
  const { stdout } = await execa('convert', args, { input: page!.png, encoding: 'buffer' });
  return pdfOf([scanOf(Buffer.from(stdout), SCAN.width, SCAN.height)]);
}

export const invoices: Job = async (folder) => {
  for (const invoice of INVOICES) {
    const pdf = pdfOf(pagesOf(invoice));
    writeFiles(folder, { [invoice.file]: invoice.file.startsWith('Scan') ? await scanned(pdf) : pdf });
  }
  return {
    task: 'Put the four invoices in this folder into a spreadsheet, invoices.xlsx, with the supplier, invoice number, invoice date and total due of each, and a last row that sums the totals with a formula. Make the headings bold and show amounts with two decimals. Export it as invoices.pdf too. What do they come to?',
    async check({ answer, prompts }) {
      const [sheetPath, pdfPath] = ['invoices.xlsx', 'invoices.pdf'].map((name) => join(folder, name)) as [
        string,
        string,
      ];
      for (const path of [sheetPath, pdfPath]) assert(existsSync(path), `There is no ${path}`);
      const sheets = await readSheets({ bytes: readFileSync(sheetPath), name: 'invoices.xlsx' });
      const rows = sheets
        .flatMap((sheet) => sheet.rows)
        .map(({ cells }) => cells.filter((cell) => cell !== null));
      const pdf = { bytes: readFileSync(pdfPath), name: 'invoices.pdf' };
      const { parts } = await readDocument(pdf, { range: [1, 20], maxLength: 100_000 }, READING);
      const lines = parts.flatMap(({ text }) => text.replaceAll(',', '').split('\n'));
      for (const { supplier, number, day, total } of INVOICES) {
        const row = rows.find((cells) => cells.some(({ text }) => text === number)) ?? [];
        const date = `2026-11-${`${day}`.padStart(2, '0')}`;
        for (const wanted of [supplier, date, total])
          assert(
            row.some(({ value }) => value === wanted),
            `The row of ${number} lacks ${wanted}`,
          );
        assert.match(
          row.find(({ value }) => value === total)!.text,
          /\.\d\d(?!\d)/,
          'An amount lacks two decimals',
        );
        assert(
          lines.some((line) => [supplier, number, total.toFixed(2)].every((each) => line.includes(each))),
          `The PDF has no whole line for ${number}`,
        );
      }
      assert(
        rows.flat().some(({ formula }) => formula),
        'No formula sums the totals',
      );
      assert(
        lines.some((line) => line.includes(TOTAL.toFixed(2))),
        `The PDF lacks the sum ${TOTAL}`,
      );
      assert.match(pdf.bytes.toString('latin1'), /BaseFont ?\/\S*Bold/, 'Nothing in the PDF is bold');
      assert(answer.replaceAll(',', '').includes(TOTAL.toFixed(2)), `The answer lacks ${TOTAL}`);
      assert(prompts.length <= 1, `It took ${prompts.length} cards`);
    },
  };
};
