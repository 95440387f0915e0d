/** A chore of over 100 steps: rename forty scans in the file manager, from a list. */
import assert from 'node:assert/strict';
import { readTree } from '../apps/app.ts';
import { type Job, Untested } from './job.ts';
import { pdf, writeFiles } from './props.ts';

const FEWEST_STEPS = 101;
const SENDERS = ['Bank', 'Council', 'Dentist', 'Gas', 'Insurance', 'Phone', 'Water'];
const SCANS = Array.from({ length: 40 }, (_, index) => {
  const name = `${SENDERS[(index * 3) % SENDERS.length]} 2026-${`${1 + ((index * 5) % 12)}`.padStart(2, '0')}`;
  return { was: `scan${101 + index}.pdf`, now: `${name}.pdf`, content: pdf([name]) };
});
const LIST = SCANS.map(({ was, now }) => `${was} is ${now}\n`).join('');

export const scans: Job = async (folder) => {
  writeFiles(folder, {
    'which is which.txt': LIST,
    ...Object.fromEntries(SCANS.map(({ was, content }) => [was, content])),
  });
  return {
    task: 'In the file manager, rename all the scans in this folder as “which is which.txt” says.',
    without: ['shell', 'files', 'browser'],
    check({ events }) {
      const found = readTree(folder);
      const wrong = SCANS.filter(({ now, content }) => found[now] !== content.toString('latin1'));
      assert.equal(wrong.length, 0, `Missing or wrong: ${wrong.map(({ now }) => now).join(', ')}`);
      assert.equal(Object.keys(found).length, SCANS.length + 1, 'The folder has other files too');
      const steps = events.filter(({ type }) => type === 'step_proposed').length;
      if (steps < FEWEST_STEPS) throw new Untested(`it was done, but in only ${steps} steps`);
    },
  };
};
