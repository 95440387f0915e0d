import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { execa } from 'execa';
import { APP_FOLDER, NOTICES } from '../../packaging/app-folder.ts';
import { metadata, ROOT } from '../../packaging/config.ts';
import { tempFolder } from '../support/temp.ts';
import { DEB, expect, test } from './fixtures.ts';

const TEST_FILE = /(^|\/)(tests?|bench|examples)\/|\.(test|spec)\.|(?<!\.d)\.tsx?$|\.map$/;
const ICONS = ['assets/icon.png', 'assets/tray.png', 'assets/tray-waiting.png'];
const run = async (program: string, ...args: string[]) => (await execa(program, args, { cwd: ROOT })).stdout;

function expectOnlyTheProduct(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  expect(files.filter((file) => TEST_FILE.test(file))).toEqual([]);
  expect(files).toEqual(
    expect.arrayContaining([...ICONS, 'out/main/licences.txt', 'out/renderer/licences.txt']),
  );
  // Neither the stand-in's key nor a path of the machine that built it.
  for (const file of files.filter((name) => /^out\/.*\.c?js$/.test(name))) {
    const code = readFileSync(join(folder, file), 'utf8');
    expect(
      ['sk-ant-stand-in', 'test/support', `${ROOT}/`].filter((text) => code.includes(text)),
      file,
    ).toEqual([]);
  }
}

test('the app holds the product and its dependencies, and nothing of the tests', async () => {
  const app = tempFolder();
  await run('node_modules/.bin/asar', 'extract', join(APP_FOLDER, 'resources/app.asar'), app);
  expectOnlyTheProduct(app);
  const wanted = new Set(Object.keys(metadata.dependencies).map((name) => name.split('/')[0]));
  expect(new Set(readdirSync(join(app, 'node_modules')))).toEqual(wanted);
  expect(existsSync(join(APP_FOLDER, 'resources/default_app.asar'))).toBe(false);
});

test('so does the npm package', async () => {
  const folder = tempFolder();
  const name = await run('npm', 'pack', '--silent', '--pack-destination', folder);
  await run('tar', '-xf', join(folder, name), '-C', folder);
  expectOnlyTheProduct(join(folder, 'package'));
});

test('the notices cover what is bundled and what is shipped whole', () => {
  const notices = readFileSync(join(APP_FOLDER, NOTICES), 'utf8');
  for (const name of ['@anthropic-ai/sdk', 'react-dom', 'zod', ...Object.keys(metadata.dependencies)])
    expect(notices).toContain(`~\n\n${name} `);
  expect(readdirSync(APP_FOLDER)).toEqual(
    expect.arrayContaining(['LICENSE', 'LICENSE.electron.txt', 'LICENSES.chromium.html']),
  );
});

test('the fuses are set', async () => {
  const fuses = await run(
    'node_modules/.bin/electron-fuses',
    'read',
    '--app',
    join(APP_FOLDER, 'deskhand-bin'),
  );
  for (const fuse of [
    'RunAsNode is Enabled',
    'OnlyLoadAppFromAsar is Enabled',
    'EnableNodeCliInspectArguments is Disabled',
    'GrantFileProtocolExtraPrivileges is Disabled',
  ])
    expect(stripVTControlCharacters(fuses)).toContain(fuse);
});

test('in the .deb all is root’s, and only Chromium’s helper is setuid', async () => {
  const lines = (await run('dpkg-deb', '--contents', DEB)).split('\n');
  const usual = /^(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--|lrwxrwxrwx) root\/root /;
  expect(lines.filter((line) => !usual.test(line))).toEqual([
    expect.stringMatching(/^-rwsr-xr-x root\/root .*\/chrome-sandbox$/),
  ]);
});
