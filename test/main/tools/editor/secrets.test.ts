import * as fs from 'node:fs';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { open as openEditor } from './support.ts';

const PW = 'pä/ss 7Q2-canary';
const KEY = `-----BEGIN KEY-----\n${'MIIEvQ'.repeat(10)}\n${'Zx81kT'.repeat(10)}\nAb==\n-----END KEY-----\n`;
const secrets = { PW, PIN: '4821', KEY };
const base64 = Buffer.from(PW).toString('base64');
const indented = KEY.replace(/^(?=.)/gm, '  ');
const LEAK = /canary|4821|MIIEvQ|Zx81kT|Ab==/;

async function open(content?: string | Uint8Array) {
  const harness = await openEditor(content, { secrets });
  return {
    ...harness,
    /** The text as Claude would copy it from a view. */
    seen: async () =>
      (await harness.editor('view')).text
        .split('\n')
        .flatMap((line) => (/^ *\d+\t/.test(line) ? `${line.slice(7)}\n` : []))
        .join(''),
    cat: async () =>
      (await harness.call('bash', { command: 'cat a.txt' })).text.replace('[Exit status 0.]', ''),
  };
}

const LINES = [
  `password=${PW}\n`,
  '90482113,4821.50\r\n',
  `basic=${base64}\n`,
  `url=https://ada:${encodeURIComponent(PW)}@host/\n`,
  `key: |\n${indented}`,
  'template={{secret:PW}}\n',
  'other={{secret:NONE}} {{encoded:PIN}}\n',
];

test.each(['seen', 'cat'] as const)(
  'a file that is %s and written back keeps its bytes, unasked',
  async (how) => {
    const text = `${LINES.join('')}port=80\n`;
    const harness = await open(text);
    const shown = await harness[how]();
    expect(shown).not.toMatch(LEAK);
    expect(shown.split('\n')).toHaveLength(text.split('\n').length);
    const { description, view } = await harness.write(shown.replace('port=80', 'port=81'));
    expect(harness.read()).toBe(text.replace('port=80', 'port=81'));
    expect(description.effect).not.toHaveProperty('secrets');
    expect(view).toMatchObject({ added: 1, removed: 1, diff: expect.stringContaining('-port=80\n+port=81') });
    expect(JSON.stringify([description, view])).not.toMatch(LEAK);
  },
);

test('lines with masks can be moved, changed and dropped', async () => {
  const { path, seen, write, read } = await open();
  const change = (text: string) => text.replaceAll('\n', ' #\n');
  await fc.assert(
    fc.asyncProperty(fc.shuffledSubarray([...LINES.keys()]), async (order) => {
      const real = LINES.map((line) => line.replace('\r', ''));
      fs.writeFileSync(path, real.join('---\n'));
      const shown = (await seen()).split('---\n');
      await write(change(order.map((index) => shown[index]).join('')));
      expect(read()).toBe(change(order.map((index) => real[index]).join('')));
    }),
    { seed: 1, numRuns: 15 },
  );
});

test('str_replace and insert go by the shown text and its line numbers', async () => {
  const { replace, editor, read } = await open(LINES.join(''));
  await replace('90{{secret:PIN}}13,{{secret:PIN}}.50', '90{{secret:PIN}}13;{{secret:PIN}}.75');
  await replace('basic={{encoded:PW}}', 'auth: {{encoded:PW}}');
  await replace('template={{secret:PW}}', 'example={{secret:PW}}');
  const { text } = await editor('insert', { insert_line: 10, insert_text: 'after' });
  expect(text).toContain('    11\tafter');
  expect(read()).toBe(
    LINES.join('')
      .replace(',4821.50', ';4821.75')
      .replace('basic=', 'auth: ')
      .replace('template', 'after\nexample'),
  );
});

test('a guess at a value gets the same answer, right or wrong, and a secret cannot be taken apart', async () => {
  const text = `pin=4821\n${KEY}`;
  const { replace, read } = await open(text);
  const answer = (guess: string) => replace(guess, 'x').catch((error) => error.message);
  for (const right of ['pin=4', 'pin=4821', 'pin = 48', 'MIIE'])
    expect(await answer(right)).toBe(await answer('pin=5'));
  await expect(replace('pin={{secret', 'pin=')).rejects.toThrow('only a part');
  await expect(
    replace('{{secret:KEY#4}}', `${'-'.repeat(300)}{{secret:KEY#4}}${'-'.repeat(300)}`),
  ).rejects.toThrow('would show');
  expect(read()).toBe(text);
});

test('a secret in a new place is filled in, and named to the judge', async () => {
  const { cat, editor, replace, read, path } = await open(`90482113,4821.50\n${indented}`);
  const copy = await editor('create', { path: `${path}.copy`, file_text: await cat() });
  expect(fs.readFileSync(`${path}.copy`, 'utf8')).toBe(read());
  expect(copy.description.effect).toMatchObject({ secrets: ['PIN', 'KEY'] });
  const twice = await replace('.50', '.50,{{secret:PIN}}');
  expect([twice.description.effect, read()]).toMatchObject([
    { secrets: ['PIN'] },
    expect.stringContaining('.50,4821\n'),
  ]);
  expect(JSON.stringify([copy, twice])).not.toMatch(/canary|4821\b|MIIEvQ/);
});

test('a here-document writes back what cat showed, or is refused', async () => {
  const { cat, call, path, read } = await open(`password=${PW}\n90482113,4821.50\n${indented}`);
  const back = async () => call('bash', { command: `cat >b.txt <<'END'\n${await cat()}END` });
  await back();
  expect(fs.readFileSync(path.replace('a.txt', 'b.txt'), 'utf8')).toBe(read());
  fs.writeFileSync(path, `basic=${base64}\n`);
  await expect(back()).rejects.toThrow('only masks an encoded secret');
});

test('what cannot be filled in exactly is refused, and plain text is said to be so', async () => {
  const { write, read, path, editor } = await open(`a=${base64}\nb=${encodeURIComponent(PW)}\n`);
  await expect(write('{{encoded:PW}}', `${path}.copy`)).rejects.toThrow('this file does not have it');
  await expect(write('c={{encoded:PW}}\n')).rejects.toThrow('not clear which');
  expect((await write('{{secret:PWD}}')).text).toContain('no value filled in: {{secret:PWD}}');
  expect(read()).toBe('{{secret:PWD}}');
  expect((await editor('view')).text).toContain('really has the text {{secret:PWD}}');
});

test('the diff shows a line that changed behind its mask', async () => {
  const { replace, path } = await open(`a=${base64}\nb=${encodeURIComponent(PW)}\n`);
  await replace('b=', 'a=');
  const { description } = await replace('a={{encoded:PW}}\na', 'a');
  expect(description.diff).toBe(
    `--- ${path}\n+++ ${path}\n@@ -1,2 +1,1 @@\n-a={{encoded:PW}}\n a={{encoded:PW}}\n`,
  );
});

test('a secret after a byte that could start an East Asian character is still hidden', async () => {
  const japanese = iconv.encode('これは日本語の文章です。\n', 'cp932');
  const { editor } = await open(Buffer.concat([japanese, Buffer.of(0x83), Buffer.from(KEY.slice(20))]));
  expect((await editor('view')).text).not.toMatch(/IIEvQ/);
});

test.each([
  ['utf-16le', '\ufeff'],
  ['utf-16be', ''],
  ['windows-1252', ''],
  ['windows-1252', '# Ïðèâåò, ýòî ôàéë íàñòðîåê äëÿ ñåðâåðà\n'],
])('in %s, nothing shows a secret (%#)', async (encoding, start) => {
  const text = `${start}password=${PW}\nport=80\n`;
  const { editor, replace, call, path } = await open(iconv.encode(text, encoding));
  const ran = [await editor('view'), await replace('port=80', 'port=81')];
  expect(fs.readFileSync(path)).toEqual(iconv.encode(text.replace('80', '81'), encoding));
  ran.push(await call('undo_edit', { path }));
  for (const each of ran) expect(JSON.stringify(each)).toContain('password={{secret:PW}}');
  expect(JSON.stringify(ran)).not.toMatch(/canary|7Q2/);
});
