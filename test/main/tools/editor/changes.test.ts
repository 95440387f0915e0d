import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as changes from '../../../../src/main/tools/editor/changes.ts';
import { unifiedDiff } from '../../../../src/main/tools/editor/diff.ts';
import { readText, textIn } from '../../../../src/main/tools/editor/encoding.ts';
import { rewrite, type Splice } from '../../../../src/main/tools/editor/rewrite.ts';

const applied = (text: string, splice: Splice) =>
  textIn(Buffer.from(text), 'UTF-8', '/f').encode(rewrite(text, splice)).toString();
const replaceOnce = (text: string, old: string, next: string) =>
  applied(text, changes.replaceOnce(text, '/f', old, next));
const insertAfter = (text: string, line: number, next: string) =>
  applied(text, changes.insertAfter(text, '/f', line, next));
const replaceAll = (text: string, next: string) => applied(text, changes.replaceAll(text, next));
const side = (text: string) => ({ real: text, text });
const lf = (text: string) => text.replaceAll('\r\n', '\n');
const textOf = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units) });

test('in any encoding, right or wrong, an added line leaves every other byte', async () => {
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
    'eee0',
    'fbfc',
    '8130',
    'efbfbd',
  ];
  const encodings = fc.constantFrom(
    'UTF-8',
    'Windows-1252',
    'CP932',
    'GB18030',
    'Big5',
    'CP949',
    'EUC-JP',
    undefined,
  );
  await fc.assert(
    fc.asyncProperty(textOf(...pieces), textOf(...pieces), encodings, async (head, tail, encoding) => {
      const lines = [`23${head}2020200a`, `23${tail}2020200a`];
      const bytes = Buffer.from(lines.join('3d3d0a'), 'hex');
      const file = encoding ? textIn(bytes, encoding, '/f') : await readText(bytes, '/f');
      const content = lf(file.text).replace('==\n', '==\nnew\n');
      const written = file.encode(rewrite(file.text, changes.replaceAll(file.text, content)));
      expect(written.toString('hex')).toBe(lines.join('3d3d0a6e65770a'));
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test('a rewrite gives the asked text, and the same text gives the same bytes', () => {
  const mixed = textOf('a', 'b', ' ', '😀', '\n', '\r\n');
  fc.assert(
    fc.property(mixed, mixed, (old, next) => {
      expect(lf(replaceAll(old, lf(next)))).toBe(lf(next));
      expect(replaceAll(old, lf(old))).toBe(old);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

const row = (id: number, more = '') => `${id},"first ${id}\nsecond ${id}"${more}\r\n`;
const many = Array.from({ length: 1500 }, (_, id) => id);
test.each([
  ['a changed cell', row(1) + row(2), row(1) + row(2).replace('first', 'top')],
  ['a new row', row(1) + row(2), `${row(1)}9,plain\r\n${row(2)}10,last\r\n`],
  [
    'a new row before a changed one',
    row(1) + row(2),
    `${row(1)}9,plain\r\n${row(2).replace('first', 'top')}`,
  ],
  ['sorted rows', row(3) + row(1) + row(2), row(1) + row(2) + row(3)],
  ['a new column', many.map((id) => row(id)).join(''), many.map((id) => row(id, ',x')).join('')],
  ['a change in every line', many.map((id) => row(id)).join(''), many.map((id) => row(id + 5000)).join('')],
])('CRLF rows with LF in their cells stay so after %s', (_, old, next) => {
  expect(replaceAll(old, lf(next))).toBe(next);
  expect(replaceAll(old, next)).toBe(next);
});

test('a replacement gives the asked text, and leaves the bytes around it', () => {
  const mixed = textOf('a', '\t', '😀', '\n', '\r\n');
  fc.assert(
    fc.property(mixed, mixed, mixed, textOf('a', '$&', '\n', '<', '>'), (head, old, tail, next) => {
      const result = replaceOnce(`${head}<${old}>${tail}`, lf(`<${old}>`), next);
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
  expect(replaceOnce(text, old, next)).toBe(expected);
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
  expect(insertAfter(text, line, next)).toBe(expected);
});

test('a diff applies to the old text and gives the new', () => {
  const text = fc.string({ unit: fc.constantFrom('a\n', 'b\n', '\n', '-', '+'), maxLength: 20 });
  fc.assert(
    fc.property(text, text, text, text, (head, from, to, tail) => {
      const [before, after] = [head + from + tail, head + to + tail];
      expect(applyPatch(before, unifiedDiff('/f', side(before), side(after)).diff)).toBe(after);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a huge removal is shortened, and hides nothing that is added', () => {
  const { diff, added, removed } = unifiedDiff('/f', side('old line\n'.repeat(200_000)), side('new\n'));
  expect([added, removed, diff.length < 250_000]).toEqual([1, 200_000, true]);
  expect(diff.slice(-100)).toMatch(/\n\+new\n\\ Too long to show/);
});
