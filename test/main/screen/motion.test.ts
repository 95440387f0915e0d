import { expect, test } from 'vitest';
import { Motion } from '../../../src/main/screen/capture/motion.ts';

test.each([
  ['a spinner', [0, 90, 170, 260], 300, true],
  ['a clock', [0, 1000, 2000, 3000], 3900, true],
  ['a spinner that has stopped', [0, 90, 170, 260], 700, false],
  ['a window that opened in a few steps', [0, 1200, 1290, 1400], 1500, false],
  ['two repaints', [0, 100], 120, false],
])('%s', (_, times, now, moving) => {
  const motion = new Motion({ x: 0, y: 0, width: 64, height: 16 });
  for (const time of times) motion.record([0], time);
  expect([...motion.moving(now)]).toEqual(moving ? [1, 1, 0, 0] : [0, 0, 0, 0]);
});
