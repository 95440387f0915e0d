import * as fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesOf, nameOf, spelled, unspelled } from '../../../../src/main/files/names.ts';
import { open } from './support.ts';

test('any name has a spelling that is plain text, and leads back to its bytes', () => {
  const hex = fc.string({
    unit: fc.constantFrom('61', '5c', '78', '65', '39', '35', '63', '0a', 'e9', 'c3a9', 'f09f9280', 'edb280'),
  });
  fc.assert(
    fc.property(hex, fc.boolean(), (bytes, exact) => {
      const text = spelled(nameOf(Buffer.from(bytes, 'hex')), exact);
      expect([text.isWellFormed(), bytesOf(unspelled(text)).toString('hex')]).toEqual([true, bytes]);
    }),
    {
      seed: 1,
      numRuns: 2000,
      examples: [
        ['5c786539', false],
        ['5c783563', true],
      ],
    },
  );
});

test.each([
  ['re\u0301sume\u0301', 'résumé'],
  ['résumé', 're\u0301sume\u0301'],
  ['Shot 9.41\u202fAM', 'Shot 9.41 AM'],
  ['\u200ereport\u00ad ', 'report'],
  ['Ada’s', "Ada's"],
  ['caf\udce9', 'caf\\xe9'],
  ['caf\udce9', 'caf\ufffd'],
  ['two\nlines', 'two\\x0alines'],
])('%j is reached as %j, and gets no twin', async (real, typed) => {
  const { editor, call, undoStep, workFolder } = await open();
  const [realPath, path] = [`${workFolder}/${real}/${real}`, `${workFolder}/${typed}/${typed}`];
  fs.mkdirSync(bytesOf(`${workFolder}/${real}`));
  fs.writeFileSync(bytesOf(realPath), 'one');
  const read = () => fs.readFileSync(bytesOf(realPath), 'utf8');
  const listed = (await editor('view', { path: workFolder })).text.split('\n').at(-1);
  for (const each of [path, `${workFolder}/${listed}`]) {
    expect(await editor('view', { path: each })).toMatchObject({
      text: '     1\tone',
      description: { effect: { path: realPath, realPath } },
    });
  }
  await expect(editor('create', { path, file_text: '' })).rejects.toThrow('already exists');
  const written = await call('write_file', { path, content: 'two' });
  expect(written.description.effect).toMatchObject({ operation: 'overwrite', realPath });
  await editor('str_replace', { path, old_str: 'two', new_str: 'three' });
  await call('undo_edit', { path });
  expect([read(), await undoStep(written.step), read()]).toEqual(['two', 'undone', 'one']);
  await editor('create', { path: `${workFolder}/${typed}/new`, file_text: '' });
  expect([
    fs.readdirSync(workFolder).length,
    fs.readdirSync(bytesOf(`${workFolder}/${real}`)).length,
  ]).toEqual([1, 2]);
});

test('names that read the same are listed apart, and none is guessed', async () => {
  const { editor, workFolder } = await open();
  for (const name of ['a\u00a0b', 'a\u202fb']) fs.writeFileSync(`${workFolder}/${name}`, name);
  const view = async (name: string) => (await editor('view', { path: `${workFolder}/${name}` })).text;
  expect((await view('')).split('\n').slice(1)).toEqual(['a\\xc2\\xa0b', 'a\\xe2\\x80\\xafb']);
  expect(await view('a\\xe2\\x80\\xafb')).toContain('a\u202fb');
  await expect(view('a b')).rejects.toThrow('Several names');
});

test('the judge sees the name that is opened, and where a link behind it leads', async () => {
  const { editor, workFolder } = await open('');
  fs.symlinkSync('a.txt', `${workFolder}/.env`);
  expect((await editor('view', { path: `${workFolder}/.e\u200bnv` })).description.effect).toMatchObject({
    path: `${workFolder}/.env`,
    realPath: `${workFolder}/a.txt`,
  });
});
