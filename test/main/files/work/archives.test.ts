import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { localFiles } from '../../../../src/main/files/local.ts';
import {
  beginTurn,
  changedFiles,
  forgetWorkFolder,
  prepareWorkFolder,
  replaceOriginal,
  resolveWorkFile,
  restoreWorkFolder,
} from '../../../../src/main/files/work/work-folder.ts';
import { createSecretSet } from '../../../../src/main/secrets/secret-set.ts';
import { openStore } from '../../../../src/main/store/store.ts';
import { openInstalledSkills } from '../../../../src/main/tools/skills/installed.ts';
import { tempFolder } from '../../../support/temp.ts';

// Electron's own `node:fs` takes these files for folders, so the tests look at them through the shell.
const REAL = join(process.execPath, '../resources/default_app.asar');
const sh = (cwd: string, script: string) =>
  execFileSync('sh', ['-ec', script, 'sh', REAL], { cwd }).toString();

function folderWithArchives() {
  const folder = tempFolder();
  sh(folder, 'cp "$1" real.asar; echo text > fake.asar');
  onTestFinished(() => void sh(folder, 'rm -rf ./*'));
  return folder;
}

test('an .asar file is a file to the work folder', async () => {
  const [chosen, mine, data] = [folderWithArchives(), folderWithArchives(), folderWithArchives()];
  const paths = { data, work: join(data, 'work') };
  await prepareWorkFolder({
    paths,
    session: 's',
    task: 'Pack',
    secrets: createSecretSet(),
    chosen,
    files: [join(mine, 'real.asar')],
  });
  await beginTurn(paths, 's', createSecretSet(), false);
  sh(chosen, 'mv real.asar moved.asar; echo more >> fake.asar; echo new > "real (2).asar"');
  expect((await changedFiles(paths, 's')).files.map(({ change, path }) => `${change} ${path}`)).toEqual([
    'changed real (2).asar',
    'changed fake.asar',
    'made moved.asar',
    'deleted real.asar',
  ]);
  expect(await resolveWorkFile(paths, 's', 'fake.asar')).toBe(join(chosen, 'fake.asar'));
  await replaceOriginal(paths, 's', 'real (2).asar');
  expect(sh(mine, 'cmp "$1" "real (backup).asar"; cat real.asar')).toBe('new\n');
  await restoreWorkFolder(paths, 's');
  expect(sh(chosen, 'cmp "$1" real.asar; ls; cat fake.asar')).toBe('fake.asar\nreal.asar\ntext\n');
  await forgetWorkFolder(paths, 's');
  expect(sh(data, 'ls work-records')).toBe('');
});

test('and to the editor and to skills', async () => {
  const [folder, files] = [folderWithArchives(), localFiles()];
  expect(await files.stat(join(folder, 'real.asar'))).toMatchObject({ type: 'file' });
  await files.write(join(folder, 'fake.asar'), Buffer.from('edited'));
  expect(`${await files.read(join(folder, 'fake.asar'), 99)}`).toBe('edited');

  sh(folder, 'printf -- "---\\nname: pack\\n---\\nPack it." > SKILL.md');
  const store = await openStore(tempFolder());
  onTestFinished(() => store.close());
  const shelf = openInstalledSkills(store);
  const { hash } = await shelf.review({ folder });
  await shelf.approve({ source: { folder }, hash });
  expect(await shelf.list()).toMatchObject([{ name: 'pack', state: 'ready', files: 3 }]);
  await shelf.remove('pack');
  expect(await shelf.list()).toEqual([]);
});
