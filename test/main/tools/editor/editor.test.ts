import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { Transformer } from '@napi-rs/image';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import type { Picture } from '../../../../src/shared/pictures.ts';
import { tempFolder } from '../../../support/temp.ts';
import { EDITOR, never, open } from './support.ts';

test('its guidance names the tool, and assumes no shell', async () => {
  const { guidance } = (await open()).tool;
  expect(guidance).toContain(EDITOR);
  expect(guidance).not.toMatch(/\bsed\b/);
});

test('view numbers lines as cat -n does', async () => {
  const { editor, path } = await open('one\n\ttwo\n\n電腦\n');
  const whole = await editor('view', { view_range: null });
  expect(`${whole.text}\n`).toBe(execFileSync('cat', ['-n', path], { encoding: 'utf8' }));
  expect(whole.description).toMatchObject({
    kind: 'files',
    effect: { operation: 'read', path, realPath: path },
  });
  expect((await editor('view', { view_range: [2, 2] })).text).toBe('     2\t\ttwo');
  for (const last of [-1, 99])
    expect((await editor('view', { view_range: [4, last] })).text).toBe('     4\t電腦');
  await expect(editor('view', { view_range: [5, -1] })).rejects.toThrow('has 4 lines');
  for (const view_range of [[0, 2], [3, 2], [1]])
    await expect(editor('view', { view_range })).rejects.toThrow('view_range');
});

test('a long view is redacted, then clipped between lines or characters', async () => {
  const { editor, path } = await open('line\n'.repeat(5000), { secrets: { KEY: 'canary-7Q2' } });
  expect((await editor('view')).text).toMatch(
    /1333\tline\n<response clipped> The file has 5,000 lines.* from 1334\.$/,
  );
  fs.writeFileSync(path, '😀'.repeat(20_000));
  expect((await editor('view')).text).toMatch(/^ +1\t😀+<response clipped>/u);
  fs.writeFileSync(path, 'canary-7Q2'.repeat(5000));
  expect((await editor('view')).text).not.toContain('cana');
});

test('a folder is listed two levels deep, without hidden entries', async () => {
  const { editor, workFolder } = await open('');
  for (const folder of ['b/c/deep', 'b/.hidden', '.git/x'])
    fs.mkdirSync(`${workFolder}/${folder}`, { recursive: true });
  expect((await editor('view', { path: workFolder })).text.split('\n').slice(1)).toEqual([
    'a.txt',
    'b/',
    'b/c/',
  ]);
});

test('images come within the limits of the model', async () => {
  const { editor, path } = await open();
  const image = (width: number, height: number) =>
    Transformer.fromRgbaPixels(Buffer.alloc(width * height * 4, 200), width, height);
  const shown = async (bytes: Uint8Array) => {
    fs.writeFileSync(path, bytes);
    const picture = (await editor('view')).content[1] as Picture;
    const { width, height, format } = await new Transformer(picture.bytes).metadata();
    expect([picture.width, picture.height, picture.mediaType]).toEqual([width, height, `image/${format}`]);
    return [width, height];
  };
  expect(await shown(await image(30, 20).jpeg())).toEqual([30, 20]);
  expect(await shown(await image(30, 20).bmp())).toEqual([30, 20]);
  expect(await shown(await image(100, 4000).png())).toEqual([50, 2000]);
  expect(await shown(await image(2000, 2000).png())).toEqual([1921, 1921]);
  const onItsSide = Buffer.from(
    'ffd8ffe100224578696600004d4d002a00000008000101120003000000010006000000000000',
    'hex',
  );
  expect(await shown(Buffer.concat([onItsSide, (await image(30, 20).jpeg()).subarray(2)]))).toEqual([20, 30]);
  fs.writeFileSync(
    path,
    Buffer.from('47494638396101000100800000000000ffffff2c00000000010001000002024401003b', 'hex'),
  );
  expect((await editor('view')).content[1]).toMatchObject({ mediaType: 'image/gif', width: 1, height: 1 });
  fs.writeFileSync(path, (await image(30, 20).png()).subarray(0, 40));
  await expect(editor('view')).rejects.toThrow('could not be read as an image');
});

const utf16 = (text: string) => Buffer.from(text, 'utf16le');
test.each<[string, (text: string) => Buffer]>([
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a BOM', (text) => Buffer.from(`\ufeff${text}`)],
  ['UTF-8 with a stray byte', (text) => Buffer.concat([Buffer.from(`${text}é`), Buffer.of(0xff)])],
  ['UTF-16LE', (text) => utf16(`\ufeff${text}`)],
  ['UTF-16BE', (text) => utf16(`\ufeff${text}`).swap16()],
  ['UTF-16 with no BOM', utf16],
  ['UTF-32', (text) => iconv.encode(`\ufeff${text}`, 'utf-32le')],
  ['Latin-1', (text) => Buffer.from(text, 'latin1')],
])('an edit of %s changes no other byte', async (_, encode) => {
  const { replace, editor, path } = await open(encode('\tcafé\r\n\tdone\r\nend\n'));
  fs.chmodSync(path, 0o750);
  expect((await editor('view')).text).toContain('     1\t\tcafé\n     2\t\tdone\n');
  await replace('done', '$& $$');
  await replace('café\n\t', 'thé\nnew\n\t');
  await editor('insert', { insert_line: 0, new_str: 'top' });
  expect(fs.readFileSync(path)).toEqual(encode('top\r\n\tthé\r\nnew\r\n\t$& $$\r\nend\n'));
  expect(fs.statSync(path).mode & 0o777).toBe(0o750);
});

test.each([
  ['windows-1252', 'name;city\nJosé Muñoz;Zürich\n', 'Jürgen;Århus, 5 €'],
  ['windows-1252', 'café\n', 'ü'],
  ['windows-1252', 'id,price\n1,5 €\n2,£4\n', '3,½'],
  ['windows-1252', 'it’s “fine” – 20°C\n', 'Grüße'],
  ['windows-1250', 'jméno;město\nDvořák;Plzeň\n', 'Šťastný;Česká Lípa'],
  ['windows-1250', 'imię,miasto\nMałgorzata,Łódź\n', 'Bąk,Gdańsk'],
  ['windows-1251', 'имя;город\nИванов;Москва\n', 'Щукин;Орёл'],
  ['windows-1251', `${'1,plain\n'.repeat(40_000)}2,Отчёт за месяц\n`, '3,Итого'],
  ['shift_jis', '名前,住所\n山田太郎,東京都\n', '表示,ソフト'],
  ['gbk', '姓名,城市\n张三,北京\n', '李四,上海'],
  ['utf-16le', '\ufeff名前,住所\n', 'ü 😀'],
])('%s is read, and can be added to (%#)', async (encoding, text, more) => {
  const { editor, path } = await open(iconv.encode(text, encoding));
  const lines = text.replace('\ufeff', '').split('\n').slice(0, -1);
  expect((await editor('view', { view_range: [lines.length, -1] })).text).toContain(
    `\t${lines.at(-1)}\n[Format:`,
  );
  await editor('insert', { insert_line: lines.length, insert_text: more });
  expect(fs.readFileSync(path).equals(iconv.encode(`${text}${more}\n`, encoding))).toBe(true);
});

test('what cannot be edited safely is refused with the cause', async () => {
  const { replace, editor, call, path } = await open(Buffer.from('caf\xe9', 'latin1'));
  await expect(replace('caf', '電')).rejects.toThrow('Windows-1252, in which “電” cannot be written');
  const causes: [() => void, string][] = [
    [() => {}, 'does not exist'],
    [() => fs.writeFileSync(path, 'a\0\0\0\x01b'), 'binary file'],
    [() => fs.writeFileSync(path, '\x7fELF\n%\xe2\xe3\xcf\xd3\n', 'latin1'), 'binary file'],
    [() => execFileSync('mkfifo', [path]), 'named pipe'],
    [() => fs.symlinkSync('/dev/zero', path), 'is a device'],
    [() => execFileSync('truncate', ['-s', '5G', path]), 'larger than the limit of 10 MB'],
  ];
  for (const [make, cause] of causes) {
    fs.rmSync(path, { force: true });
    make();
    await expect(replace('a', 'b')).rejects.toThrow(cause);
    await expect(editor('view')).rejects.toThrow(cause);
  }
  await expect(call('write_file', { path: 'b.txt', content: '' })).rejects.toThrow(
    /not absolute\. Did you mean \/.*\/b\.txt/,
  );
});

test('str_replace needs exactly one match, and says where they are', async () => {
  const { replace, read } = await open('x = 1\r\n\ty = 2\nx = 1\naaa');
  await expect(replace('x = 1\n', '')).rejects.toThrow('2 times (lines 1, 3)');
  await expect(replace('aa', '')).rejects.toThrow('2 times (line 4)');
  await expect(replace('    y = 2', '')).rejects.toThrow('Line 2 has it with other spaces');
  await expect(replace('', 'x')).rejects.toThrow('old_str: it is empty');
  expect(read()).toBe('x = 1\r\n\ty = 2\nx = 1\naaa');
});

test('create refuses an existing file, which write_file replaces in its own format', async () => {
  const { editor, call, path, read } = await open();
  const created = await editor('create', { file_text: '\ufeffx\r\n' });
  expect([read(), created.view]).toMatchObject(['\ufeffx\r\n', { before: null, added: 1 }]);
  await expect(editor('create', { file_text: '' })).rejects.toThrow('already exists');
  expect((await call('write_file', { path, content: 'a\nb\n' })).description.effect).toMatchObject({
    operation: 'overwrite',
  });
  expect(read()).toBe('\ufeffa\r\nb\r\n');
  const other = await call('write_file', { path: `${path}.d/new`, content: '' });
  expect([other.description.effect, fs.readFileSync(`${path}.d/new`, 'utf8')]).toMatchObject([
    { operation: 'create' },
    '',
  ]);
});

test('an edit is described with its real path and diff, and stored before and after', async () => {
  const { editor, store, path, workFolder } = await open('one\ntwo\n');
  fs.symlinkSync('a.txt', `${workFolder}/link`);
  const ran = await editor('str_replace', { path: `${workFolder}/link`, old_str: 'two', new_str: '2' });
  const diff = `--- ${path}\n+++ ${path}\n@@ -1,2 +1,2 @@\n one\n-two\n+2\n`;
  expect(ran.description).toMatchObject({ diff, effect: { operation: 'edit', realPath: path } });
  expect(ran.view).toMatchObject({ type: 'edit', path, diff, added: 1, removed: 1 });
  const { before, after } = ran.view as any;
  expect([String(await store.blobs.get(before)), String(await store.blobs.get(after))]).toEqual([
    'one\ntwo\n',
    'one\n2\n',
  ]);
});

test('a file or link that changed after the description is noticed, and not written', async () => {
  const { parse, path, read } = await open('one');
  const action = parse('write_file', { path, content: 'two' });
  await action.describe(never);
  expect([read(), await action.recheck!(never)]).toEqual(['one', null]);
  fs.writeFileSync(path, 'uno');
  expect(await action.recheck!(never)).toContain('has changed');
  await expect(action.run({ signal: never, keep: async () => '' } as any)).rejects.toThrow('has changed');
  expect(read()).toBe('uno');
  fs.renameSync(path, `${path}.moved`);
  fs.symlinkSync(`${path}.moved`, path);
  expect(await action.recheck!(never)).toContain('now leads to');
});

test('outside the work folder, a failed match is only told after the verdict', async () => {
  const { parse, editor } = await open();
  const input = { command: 'str_replace', path: `${tempFolder()}/private`, old_str: 'guess', new_str: '' };
  fs.writeFileSync(input.path, 'content');
  expect((await parse(EDITOR, input).describe(never)).effect).toMatchObject({ operation: 'edit' });
  await expect(editor('str_replace', input)).rejects.toThrow('is not in');
});

test('undo_edit goes back edit by edit, also after a restart, but not over other changes', async () => {
  const first = await open();
  await first.editor('create', { file_text: 'one' });
  await first.replace('one', 'two');
  await first.replace('two', 'three');
  await first.call('undo_edit', { path: first.path });
  expect(first.read()).toBe('two');
  await first.close();

  const { session, workFolder, dataFolder } = first;
  const { call, path, read } = await open('edited by hand', { session, workFolder, dataFolder });
  await expect(call('undo_edit', { path })).rejects.toThrow('has changed since');
  fs.writeFileSync(path, 'two');
  expect((await call('undo_edit', { path })).description.diff).toContain('+one');
  expect(read()).toBe('one');
  await call('undo_edit', { path });
  expect(fs.existsSync(path)).toBe(false);
  await expect(call('undo_edit', { path })).rejects.toThrow('no edit');
});

test('the person can undo any edit, and is warned of later changes', async () => {
  const { replace, call, undoStep, read, path, store, session } = await open('0');
  const [a, b, c] = [await replace('0', '1'), await replace('1', '2'), await replace('2', '3')];
  expect([await undoStep(a.step), read()]).toEqual(['changed', '3']);
  expect([await undoStep(c.step), await undoStep(c.step), read()]).toEqual(['undone', 'undone', '2']);
  expect(await store.events(session, { types: ['edit_undone'] })).toMatchObject([{ step: c.step }]);
  const undoing = await call('undo_edit', { path });
  expect([read(), await undoStep(undoing.step), read()]).toEqual(['1', 'undone', '2']);
  await call('undo_edit', { path });
  expect(read()).toBe('1');
  fs.rmSync(path);
  expect([await undoStep(a.step), await undoStep(a.step, true), read()]).toEqual(['changed', 'undone', '0']);
  fs.renameSync(path, `${path}.other`);
  fs.symlinkSync(`${path}.other`, path);
  await expect(undoStep(b.step, true)).rejects.toThrow('is now a link');
  await expect(undoStep(99)).rejects.toThrow('did not edit');
});
