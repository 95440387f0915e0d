import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { type Files, filesThrough, localFiles } from '../../../../src/main/desktop/files/files.ts';
import { farSide } from '../../../support/programs.ts';
import { tempFolder } from '../../../support/temp.ts';

const bytes = (text: string) => Buffer.from(text);

describe.each(['local', 'through programs'])('files: %s', (kind) => {
  let far: Awaited<ReturnType<typeof farSide>> | undefined;
  let files: Files;
  let top: string;
  beforeAll(async () => {
    far = kind === 'local' ? undefined : await farSide('joining', 'ssh: Connection closed.');
    files = far ? filesThrough(far.programs) : localFiles();
  });
  beforeEach(() => {
    top = fs.realpathSync(tempFolder());
  });
  afterAll(() => far?.programs.close());

  test('any bytes under any name, in folders that did not exist', async () => {
    const path = `${top}/a b/-x/it's $(odd) *電腦\n`;
    const content = Buffer.from(Array.from({ length: 200_000 }, (_, index) => index % 256));
    await files.write(path, content);
    expect(fs.readFileSync(path).equals(content)).toBe(true);
    expect(content.equals(await files.read(path, content.length))).toBe(true);
    expect(await files.stat(path)).toEqual({
      type: 'file',
      size: 200_000,
      mode: 0o666 & ~process.umask(),
      hardLinks: 1,
    });
    await expect(files.read(path, 199_999)).rejects.toThrow('larger than the limit of 199,999 bytes');
    await files.remove(path);
    await files.remove(path);
    expect(await files.stat(path)).toBeNull();
  });

  test('a write goes through a link, keeps mode and owner, and replaces the file in one step', async () => {
    fs.writeFileSync(`${top}/real`, 'old');
    fs.chmodSync(`${top}/real`, 0o751);
    if (process.getuid!() === 0) fs.chownSync(`${top}/real`, 1234, 1235);
    const { mode, uid, gid } = fs.statSync(`${top}/real`);
    fs.symlinkSync('real', `${top}/link`);
    const reader = fs.openSync(`${top}/real`, 'r');
    await files.write(`${top}/link`, bytes('new'));
    expect(fs.readFileSync(reader, 'utf8')).toBe('old');
    fs.closeSync(reader);
    expect(fs.readFileSync(`${top}/real`, 'utf8')).toBe('new');
    expect(fs.statSync(`${top}/real`)).toMatchObject({ mode, uid, gid });
    expect(fs.readdirSync(top).sort()).toEqual(['link', 'real']);
  });

  test('a read-only file is written only by root', async () => {
    fs.writeFileSync(`${top}/locked`, 'old', { mode: 0o444 });
    const writing = files.write(`${top}/locked`, bytes('new'));
    if (process.getuid!() === 0) await writing;
    else await expect(writing).rejects.toThrow('permission was denied');
    expect(fs.readFileSync(`${top}/locked`, 'utf8')).toBe(process.getuid!() === 0 ? 'new' : 'old');
  });

  test('create refuses a file, and a link that leads nowhere', async () => {
    await files.create(`${top}/new/a`, bytes('one'));
    await expect(files.create(`${top}/new/a`, bytes('two'))).rejects.toThrow('already exists');
    expect(fs.readFileSync(`${top}/new/a`, 'utf8')).toBe('one');
    fs.symlinkSync('gone', `${top}/link`);
    await expect(files.create(`${top}/link`, bytes('two'))).rejects.toThrow('already exists');
    await expect(files.create(`${top}/new/a/b`, bytes(''))).rejects.toThrow(
      'a file where a folder should be',
    );
  });

  test('links are resolved as the kernel does, also towards what does not exist', async () => {
    fs.mkdirSync(`${top}/deep/er`, { recursive: true });
    fs.symlinkSync('deep/er', `${top}/in`);
    fs.symlinkSync(`${top}/in/later`, `${top}/dangling`);
    fs.symlinkSync('loop', `${top}/loop`);
    expect(await files.resolve(`${top}/in/../x/y`)).toBe(`${top}/deep/x/y`);
    expect(await files.resolve(`${top}/none/../in/x`)).toBe(`${top}/deep/er/x`);
    expect(await files.resolve(`${top}/dangling`)).toBe(`${top}/deep/er/later`);
    await expect(files.resolve(`${top}/loop`)).rejects.toThrow('in a circle');
  });

  test('what is not a regular file is refused at once', async () => {
    execFileSync('mkfifo', [`${top}/pipe`]);
    await expect(files.read(`${top}/pipe`, 10)).rejects.toThrow('named pipe');
    await expect(files.write(`${top}/pipe`, bytes('x'))).rejects.toThrow('named pipe');
    await expect(files.read('/dev/zero', 10)).rejects.toThrow('is a device');
    await expect(files.read(top, 10)).rejects.toThrow('is a folder');
    await expect(files.read(`${top}/none`, 10)).rejects.toThrow(`${top}/none does not exist.`);
    await expect(files.read('/proc/self/status', 10)).rejects.toThrow('larger than');
  });

  test('lists go by level, and do not follow links', async () => {
    fs.mkdirSync(`${top}/a b/c/d`, { recursive: true });
    fs.mkdirSync(`${top}/.git/x`, { recursive: true });
    fs.writeFileSync(`${top}/*`, '');
    fs.symlinkSync('a b', `${top}/link`);
    const listed = async (options: object) =>
      (await files.list(top, options)).map(({ path, type }) => `${path}:${type}`).sort();
    expect(await listed({})).toEqual(['*:file', '.git:folder', 'a b:folder', 'link:link']);
    expect(await listed({ depth: 2, hidden: false })).toEqual([
      '*:file',
      'a b/c:folder',
      'a b:folder',
      'link:link',
    ]);
    expect(await listed({ depth: 3, limit: 4 })).toEqual(await listed({}));
    await expect(files.list(`${top}/none`)).rejects.toThrow('does not exist');
  });
});
