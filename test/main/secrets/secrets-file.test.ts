import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSecretsFile } from '../../../src/main/secrets/secrets-file.ts';

const parse = (content: string | Buffer) =>
  parseSecretsFile(Buffer.from(content), 'ci.env').map(({ name, value }) => [name, value]);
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
  ['canary', 'Line 3 of ci.env is not of the form NAME=value'],
  ['B="canary', 'Line 3 of ci.env has a quote that is not closed'],
  ['B=“canary”', 'curly quotes'],
  ['B=canary # comment?', 'could be a comment'],
])('refuses %j without quoting it', (line, cause) => {
  const content = `A='two\nlines'\n${line}\n`;
  expect(() => parse(content)).toThrow(cause);
  expect(() => parse(content)).not.toThrow('canary');
});

test('does not guess an encoding', () => {
  expect(() => parse(Buffer.from('A=pässword', 'latin1'))).toThrow('Save it again as UTF-8');
});

test('any value survives being quoted as a shell would', () => {
  const value = fc.string({ unit: fc.constantFrom(...'a \n\\"\'$`#=é😀') });
  fc.assert(
    fc.property(fc.array(value), (values) => {
      const lines = values.map((each) => `A="${each.replace(/["$`\\]/g, '\\$&')}"`);
      expect(parse(lines.join('\n')).map(([, each]) => each)).toEqual(values);
    }),
    { seed: 1 },
  );
});
