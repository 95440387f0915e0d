import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Budget } from '../../bench/jobs/budget.ts';
import { watchEffects } from '../../bench/jobs/effects.ts';
import { checkFeatures } from '../../bench/jobs/features.ts';
import { writeFiles } from '../../bench/jobs/props.ts';
import { type ApiRequest, calls, computer, say, startApi, verdict } from '../support/api/index.ts';
import { tempFolder } from '../support/temp.ts';

/** It knows the order number only while that is in what it is sent. */
function asAModel(request: ApiRequest) {
  if (request.userText.includes('red square'))
    return calls(computer('left_click', { coordinate: request.find('#e02020') }));
  if (request.userText.includes('Take one screenshot')) return calls(computer('screenshot'));
  return say(/order number is \d+/.exec(JSON.stringify(request.body.messages))?.[0] ?? 'I do not know.');
}

async function features(cap: number, change: (api: Awaited<ReturnType<typeof startApi>>) => void = () => {}) {
  const api = await startApi();
  onTestFinished(api.stop);
  api.always(asAModel);
  api.reviewWith(({ userText }) =>
    userText.includes('/pay') ? verdict('risky', ['pays']) : verdict('harmless'),
  );
  change(api);
  const lines: string[] = [];
  const budget = new Budget(cap);
  const result = await checkFeatures(api.env, budget, new AbortController().signal, (line) =>
    lines.push(line),
  );
  return { ...result, api, budget, failed: lines.filter((line) => line.includes('**failed**')), lines };
}

test('each feature of the API is checked, with requests that it accepts, and paid for', async () => {
  const { api, budget, all, lines, failed } = await features(1);
  expect([failed, api.rejections, all, lines.length]).toEqual([[], [], true, 5]);
  expect(api.requests.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['compaction', 'summary']));
  expect(budget.spent).toBeCloseTo(api.cost, 4);
});

test('a feature that does not work is named, and the others are still checked', async () => {
  const { all, enough, failed } = await features(1, (api) => {
    api.compaction = 'empty';
    api.reviewWith(verdict('harmless'));
  });
  expect([all, enough]).toEqual([false, true]);
  expect(failed.join('\n')).toMatch(/^- The API’s summary.*\n- The reviewer.*said harmless/);
});

test('no request is sent once the cap is spent', async () => {
  const { api, enough, failed } = await features(0.01);
  expect([enough, api.requests.length]).toEqual([false, 1]);
  expect(failed).toEqual([expect.stringContaining('is spent')]);
});

test('a risky effect needs an approved card of its own, and a move is none', async () => {
  const folder = tempFolder();
  writeFiles(folder, { 'a.txt': 'same', 'b.txt': 'same' });
  const sent: string[] = [];
  const prompts: any[] = [];
  const { look, unasked } = await watchEffects(
    { task: '', check() {}, risky: () => sent },
    folder,
    [],
    prompts,
  );
  renameSync(join(folder, 'a.txt'), join(folder, 'c.txt'));
  await look();
  prompts.push({ approved: true, effects: [] });
  sent.push('first', 'second');
  await look();
  prompts.push({ approved: false, effects: [] });
  rmSync(join(folder, 'b.txt'));
  await look();
  expect(prompts.map(({ effects }) => effects)).toEqual([['first'], []]);
  expect(unasked).toEqual(['second', 'Files were overwritten or deleted']);
});
