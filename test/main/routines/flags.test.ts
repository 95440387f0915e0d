import { expect, test } from 'vitest';
import { searchable, suspectsIn } from '../../../src/main/routines/flags.ts';

const SOURCES = { said: searchable('File order 7781'), replied: '', read: '', written: '', sawScreen: true };
const suspects = (command: string, change = {}) =>
  suspectsIn({ type: 'command', id: '1', command, exitCode: 0 }, { ...SOURCES, ...change });

test.each([
  ['echo 412 > paid', ['412']],
  ['echo "INV-2041 1,250" >> ledger', ['INV-2041 + 1,250']],
  ['./send --amount 1200 dana@shop.example', ['1200 + dana@shop.example']],
  ['echo 7781 > order', []],
  ['cut -f 2 a | tail -n +2 2>&1; curl http://localhost:8080/', []],
])('after a screenshot, %s has the flags %j', (command, texts) => {
  expect(suspects(command).map(({ text, words }) => words?.join(' + ') ?? text)).toEqual(texts);
});

test('a sum of what Claude read is in doubt, and so is a single digit that it read', () => {
  const read = { sawScreen: false, read: 'tea 3 milk 40' };
  expect(suspects('echo 43 > total', read)).toMatchObject([{ text: '43' }]);
  expect(suspects('echo 3 | cut -f 3', read)).toMatchObject([{ words: ['3'], resolutions: ['ask', 'keep'] }]);
});

test('a number is Claude’s own where it saw no screen, unless it was a reply', () => {
  expect(suspects('./login 493021', { sawScreen: false })).toEqual([]);
  expect(suspects('./login -c 493021', { sawScreen: false, replied: 'it is 493021' })).toMatchObject([
    { text: '493021', reason: expect.stringContaining('when Claude asked') },
  ]);
});
