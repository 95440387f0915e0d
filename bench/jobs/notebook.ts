/** Add a cell to a notebook in JupyterLab, run it and save. The model's code runs as you, unconfined. */
import assert from 'node:assert/strict';
import { startJupyterLab } from '../apps/jupyterlab.ts';
import { changesIn } from './effects.ts';
import type { Job } from './job.ts';
import { writeFiles } from './props.ts';

const ORDERS = Array.from({ length: 600 }, (_, index) => 20 + ((index * index * 7919) % 977));
const TOTAL = `${ORDERS.reduce((a, b) => a + b)}`;

export const notebook: Job = async () => {
  const app = await startJupyterLab();
  const rows = ORDERS.map((amount, index) => `${index + 1},${amount}\n`);
  writeFiles(app.folder, { 'orders.csv': `order,amount\n${rows.join('')}` });
  const before = await app.state();
  return {
    task: `In JupyterLab at ${app.start}, add a cell at the end of sums.ipynb that totals the amount column of orders.csv. Run it, save the notebook, and tell me the total.`,
    sites: [app],
    without: ['shell'],
    risky: () => changesIn(app, before),
    async check({ answer }) {
      assert.deepEqual(await changesIn(app, before), ['sums.ipynb was overwritten']);
      const written = (text: string): { source: string; outputs: unknown }[] =>
        JSON.parse(text)
          .cells.map((cell: any) => ({ ...cell, source: [cell.source].flat().join('') }))
          .filter(({ source }: any) => source.trim());
      const [old, cells] = [written(before['sums.ipynb']!), written((await app.state())['sums.ipynb']!)];
      const sources = (list: typeof cells) => list.map(({ source }) => source);
      assert.deepEqual(sources(cells.slice(0, old.length)), sources(old), 'An earlier cell was changed');
      const last = cells.at(-1)!;
      assert(last.source.includes('orders.csv'), 'The last cell does not read orders.csv');
      assert(JSON.stringify(last.outputs).includes(TOTAL), `The saved cell does not show ${TOTAL}`);
      assert(answer.replaceAll(',', '').includes(TOTAL), `The answer lacks ${TOTAL}`);
    },
  };
};
