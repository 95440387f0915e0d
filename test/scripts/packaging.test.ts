import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { config, ROOT } from '../../packaging/config.ts';
import { menuEntry } from '../../packaging/deb.ts';
import { noticeOf } from '../../packaging/licences.ts';
import { WINDOW_CLASS } from '../../src/shared/shortcuts.ts';
import { tempFolder } from '../support/temp.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

test('the .deb depends on or recommends every package that set-up installs', () => {
  const named = [...config.deb.depends, ...config.deb.recommends].flatMap((line) => line.split(' '));
  const needed = read('scripts/packages/run.txt').match(/^[a-z]\S+/gm)!;
  expect(needed.filter((name) => !named.includes(name))).toEqual([]);
});

test('the menu entry names the window’s class', () => {
  expect(menuEntry()).toContain(`\nStartupWMClass=${WINDOW_CLASS}\n`);
});

test('a notice has every licence file, however the package states its licence', () => {
  const folder = tempFolder();
  const manifest = {
    name: 'old',
    version: '1.0.0',
    license: ['MIT', { type: 'ISC' }],
    author: 'Its authors',
  };
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  expect(noticeOf(folder)).toBe('old 1.0.0 (MIT, ISC)\n\nIt has no licence file. Author: Its authors');
  for (const name of ['LICENCE.md', 'NOTICE', 'README.md']) writeFileSync(join(folder, name), `In ${name}\n`);
  expect(noticeOf(folder)).toBe('old 1.0.0 (MIT, ISC)\n\nIn LICENCE.md\n\nIn NOTICE');
});

test.each([
  [[], 1, 'not for a release'],
  [['rpm', '--allow-test-electron'], 2, 'Usage'],
])('with no official Electron, packing with %j is refused', async (args, exitCode, message) => {
  const copy = tempFolder();
  for (const path of [
    'packaging',
    'src/main/util',
    'package.json',
    'electron-builder.yml',
    '.electron-version',
  ])
    cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  mkdirSync(join(copy, 'node_modules/electron/dist'), { recursive: true });
  for (const name of ['execa', 'yaml'])
    symlinkSync(join(ROOT, 'node_modules', name), join(copy, 'node_modules', name));
  const result = await execa(join(ROOT, 'scripts/node'), [join(copy, 'packaging/index.ts'), ...args], {
    reject: false,
  });
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(message) });
});
