import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import type { Files } from '../../../src/main/files/files.ts';
import { localFiles } from '../../../src/main/files/local.ts';
import { filesThrough } from '../../../src/main/files/through-programs.ts';
import { farSide } from '../../support/programs.ts';
import { tempFolder } from '../../support/temp.ts';

const bytes = (text: string) => Buffer.from(text);
const factsOf = (path: string) =>
  execFileSync('sh', [
    '-c',
    'stat -c "%a %u %g %h %i" "$1"; getfacl -p "$1"; getfattr -d --absolute-names "$1"',
    'sh',
    path,
  ]).toString();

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
    });
    await expect(files.read(path, 199_999)).rejects.toThrow('larger than the limit of 199,999 bytes');
    await files.remove(path);
    await files.remove(path);
    expect(await files.stat(path)).toBeNull();
  });

  test('a write goes through a link, and changes nothing but the content', async () => {
    const real = `${top}/real`;
    fs.writeFileSync(real, 'the old text', { mode: 0o600 });
    if (process.getuid!() === 0) fs.chownSync(real, 1234, 1235);
    fs.chmodSync(real, 0o4700);
    execFileSync('setfacl', ['-m', 'u:4321:rw', real]);
    execFileSync('setfattr', ['-n', 'user.tag', '-v', 'red', real]);
    fs.linkSync(real, `${top}/twin`);
    fs.symlinkSync('real', `${top}/link`);
    const before = factsOf(real);
    for (const text of ['new', 'a much longer text', '']) {
      await files.write(`${top}/link`, bytes(text));
      expect([fs.readFileSync(`${top}/twin`, 'utf8'), factsOf(real)]).toEqual([text, before]);
    }
    expect(fs.readdirSync(top).sort()).toEqual(['link', 'real', 'twin']);
  });

  test('a name that is not UTF-8 is listed as a path that leads to it', async () => {
    fs.mkdirSync(Buffer.from(`${top}/d\xe9\\0101`, 'latin1'));
    fs.symlinkSync(Buffer.from('d\xe9\\0101', 'latin1'), `${top}/link`);
    await files.write(`${top}/link/é\udcff`, bytes('one'));
    const path = await files.resolve(`${top}/link/é\udcff`);
    expect(path).toBe(`${top}/d\udce9\\0101/é\udcff`);
    expect(await files.list(top, { depth: 2 })).toContainEqual({
      path: path.slice(top.length + 1),
      type: 'file',
    });
    await files.write(path, bytes('two'));
    expect(fs.readFileSync(Buffer.from(`${top}/link/\xc3\xa9\xff`, 'latin1'), 'utf8')).toBe('two');
    await files.remove(path);
    expect(fs.readdirSync(`${top}/link`)).toEqual([]);
  });

  test('a write that fills the disk at any point loses nothing, and leaves nothing', () => {
    const sandbox = ['--dev-bind', '/', '/', '--size', `${2 ** 20}`, '--tmpfs', top];
    const script = `${import.meta.dirname}/fill-disk.ts`;
    const said = execFileSync('bwrap', [...sandbox, process.execPath, '--no-warnings', script, kind, top], {
      env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    });
    const full = `${top}/a could not be written because the disk is full. Free some space.`;
    expect(JSON.parse(said.toString())).toEqual(Array(3).fill({ fault: full, kept: true, names: ['a'] }));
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
