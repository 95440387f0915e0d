import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { checkSystem } from '../../../src/main/checks/system.ts';
import { findDistribution } from '../../../src/main/util/distribution.ts';
import { which } from '../../../src/main/util/which.ts';
import { tempFolder } from '../../support/temp.ts';

afterEach(() => vi.unstubAllEnvs());

const byId = async (...args: Parameters<typeof checkSystem>) =>
  Object.fromEntries((await checkSystem(...args)).map((check) => [check.id, check]));
const onlyIn = (folder: string) => ({
  folders: [folder],
  isVisible: (path: string) => path.startsWith(folder),
});

test('finds nothing wrong on a machine that is set up for the tests', async () => {
  vi.stubEnv('XDG_SESSION_TYPE', 'x11');
  const checks = await checkSystem();
  expect(checks.length).toBeGreaterThan(12);
  expect(checks.find(({ id }) => id === 'browser')?.detail).toContain('drew a page in the sandbox');
  expect(checks.filter(({ status, fix }) => status !== 'ok' || fix)).toEqual([]);
});

test('says what is lost and what to run on a bare machine', async () => {
  const folder = tempFolder();
  symlinkSync(which('fc-list')!, join(folder, 'fc-list'));
  writeFileSync(join(folder, 'fonts.conf'), '<fontconfig/>');
  for (const name of ['PATH', 'XDG_DATA_DIRS']) vi.stubEnv(name, folder);
  vi.stubEnv('FONTCONFIG_FILE', join(folder, 'fonts.conf'));
  const checks = await byId(findDistribution('ID=debian', false), onlyIn(folder));
  expect(checks).toMatchObject({
    xdotool: { status: 'missing', fix: 'Run “sudo apt install xdotool”.' },
    bwrap: {
      status: 'warning',
      detail: expect.stringContaining('sandbox'),
      fix: 'Run “sudo apt install bubblewrap”.',
    },
    'at-spi2-core': { status: 'warning' },
    browser: { status: 'warning', fix: 'Run “sudo apt install chromium”.' },
    terminal: { status: 'warning', install: ['xterm'] },
    fonts: { fix: 'Run “sudo apt install fonts-noto-cjk fonts-noto-core fonts-noto-color-emoji”.' },
  });
});

test('does not count a Snap as a browser, or advise installing another', async () => {
  const folder = tempFolder();
  writeFileSync(join(folder, 'firefox'), '#!/bin/sh\nexec /snap/bin/firefox "$@"\n', { mode: 0o755 });
  const { browser } = await byId(findDistribution('ID=ubuntu\nID_LIKE=debian'), onlyIn(folder));
  expect(browser).toMatchObject({ status: 'warning', detail: expect.stringContaining('Snap') });
  expect(browser!.fix).toContain('.deb');
  expect(browser!.install).toBeUndefined();
});

test('warns about Wayland', async () => {
  vi.stubEnv('WAYLAND_DISPLAY', 'wayland-test');
  expect((await byId(undefined, onlyIn(tempFolder()))).wayland).toMatchObject({
    status: 'warning',
    fix: expect.stringContaining('private desktop'),
  });
});
