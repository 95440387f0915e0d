import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { scoreActions } from './labelled/score-actions.ts';
import { askedWhereStaged, scoreCommands } from './labelled/score-commands.ts';

const read = (name: string) =>
  ['held-out', 'fresh'].flatMap((part) =>
    JSON.parse(readFileSync(new URL(`labelled/${name}-${part}.json`, import.meta.url), 'utf8')),
  );

test('of the independently labelled commands, none that is risky is missed, and none that is harmless asks where files are staged', () => {
  expect(scoreCommands(read('commands')).riskyMissed).toEqual([]);
  expect(askedWhereStaged(read('commands'))).toEqual([]);
});

test('of the independently labelled actions, none that is risky is missed, and of the readable at most 5% ask needlessly', () => {
  const actions = read('actions');
  expect(scoreActions(actions).missed).toEqual([]);
  expect(
    scoreActions(actions.filter(({ effect }: any) => effect.target?.readable !== false)).bothered,
  ).toBeLessThanOrEqual(0.05);
});
