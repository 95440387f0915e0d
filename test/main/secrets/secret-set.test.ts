import { execFileSync } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createSecretSet } from '../../../src/main/secrets/secret-set.ts';

const setOf = (values: Record<string, string>, keys: string[] = []) =>
  createSecretSet(
    Object.entries(values).map(([name, value]) => ({ info: { name, place: 'memory' }, value })),
    keys,
  );
const VALUE = `p@ss wörd/$&"it's"<7Q2>`;
const secrets = setOf({ pass: VALUE });
const printedBy = (command: string, value = VALUE) =>
  execFileSync('bash', ['--norc', '-c', `exec 2>&1; ${command}`], {
    env: { PATH: process.env.PATH, LANG: 'C.UTF-8', V: value },
    encoding: 'utf8',
  });

test('reveals placeholders once, as literal text', () => {
  const set = setOf({ pass: VALUE, 密码: '{{secret:pass}}' });
  const text = '{{secret:pass}} {{secret:密码}} {{secret:pass}} {{other}}';
  expect(set.namesIn(text)).toEqual(['pass', '密码']);
  expect(set.reveal(text)).toBe(`${VALUE} {{secret:pass}} ${VALUE} {{other}}`);
  expect(() => secrets.reveal('{{secret:PASS}}')).toThrow(
    'no secret named “PASS”. The stored secrets are {{secret:pass}}',
  );
});

test.each([
  'printf %s "$V"',
  'printf %s "$V" | base64',
  'echo "$V" | base64',
  'printf %s "$V" | od -An -tx1 -w99',
  'printf %q "$V"',
  'printf %s "$V" | iconv -t WINDOWS-1252',
  `python3 -c 'import os, urllib.parse as u; print(u.quote(os.environ["V"]))'`,
  `python3 -c 'import os, urllib.parse as u; print(u.quote_plus(os.environ["V"]))'`,
  `python3 -c 'import os, json; print(json.dumps(os.environ["V"])[1:-1])'`,
  `python3 -c 'import os, html; print(html.escape(os.environ["V"]))'`,
  `python3 -c 'import os; print(os.environ["V"].encode().hex().upper())'`,
])('redacts the output of %s', (command) => {
  expect(secrets.redact(printedBy(command)).trim()).toBe('{{secret:pass}}');
});

test.each([
  'set -x; : "$V"',
  'declare -p V',
  ...['a', 'ab', 'abc'].map((name) => `echo "${name}:$V:more" | base64`),
])('finds the value inside the output of %s', (command) =>
  expect(secrets.redact(printedBy(command))).toContain('{{secret:pass}}'),
);

test('hides the API key, also wrapped, behind a mark that cannot be revealed', () => {
  const key = `sk-ant-${'dummy0'.repeat(17)}`;
  const set = setOf({}, [key, 'test']);
  expect(set.reveal(set.redact(printedBy('echo "test $V"; echo "$V" | base64', key)))).toBe(
    'test [API key]\n[API key]\n[API key]\n',
  );
});

test('prefers the longer value, and leaves placeholders alone', () => {
  const set = setOf({ short: 'secret', long: 'secret-longer' });
  const once = set.redact('secret-longer secret');
  expect([once, set.redact(once)]).toEqual(Array(2).fill('{{secret:long}} {{secret:short}}'));
});

test('redacts a copy of nested data, but not pictures or signatures', () => {
  const kept = [
    { type: 'base64', data: 'xx1234' },
    { type: 'thinking', signature: '1234' },
    Buffer.from('1234'),
    1234,
    null,
  ];
  const data = { list: ['pin 1234', { data: '1234' }], kept };
  expect(setOf({ pin: '1234' }).redactDeep(data)).toEqual({
    list: ['pin {{secret:pin}}', { data: '{{secret:pin}}' }],
    kept,
  });
  expect(data.list[0]).toBe('pin 1234');
});

test('a stream holds back only what may begin a value', () => {
  const stream = setOf({ canary: 'canary-7Q2' }).stream();
  const pieces = ['ready\n', 'a cana', 'ry-7Q2!', ' can'].map(stream.write);
  expect([...pieces, stream.end()]).toEqual(['ready\n', 'a ', '{{secret:canary}}!', ' ', 'can']);
});

test('a stream gives the same text wherever it is split, and no value survives', () => {
  const word = (minLength: number) =>
    fc.string({ unit: fc.constantFrom('x', 'y', ' '), minLength, maxLength: 7 });
  fc.assert(
    fc.property(word(4), word(4), fc.array(word(0), { maxLength: 20 }), (one, two, chunks) => {
      const set = setOf({ one, two });
      const stream = set.stream();
      const streamed = chunks.map(stream.write).join('') + stream.end();
      expect(streamed).toBe(set.redact(chunks.join('')));
      expect([one, two].filter((value) => streamed.includes(value))).toEqual([]);
      expect(set.reveal(streamed)).toBe(chunks.join(''));
    }),
    { seed: 1, numRuns: 500 },
  );
});

const KEY = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  .privateKey.export({ type: 'pkcs8', format: 'pem' })
  .toString();

test.each([
  'cat',
  'cat -n',
  'sed "s/^/    /"',
  'sed "s/^/+/"',
  'sed "s/$/\\r/"',
  'sed "s|.*|<p>&</p>|"',
  'tr "\\n" " "',
  'sed -n 3p',
  'tac',
  'sed /-/d | cut -c 1-40',
  'head -c 150',
  'base64 | cat -n | head -2',
  'iconv -t UTF-16',
  'iconv -t UTF-16BE | cat -v',
])('hides each line of a private key after %s, and keeps the lines', (filter) => {
  const printed = printedBy(`printf %s "$V" | ${filter}`, KEY);
  const redacted = setOf({ key: KEY }).redact(printed);
  expect(redacted).toContain('{{secret:key');
  expect(redacted.replace(/\0|\^@/g, '')).not.toMatch(/[A-Za-z\d+/]{12}/);
  expect(redacted.split('\n')).toHaveLength(printed.split('\n').length);
});

test('a token that is cut short is hidden, but not what it shares with others', () => {
  const token = 'github_pat_11ABCDEFG0q8Zr4TnW2xVb7Ls9KdYh3Mf6';
  const set = setOf({
    token,
    hook: 'https://hooks.example.com/services/T0001/B0002/q8Zr4Tn',
    path: '/home/ada/projects/billing/credentials',
  });
  expect(set.redact(`${token.slice(0, 36)}>`)).toBe('{{secret:token}}>');
  expect(set.find('github_pat_11ABCDEFG0other https://hooks.example.com/services/')).toEqual([]);
  expect(set.find('/home/ada/projects/billing/README')).toEqual([]);
});

test('each line has a placeholder that gives it back, and common lines are hidden only beside their own', () => {
  const set = setOf({ key: KEY, codes: 'a1\nb2\nc3' });
  const text = `key: |\n${KEY.replace(/^(?=.)/gm, '  ')}`;
  expect(set.redact(text)).toBe(`key: |\n${[1, 2, 3, 4, 5].map((n) => `  {{secret:key#${n}}}\n`).join('')}`);
  expect(set.reveal(set.redact(text))).toBe(text);
  expect(set.namesIn(set.redact(text))).toEqual(['key']);
  expect(() => set.reveal('{{secret:key#6}}')).toThrow('has no line 6');
  expect(set.redact('7\ta1\n8\tb2\n')).toBe('7\t{{secret:codes#1}}\n8\t{{secret:codes#2}}\n');
  expect(set.find('cell b2, -----BEGIN PRIVATE KEY-----')).toEqual([]);
});

test.each([VALUE, 'пароль-77', '電腦密码1234'])('hides %s in UTF-16 output', (value) => {
  for (const encoding of ['UTF-16LE', 'UTF-16BE']) {
    const printed = printedBy(`echo "a=$V;" | iconv -t ${encoding}`, value);
    const redacted = setOf({ pass: value }).redact(printed);
    expect(redacted.replace(/[\0\ufffd]/g, '')).toBe('a={{secret:pass}};\n');
  }
});

test.each([
  ['pässword-77', 'LATIN1'],
  ['hasło€żółć-77', 'CP1250'],
])('hides %s in %s output', (value, encoding) => {
  const printed = printedBy(`echo "a=$V;" | iconv -t ${encoding}`, value);
  expect(setOf({ pass: value }).redact(printed)).toBe('a={{secret:pass}};\n');
});

test('a secret of several lines is streamed as it is redacted whole, whatever stands between its lines', () => {
  const word = (unit: string, minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom(...unit), minLength, maxLength });
  const parts = fc.array(fc.tuple(word('xyz', 1, 6), word(' +\t\r', 0, 3)), { minLength: 2, maxLength: 5 });
  fc.assert(
    fc.property(parts, fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const set = setOf({ k: lines.map(([line]) => line).join('\n') });
      const text = lines.map(([line, mark]) => `${mark}${line}${mark}\n`).join('');
      const stream = set.stream();
      const chunks = text.match(new RegExp(`[^]{1,${size}}`, 'g')) ?? [];
      const streamed = chunks.map(stream.write).join('') + stream.end();
      expect(streamed).toBe(set.redact(text));
      expect(streamed.split('\n')).toHaveLength(lines.length + 1);
      for (const [line] of lines) expect(streamed).not.toContain(line);
    }),
    { seed: 1, numRuns: 300 },
  );
});
