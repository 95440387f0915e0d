import { expect, test } from 'vitest';
import { newestFirst } from '../../../src/main/util/waiting.ts';

test('the newest work that waits goes next, one at a time, also after a fault', async () => {
  const inLine = newestFirst();
  const seen: string[] = [];
  const work = (name: string) =>
    inLine(async () => {
      seen.push(`${name} starts`);
      await new Promise(setImmediate);
      seen.push(`${name} ends`);
      if (name === 'c') throw new Error(name);
      return name;
    }).catch(() => 'failed');
  expect(await Promise.all(['a', 'b', 'c'].map(work))).toEqual(['a', 'b', 'failed']);
  expect(seen).toEqual(['a starts', 'a ends', 'c starts', 'c ends', 'b starts', 'b ends']);
  expect(await work('d')).toBe('d');
});
