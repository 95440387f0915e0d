import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { insertAfter, replaceOnce } from '../../../../src/main/tools/editor/changes.ts';
import { unifiedDiff } from '../../../../src/main/tools/editor/diff.ts';
import { decodeText } from '../../../../src/main/tools/editor/encoding.ts';

const file = (text: string) => decodeText(Buffer.from(text), '/f');
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });

test('whatever is taken for text encodes back to the same bytes', () => {
  const pieces = [
    '61',
    '0a',
    '0d',
    'c3a9',
    'e9',
    '80',
    '81',
    'f09f9880',
    'f09f',
    'eda080',
    'efbbbf',
    'fffe',
    '3dd8',
    'c0af',
  ];
  fc.assert(
    fc.property(textOf(...pieces), (hex) => {
      const { text, encode } = decodeText(Buffer.from(hex, 'hex'), '/f');
      expect(Buffer.from(encode(text)).toString('hex')).toBe(hex);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test('a replacement gives the asked text, and leaves the bytes around it', () => {
  const mixed = textOf('a', '\t', '😀', '\n', '\r\n');
  const lf = (text: string) => text.replaceAll('\r\n', '\n');
  fc.assert(
    fc.property(mixed, mixed, mixed, textOf('a', '$&', '\n', '<', '>'), (head, old, tail, next) => {
      const result = replaceOnce(file(`${head}<${old}>${tail}`), '/f', lf(`<${old}>`), next);
      expect([result.slice(0, head.length), result.slice(result.length - tail.length)]).toEqual([head, tail]);
      expect(lf(result)).toBe(lf(head) + next + lf(tail));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\ny\nb', 'a\r\nx\r\ny\r\nb\r\nc\r\n'],
  ['a\r\nb\nc\r\nd', 'a\nb\nc\nd', 'A\nB\nC\nD', 'A\r\nB\nC\r\nD'],
  ['a\r\nb\r\n', '\nb', '', 'a\r\n'],
  ['a\rb\r', 'a\nb', 'x\ny\nz', 'x\ry\rz\r'],
  ['a\r\nb\r\n', 'a\r\n', 'a\n', 'a\nb\r\n'],
])('in %j, %j becomes %j', (text, old, next, expected) => {
  expect(replaceOnce(file(text), '/f', old, next)).toBe(expected);
});

test.each([
  ['', 0, 'x', 'x\n'],
  ['a\nb\n', 0, 'x\n', 'x\na\nb\n'],
  ['a\nb\n', 1, '', 'a\n\nb\n'],
  ['a\nb\n', 2, 'x', 'a\nb\nx\n'],
  ['a\r\nb', 1, 'x\ny', 'a\r\nx\r\ny\r\nb'],
  ['a\r\nb', 2, 'x', 'a\r\nb\r\nx'],
  ['a\rb\r', 1, 'x\n', 'a\rx\rb\r'],
])('in %j, after line %i comes %j', (text, line, next, expected) => {
  expect(insertAfter(file(text), '/f', line, next)).toBe(expected);
});

test('a diff applies to the old text and gives the new', () => {
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', '-', '+'), maxLength: 20 });
  fc.assert(
    fc.property(text, text, text, text, (head, from, to, tail) => {
      const [before, after] = [head + from + tail, head + to + tail];
      expect(applyPatch(before, unifiedDiff('/f', before, after).diff)).toBe(after);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a huge removal is shortened, and hides nothing that is added', () => {
  const { diff, added, removed } = unifiedDiff('/f', 'old line\n'.repeat(200_000), 'new\n');
  expect([added, removed, diff.length < 250_000]).toEqual([1, 200_000, true]);
  expect(diff.slice(-100)).toMatch(/\n\+new\n\\ Too long to show/);
});
