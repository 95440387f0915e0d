import { expect, test } from 'vitest';
import { formatBytes } from '../../src/shared/text.ts';

test.each([
  [999, '999 B'],
  [1500, '1.5 kB'],
  [999_499, '999 kB'],
  [999_500, '1 MB'],
  [999_500_000, '1 GB'],
  [12_300_000_000, '12 GB'],
])('%i bytes read as %s', (bytes, words) => {
  expect(formatBytes(bytes)).toBe(words);
});
