import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textRuns } from '../../src/renderer/session/approval/text-runs.ts';
import { diffLines } from '../../src/renderer/session/stage/diff-lines.ts';
import { closeUpOf } from '../../src/renderer/widgets/marks.ts';

test('overlapping spans mark exactly their text', () => {
  const findings = [{ span: { start: 6, end: 12 } }, { span: { start: 9, end: 14 } }, {}];
  const runs = textRuns('ls && rm -rf x; pwd', findings);
  expect(
    runs
      .filter(({ risky }) => risky)
      .map(({ text }) => text)
      .join(''),
  ).toBe('rm -rf x');
});

test('no spans can hide, repeat or split a character', () => {
  const offset = fc.integer({ min: -5, max: 40 });
  const findings = fc.array(fc.record({ span: fc.record({ start: offset, end: offset }) }));
  const property = fc.property(fc.string({ unit: 'binary' }), findings, (text, spans) => {
    const parts = textRuns(text, spans).map((run) => run.text);
    expect(parts.join('')).toBe(text);
    expect(parts.every((part) => part.isWellFormed())).toBe(true);
  });
  fc.assert(property, { seed: 1 });
});

test('a close-up holds its target and stays inside the picture', () => {
  const picture = { width: 1280, height: 800 };
  const point = fc.record({ x: fc.nat(1279), y: fc.nat(799) });
  const property = fc.property(point, point, (from, to) => {
    const cases = [
      { crop: closeUpOf({ type: 'point', at: from }, picture), points: [from] },
      { crop: closeUpOf({ type: 'drag', from, to }, picture), points: [from, to] },
    ];
    return cases.every(({ crop: { x, y, width, height }, points }) => {
      const inside = x >= 0 && y >= 0 && x + width <= 1280.001 && y + height <= 800.001;
      return (
        inside && points.every((at) => at.x >= x && at.x <= x + width && at.y >= y && at.y <= y + height)
      );
    });
  });
  fc.assert(property, { seed: 1 });
});

test('a diff keeps changed lines that look like its header', () => {
  expect(diffLines('--- a\n+++ b\n@@ -7,2 +9,2 @@\n same\r\n--- old\n+++ new\n')).toEqual([
    { kind: 'same', text: 'same', number: 9 },
    { kind: 'removed', text: '-- old', number: 8 },
    { kind: 'added', text: '++ new', number: 10 },
  ]);
});
