/// <reference types="electron" />
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { ELECTRON_VERSION, metadata, ROOT } from './config.ts';
import { BUNDLED_NOTICES, noticeOf, SEPARATOR } from './licences.ts';

export const APP_FOLDER = join(
  ROOT,
  `dist/linux${process.arch === 'x64' ? '' : `-${process.arch}`}-unpacked`,
);
export const NOTICES = 'THIRD-PARTY-NOTICES.txt';

export async function electronBuilder(...args: string[]): Promise<void> {
  await execa(
    'node',
    ['node_modules/electron-builder/cli.js', '--linux', `-c.electronVersion=${ELECTRON_VERSION}`, ...args],
    {
      cwd: ROOT,
      stdio: 'inherit',
      timeout: 1_800_000,
    },
  );
}

/** Makes the folder that every package holds. In it, `deskhand` is the launcher and `deskhand-bin` is Electron. */
export async function makeAppFolder(): Promise<void> {
  // Electron's Node would otherwise take each .asar file for a folder.
  process.noAsar = true;
  rmSync(APP_FOLDER, { recursive: true, force: true });
  await electronBuilder('--dir');
  rmSync(join(APP_FOLDER, 'resources/default_app.asar'), { force: true });
  renameSync(join(APP_FOLDER, 'deskhand'), join(APP_FOLDER, 'deskhand-bin'));
  cpSync(join(ROOT, 'bin/deskhand'), join(APP_FOLDER, 'deskhand'));
  cpSync(join(ROOT, 'assets/icon.png'), join(APP_FOLDER, 'deskhand.png'));
  cpSync(join(ROOT, 'LICENSE'), join(APP_FOLDER, 'LICENSE'));
  writeFileSync(join(APP_FOLDER, NOTICES), notices());
  await execa('chmod', ['-R', 'u+w,go-w,a+rX', APP_FOLDER]);
}

/** The build lists what it has bundled. The dependencies are shipped whole. */
function notices(): string {
  const bundled = ['main', 'preload', 'renderer'].flatMap((part) =>
    readFileSync(join(ROOT, 'out', part, BUNDLED_NOTICES), 'utf8').split(SEPARATOR),
  );
  const whole = Object.keys(metadata.dependencies).map((name) => noticeOf(join(ROOT, 'node_modules', name)));
  const heading =
    'Deskhand contains the software below.\nFor Electron and Chromium, see LICENSE.electron.txt and LICENSES.chromium.html.';
  return `${[heading, ...new Set([...bundled, ...whole].filter(Boolean).sort())].join(SEPARATOR)}\n`;
}
