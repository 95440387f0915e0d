import { expect, test } from 'vitest';
import { momentWords, whenWords } from '../../src/renderer/routines/when-words.ts';

test.each([
  [{ repeat: 'weekly', days: [5, 1] }, 'Every Monday and Friday'],
  [{ repeat: 'weekly', days: [1, 2, 3, 4, 5] }, 'Every weekday'],
  [{ repeat: 'monthly', day: 22 }, 'On the 22nd of every month'],
  [{ repeat: 'monthly', day: 31 }, 'On the last day of every month'],
])('%j reads as “%s”', (when: any, words) => {
  expect(whenWords({ ...when, time: '17:00' })).toBe(`${words} at 17:00`);
});

test.each([
  ['2026-12-21T14:59Z', 'today 23:59'],
  ['2026-12-21T15:00Z', 'tomorrow 00:00'],
  ['2026-12-25T08:00Z', 'Friday 17:00'],
  ['2026-12-28T08:00Z', '28 Dec 17:00'],
  ['2026-12-18T08:00Z', '18 Dec 17:00'],
  ['2027-01-04T08:00Z', '4 Jan 2027 17:00'],
])('%s is “%s” on a Monday in Tokyo', (at, words) => {
  expect(momentWords(Date.parse(at), { zone: 'Asia/Tokyo', today: '2026-12-21' })).toBe(words);
});
