import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSecretsFile } from '../../../src/main/secrets/secrets-file.ts';

const parse = (content: string | Buffer) => parseSecretsFile(Buffer.from(content), 'ci.env');
const CLEAN = 'PASS=pä#ss=1\n密码=電腦 1234\n';

test.each([
  ['plain', CLEAN],
  ['with a byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
  ['with CR, and none at the end', CLEAN.trim().replace('\n', '\r')],
  ['as UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
  ['as UTF-16 without a mark', Buffer.from(CLEAN, 'utf16le')],
  ['as big-endian UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le').swap16()],
  ['as a script', `# For CI\n\n  export PASS = 'pä#ss=1' # old\n\t\n密码="電腦 1234"  \n`],
])('reads a file %s', (_how, content) => {
  expect(parse(content)).toEqual([
    ['PASS', 'pä#ss=1'],
    ['密码', '電腦 1234'],
  ]);
});

test.each([
  'canary',
  'B="canary',
  'B=“canary”',
  'B=canary # comment?',
  'B="canary\\"s"',
  'B="canary\\\\s"',
  "B='canary''s'",
  'B=`canary`',
  'B=canary\nB=other',
])('refuses %j without quoting it', (line) => {
  const content = `A='two\nlines'\n${line}\n`;
  expect(() => parse(content)).toThrow('Line 3 of ci.env is not a plain NAME=value');
  expect(() => parse(content)).not.toThrow('canary');
});

test('does not guess an encoding', () => {
  expect(() => parse(Buffer.from('A=pässword', 'latin1'))).toThrow('Save it again as UTF-8');
});

test('a key may have its line breaks written out', () => {
  expect(parse('A="one\\ntwo"\nB=\'one\\ntwo\'')).toEqual([
    ['A', 'one\ntwo'],
    ['B', 'one\\ntwo'],
  ]);
});

test('any value survives single quotes, and one without quotes is read whole or refused', () => {
  const value = (units: string) => fc.string({ unit: fc.constantFrom(...units) });
  fc.assert(
    fc.property(value('an \n\\"$`#=é😀'), value('an \\"\'$`#=é'), (quoted, rest) => {
      expect(parse(`A='${quoted}'\nB=x`)).toEqual([
        ['A', quoted],
        ['B', 'x'],
      ]);
      const bare = `x${rest}`.trim();
      if (bare.includes(' #')) expect(() => parse(`A=${bare}`)).toThrow('Line 1');
      else expect(parse(`A=${bare}`)).toEqual([['A', bare]]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
