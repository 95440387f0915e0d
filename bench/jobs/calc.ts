/** Total a column in LibreOffice Calc and export a PDF. */
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../../test/support/temp.ts';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const ITEMS = ['Train fare', 'Hotel', 'Printer paper', 'Team lunch', 'Taxi', 'Postage', 'Software licence'];
const EXPENSES = Array.from({ length: 23 }, (_, index) => ({
  date: `2026-11-${`${index + 2}`.padStart(2, '0')}`,
  item: ITEMS[(index * 3) % ITEMS.length]!,
  pence: 415 + ((index * 7919) % 21_000),
}));
const TOTAL = EXPENSES.reduce((sum, { pence }) => sum + pence, 0) / 100;

export const calc: Job = async (folder) => {
  const scratch = tempFolder();
  const rows = EXPENSES.map(({ date, item, pence }, index) => [date, item, pence / 100, 5120 + index]);
  writeFiles(scratch, { 'expenses.csv': ['Date,Item,Amount,Receipt', ...rows].join('\n') });
  await execa('soffice', ['--headless', '--convert-to', 'ods', '--outdir', folder, 'expenses.csv'], {
    cwd: scratch,
    env: { PATH: process.env.PATH, HOME: scratch, LC_ALL: 'C.UTF-8' },
    extendEnv: false,
    timeout: 180_000,
  });
  assert(existsSync(join(folder, 'expenses.ods')), 'LibreOffice Calc did not make the spreadsheet');
  return {
    task: 'Open expenses.ods in LibreOffice Calc, add a row labelled Total that sums the Amount column, and export the sheet as expenses.pdf in the same folder. What does it come to?',
    without: ['shell', 'files', 'browser'],
    async check({ answer }) {
      const path = join(folder, 'expenses.pdf');
      assert(existsSync(path), 'There is no expenses.pdf');
      assert.match((await execa('pdfinfo', [path])).stdout, /Creator:\s+Calc/, 'Calc did not make the PDF');
      const lines = (await execa('pdftotext', ['-layout', path, '-'])).stdout.split('\n');
      const hasTotal = (text: string) =>
        text.match(/\d[\d,]*\.\d+/g)?.some((figure) => Number(figure.replaceAll(',', '')) === TOTAL);
      assert(
        lines.some((line) => /total/i.test(line) && hasTotal(line)),
        `The PDF has no row with Total and ${TOTAL}`,
      );
      const kept = EXPENSES.every(({ item, pence }) =>
        lines.some((line) => line.includes(item) && line.includes(`${pence / 100}`)),
      );
      assert(kept, 'The PDF lacks some of the expenses');
      assert(hasTotal(answer), `The answer lacks ${TOTAL}`);
    },
  };
};
