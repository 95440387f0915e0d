import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { sweepSnapshots } from '../../../../src/main/files/work/snapshot.ts';
import { scanTree } from '../../../../src/main/files/work/tree.ts';
import {
  beginTurn,
  changedFiles,
  dropOnSession,
  forgetWorkFolder,
  prepareWorkFolder,
  replaceOriginal,
  resolveWorkFile,
  restoreWorkFolder,
  snapshotState,
  tidyWorkFolder,
} from '../../../../src/main/files/work/work-folder.ts';
import { createSecretSet } from '../../../../src/main/secrets/secret-set.ts';
import { tempFolder } from '../../../support/temp.ts';

function write(folder: string, files: Record<string, string>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

function read(folder: string, prefix = ''): Record<string, string> {
  const entries = readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return Object.entries(read(path, `${prefix}${entry.name}/`));
    return [
      [prefix + entry.name, entry.isSymbolicLink() ? `-> ${readlinkSync(path)}` : readFileSync(path, 'utf8')],
    ];
  });
  return Object.fromEntries(entries);
}

function setUp(paths = { data: tempFolder(), work: join(tempFolder(), 'Deskhand') }) {
  async function prepare(more: { chosen?: string; files?: string[]; task?: string } = {}) {
    const secrets = createSecretSet();
    const folder = await prepareWorkFolder({
      paths,
      session: 's',
      task: 'Sum the invoices',
      secrets,
      ...more,
    });
    await beginTurn(paths, 's', secrets, false);
    return folder;
  }
  const changes = async () =>
    (await changedFiles(paths, 's')).files.map(({ change, path }) => `${change} ${path}`);
  return { paths, prepare, changes };
}

describe('a default folder', () => {
  it.each([
    ['Sum the invoices, please!', 'sum-the-invoices-please'],
    ['../../etc $(x)', 'etc-x'],
    ['整理发票', '整理发票'],
    ['?!', 'task'],
    ['𠀀'.repeat(300), '𠀀'.repeat(40)],
  ])('is named after the task %#', async (task, name) => {
    const { paths, prepare } = setUp();
    const folder = await prepare({ task });
    expect(dirname(folder)).toBe(paths.work);
    expect(basename(folder).slice(11, -7)).toBe(name);
    expect(await prepareWorkFolder({ paths, session: 'other', task, secrets: createSecretSet() })).not.toBe(
      folder,
    );
  });

  it('goes when it stayed empty, and comes back for a follow-up', async () => {
    const { paths, prepare, changes } = setUp();
    const folder = await prepare();
    await tidyWorkFolder(paths, 's');
    expect(existsSync(folder)).toBe(false);
    expect(await changes()).toEqual([]);
    expect(await prepare({ task: 'More' })).toBe(folder);
    write(folder, { made: '' });
    await tidyWorkFolder(paths, 's');
    await forgetWorkFolder(paths, 's');
    expect(read(folder)).toEqual({ made: '' });
    expect(readdirSync(join(paths.data, 'work-records'))).toEqual([]);
  });

  it('has owner-only records, and refuses those of a newer version', async () => {
    const { paths, prepare } = setUp();
    await prepare();
    const record = join(paths.data, 'work-records/s/record.json');
    expect([statSync(record).mode & 0o777, statSync(dirname(record)).mode & 0o777]).toEqual([0o600, 0o700]);
    writeFileSync(record, '{"version":2}');
    await expect(prepare()).rejects.toThrow(/newer Deskhand/);
  });
});

describe('a chosen folder', () => {
  it('must exist, and be neither too wide nor Deskhand’s', async () => {
    const home = write(tempFolder(), { 'me/file': '' });
    vi.stubEnv('HOME', join(home, 'me'));
    onTestFinished(() => void vi.unstubAllEnvs());
    const { paths, prepare } = setUp();
    const link = join(tempFolder(), 'link');
    symlinkSync(join(home, 'me'), link);
    write(paths.data, { 'desktops/x': '' });
    const cases = [
      [join(home, 'none'), /does not exist/],
      [join(home, 'me/file'), /is a file/],
      [join(home, 'me'), /whole home/],
      [home, /whole home/],
      [link, /whole home/],
      ['/', /every file/],
      ['/run', /system/],
      [paths.data, /own data/],
      [join(paths.data, 'desktops'), /own data/],
    ] as const;
    for (const [chosen, why] of cases) await expect(prepare({ chosen }), chosen).rejects.toThrow(why);
  });

  it('lists what changed since the session began, and is restored with nothing lost', async () => {
    const before = { same: '1', touched: '2', edited: 'aa', 'sub/gone': '4', swapped: '5', 'é.sh': '6' };
    const chosen = write(tempFolder(), before);
    chmodSync(join(chosen, 'é.sh'), 0o750);
    utimesSync(join(chosen, 'edited'), 1000, 1000);
    const { paths, prepare, changes } = setUp();
    await prepare({ chosen });
    expect(await snapshotState(paths, 's')).toEqual({ state: 'kept', files: 6, bytes: 7 });
    for (const path of ['sub', 'swapped', 'é.sh']) rmSync(join(chosen, path), { recursive: true });
    const made = { edited: 'bb', 'swapped/in': '7', 'new/deep/file': '8', '.hidden': '9' };
    write(chosen, { ...made, touched: '2' });
    utimesSync(join(chosen, 'edited'), 1000, 1000);
    await prepare({ chosen });
    expect(await changes()).toEqual([
      'changed edited',
      'deleted swapped',
      'deleted é.sh',
      'deleted sub/gone',
      'made swapped/in',
      'made new/deep/file',
      'made .hidden',
    ]);

    const { restored, setAside } = await restoreWorkFolder(paths, 's');
    expect([restored, read(chosen), read(setAside!)]).toEqual([4, before, made]);
    expect(statSync(join(chosen, 'é.sh')).mode & 0o777).toBe(0o750);
    expect(await changes()).toEqual([]);
    expect(await restoreWorkFolder(paths, 's')).toEqual({ restored: 0 });
  });

  it('is restored from any state', async () => {
    const path = fc.constantFrom('a', 'b', 'a/a', 'a/b', 'b/a/a');
    const tree = fc
      .dictionary(path, fc.constantFrom('', 'x', 'y'), { noNullPrototype: true })
      .filter((files) =>
        Object.keys(files).every((one) => !Object.keys(files).some((other) => other.startsWith(`${one}/`))),
      );
    const property = fc.asyncProperty(tree, tree, async (before, after) => {
      const chosen = write(tempFolder(), before);
      const { paths, prepare } = setUp();
      await prepare({ chosen });
      rmSync(chosen, { recursive: true });
      write(chosen, after);
      const { setAside } = await restoreWorkFolder(paths, 's');
      expect(read(chosen)).toEqual(before);
      expect({ ...before, ...(setAside && read(setAside)) }).toMatchObject(after);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  it('handles names that are not UTF-8, and ignores pipes', async () => {
    const chosen = tempFolder();
    const name = Buffer.from(`${chosen}/caf\xe9`, 'latin1');
    writeFileSync(name, 'old');
    execFileSync('mkfifo', [join(chosen, 'pipe')]);
    const { paths, prepare, changes } = setUp();
    await prepare({ chosen });
    writeFileSync(name, 'new');
    expect(await changes()).toEqual(['changed caf\ufffd']);
    await restoreWorkFolder(paths, 's');
    expect(readFileSync(name, 'utf8')).toBe('old');
  });

  it('leaves Deskhand’s data in it out of everything', async () => {
    const chosen = write(tempFolder(), { 'share/deskhand/key': 'secret' });
    const { paths, prepare, changes } = setUp({ data: join(chosen, 'share/deskhand'), work: tempFolder() });
    await prepare({ chosen });
    expect(await changes()).toEqual([]);
    expect(await restoreWorkFolder(paths, 's')).toEqual({ restored: 0 });
    await expect(resolveWorkFile(paths, 's', 'share/deskhand/key')).rejects.toThrow(/will not open/);
  });

  it('is restored with its ACLs and attributes, and only what changed is kept', async () => {
    const chosen = write(tempFolder(), { big: '', 'sub/shared': 'old', plain: 'old' });
    truncateSync(join(chosen, 'big'), 501e6);
    const sh = (script: string) => execFileSync('sh', ['-ec', script], { cwd: chosen, encoding: 'utf8' });
    sh('setfacl -m u:4242:rw sub/shared sub; setfacl -dm u:4243:r .; setfattr -n user.tag -v red sub/shared');
    const rights = () => sh('getfacl -n sub sub/shared plain; getfattr -d sub/shared');
    const before = rights();
    const { paths, prepare, changes } = setUp();
    await prepare({ chosen });
    sh('rm -r sub plain');
    await tidyWorkFolder(paths, 's');
    expect(Number.parseInt(sh(`du -sk ${paths.data}`), 10)).toBeLessThan(100);
    write(chosen, { later: 'mine' });
    expect(await changes()).toEqual(['deleted plain', 'deleted sub/shared']);
    expect(await restoreWorkFolder(paths, 's')).toEqual({ restored: 2 });
    expect([rights(), sh('cat plain later')]).toEqual([before, 'oldmine']);
  });

  it('is copied only in part when it is huge, with a warning, and all its changes are listed', async () => {
    const chosen = write(tempFolder(), { film: '', moved: '', 'sub/letter': 'old' });
    truncateSync(join(chosen, 'film'), 2e9);
    truncateSync(join(chosen, 'moved'), 3e9);
    const { paths, prepare, changes } = setUp();
    await prepare({ chosen });
    expect(await snapshotState(paths, 's')).toEqual({
      state: 'skipped',
      warning: expect.stringContaining('cannot undo what the task does to the other 2 files'),
    });
    expect(readdirSync(join(paths.data, 'work-records/s/snapshot'))).toEqual(['sub']);
    execFileSync('sh', ['-ec', 'rm film sub/letter; mv moved sub'], { cwd: chosen });
    expect(await changes()).toEqual([
      'deleted film',
      'deleted moved',
      'deleted sub/letter',
      'made sub/moved',
    ]);
    expect(await restoreWorkFolder(paths, 's')).toEqual({ restored: 1 });
    expect(readdirSync(join(chosen, 'sub'))).toEqual(['letter', 'moved']);
  });

  it.each([
    ['at the next start', sweepSnapshots],
    ['when its changes are listed', changedFiles],
  ])('loses its snapshot, but for what changed, once its process has died: %s', async (_, look) => {
    const chosen = write(tempFolder(), { same: 'same', gone: 'old' });
    const { paths, prepare } = setUp();
    await prepare({ chosen });
    rmSync(join(chosen, 'gone'));
    // Nobody holds the locks of a copy.
    const orphan = { ...paths, data: tempFolder() };
    cpSync(paths.data, orphan.data, { recursive: true });
    await Promise.all([look(orphan, 's'), look(paths, 's')]);
    const hasSnapshot = ({ data }: typeof paths) => existsSync(join(data, 'work-records/s/snapshot'));
    expect([hasSnapshot(paths), hasSnapshot(orphan)]).toEqual([true, false]);
    await restoreWorkFolder(orphan, 's');
    expect(read(chosen)).toEqual({ same: 'same', gone: 'old' });
  });

  it('bounds the list and the scan', async () => {
    const { paths, prepare } = setUp();
    const folder = write(
      await prepare(),
      Object.fromEntries(Array.from({ length: 250 }, (_, n) => [`node_modules/${n}`, ''])),
    );
    write(folder, { 'z/report': '' });
    const { files, more } = await changedFiles(paths, 's');
    expect([files.length, more, files[0]?.path]).toEqual([200, 51, 'z/report']);
    const { entries, unread } = await scanTree(folder, 100, []);
    expect([[...entries.keys()], [...unread]]).toEqual([['node_modules', 'z', 'z/report'], ['node_modules']]);
  });
});

describe('dropped files', () => {
  it('are copied in once, under free names', async () => {
    const from = write(tempFolder(), { 'a/n.tar.gz': '1', 'b/n.tar.gz': '2', 'dir/sub/x': '3', later: '4' });
    const files = ['a/n.tar.gz', 'b/n.tar.gz', 'dir', 'dir'].map((path) => join(from, path));
    const { paths, prepare, changes } = setUp();
    const folder = await prepare({ files });
    await prepare({ files: [...files, join(from, 'later'), join(folder, 'dir')] });
    expect(read(folder)).toEqual({ 'n.tar.gz': '1', 'n (2).tar.gz': '2', 'dir/sub/x': '3', later: '4' });
    expect(await changes()).toEqual([]);
    write(folder, { 'dir/sub/x': '5', later: '4' });
    expect((await changedFiles(paths, 's')).files).toEqual([
      { path: 'dir/sub/x', change: 'changed', original: join(from, 'dir/sub/x') },
    ]);
  });

  it('dropped again, are there as they are now, and no version is ever lost', async () => {
    const name = fc.constantFrom('ä.txt', 'dir/ä.txt', 'dir/sub/b');
    const step = fc.tuple(fc.constantFrom('correct', 'edit', 'delete', 'drop', 'drop its folder'), name);
    const property = fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
      const from = write(tempFolder(), { 'ä.txt': 'a', 'dir/ä.txt': 'b', 'dir/sub/b': 'c' });
      const { paths, prepare } = setUp();
      const folder = await prepare({ files: [join(from, 'ä.txt'), join(from, 'dir')] });
      for (const [index, [act, path]] of steps.entries()) {
        if (act === 'correct' || act === 'edit')
          write(act === 'edit' ? folder : from, { [path]: `${index}` });
        else if (act === 'delete') rmSync(join(folder, path), { force: true });
        else {
          const source = join(from, act === 'drop' ? path : path.split('/')[0]!);
          const before = Object.values(read(folder));
          const request = { paths, session: 's', task: '', secrets: createSecretSet(), files: [source] };
          const [given] = await dropOnSession(request);
          const copy = join(folder, given!.name);
          if (statSync(source).isFile()) expect(readFileSync(copy)).toEqual(readFileSync(source));
          else expect(read(copy)).toMatchObject(read(source));
          expect(Object.values(read(folder))).toEqual(expect.arrayContaining(before));
          expect(Object.values(read(folder)).length > before.length).toBe(given!.copied);
        }
      }
    });
    await fc.assert(property, { seed: 11, numRuns: 25 });
  });

  it('keep their original’s ACL when they replace it, as does the backup', async () => {
    const from = write(tempFolder(), { 'n.txt': 'first' });
    const original = join(from, 'n.txt');
    chmodSync(original, 0o600);
    execFileSync('setfacl', ['-m', 'u:4242:rw', original]);
    const acl = (name: string) => execFileSync('getfacl', ['-cp', join(from, name)], { encoding: 'utf8' });
    const before = acl('n.txt');
    const { paths, prepare } = setUp();
    write(await prepare({ files: [original] }), { 'n.txt': 'second' });
    await replaceOriginal(paths, 's', 'n.txt');
    expect([acl('n.txt'), acl('n (backup).txt')]).toEqual([before, before]);
    expect(read(from)).toEqual({ 'n.txt': 'second', 'n (backup).txt': 'first' });
  });

  it('are refused before anything is made', async () => {
    const from = write(tempFolder(), { big: '' });
    truncateSync(join(from, 'big'), 2001e6);
    const { paths, prepare } = setUp();
    await expect(prepare({ files: [join(from, 'none')] })).rejects.toThrow(/does not exist/);
    await expect(prepare({ files: [from] })).rejects.toThrow(/2000 MB/);
    await expect(prepare({ files: [paths.data] })).rejects.toThrow(/own data/);
    await expect(prepare({ files: ['/dev/null'] })).rejects.toThrow(/not a file/);
    expect(existsSync(paths.work)).toBe(false);
  });

  it('replace their original with a backup, and warn when that has changed', async () => {
    const from = write(tempFolder(), { 'n.txt': 'first' });
    const original = join(from, 'n.txt');
    chmodSync(original, 0o640);
    const { paths, prepare } = setUp();
    const folder = write(await prepare({ files: [original] }), { 'n.txt': 'second' });
    chmodSync(join(folder, 'n.txt'), 0o777);
    expect(await replaceOriginal(paths, 's', 'n.txt')).toEqual({
      replaced: true,
      original,
      backup: join(from, 'n (backup).txt'),
    });
    expect(statSync(original).mode & 0o777).toBe(0o640);
    write(from, { 'n.txt': 'theirs' });
    expect(await replaceOriginal(paths, 's', 'n.txt')).toMatchObject({
      replaced: false,
      warning: expect.stringContaining('has changed'),
    });
    await replaceOriginal(paths, 's', 'n.txt', { force: true });
    expect(read(from)).toEqual({
      'n.txt': 'second',
      'n (backup).txt': 'first',
      'n (backup 2).txt': 'theirs',
    });
    rmSync(original);
    expect(await replaceOriginal(paths, 's', 'n.txt')).toMatchObject({
      replaced: false,
      warning: expect.stringContaining('deleted'),
    });
    await expect(replaceOriginal(paths, 's', 'other')).rejects.toThrow(/not the copy/);
  });
});

it('never follows a link out of the work folder', async () => {
  const secrets = write(tempFolder(), { x: 'secret' });
  const from = write(tempFolder(), { 'dir/x': 'mine', file: 'mine', later: 'mine' });
  const chosen = write(tempFolder(), { 'sub/x': 'old', plain: '' });
  const { paths, prepare, changes } = setUp();
  await prepare({ chosen, files: [join(from, 'dir'), join(from, 'file')] });
  for (const [name, target] of Object.entries({ dir: '.', sub: '.', file: 'x', later: 'new' })) {
    rmSync(join(chosen, name), { recursive: true, force: true });
    symlinkSync(join(secrets, target), join(chosen, name));
  }
  await prepare({ files: [join(from, 'later')] });
  expect(await changes()).toEqual([
    'deleted dir/x',
    'changed file',
    'made dir',
    'made later',
    'made sub',
    'deleted sub/x',
  ]);
  for (const path of ['dir/x', 'file']) {
    await expect(replaceOriginal(paths, 's', path, { force: true })).rejects.toThrow(/could not be replaced/);
  }
  for (const path of ['dir/x', 'file', '..', join(secrets, 'x')])
    await expect(resolveWorkFile(paths, 's', path)).rejects.toThrow(/leads out/);
  expect(await resolveWorkFile(paths, 's', 'plain')).toBe(join(chosen, 'plain'));
  await restoreWorkFolder(paths, 's');
  expect([read(chosen), read(secrets), read(from)]).toEqual([
    { 'sub/x': 'old', plain: '' },
    { x: 'secret' },
    { 'dir/x': 'mine', file: 'mine', later: 'mine' },
  ]);

  renameSync(chosen, join(tempFolder(), 'moved'));
  symlinkSync(secrets, chosen);
  await expect(prepare({ chosen })).rejects.toThrow(/now leads to/);
  await expect(restoreWorkFolder(paths, 's')).rejects.toThrow(/now leads to/);
});
