import { chmodSync, copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { tempFolder } from '../support/temp.ts';
import { DEB, expect, test } from './fixtures.ts';
import { runTaskBothWays } from './installed.ts';
import { addPerson, asRoot } from './person.ts';

/** The mirror that this machine's apt uses for Debian. Where it has none, debootstrap picks its own. */
async function debianMirror() {
  const { stdout } = await execa('apt-get', ['indextargets', '--format', '$(REPO_URI)', 'Label: Debian']);
  return stdout.split('\n').filter(Boolean).slice(0, 1);
}

test('a minimal Debian 12 with only what the .deb depends on runs tasks', async ({ api, screen }) => {
  const root = tempFolder();
  chmodSync(root, 0o755);
  const system = { root, enter: ['unshare', '--mount', join(import.meta.dirname, 'enter-root'), root] };
  await execa('debootstrap', ['--variant=minbase', 'bookworm', root, ...(await debianMirror())]);

  writeFileSync(join(root, 'usr/sbin/policy-rc.d'), '#!/bin/sh\nexit 101\n', { mode: 0o755 });
  writeFileSync(join(root, 'etc/dpkg/dpkg.cfg.d/quick'), 'force-unsafe-io\n');
  copyFileSync(DEB, join(root, 'deskhand.deb'));
  const env = { http_proxy: process.env.http_proxy };
  await asRoot(system, ['apt-get', 'update'], env);
  await asRoot(system, ['apt-get', 'install', '-y', '--no-install-recommends', '/deskhand.deb'], env);

  const installed = { command: 'deskhand', person: await addPerson(system), api, screen };
  // As root, because some machines keep the device that the sandbox's network needs from other users.
  const { stdout } = await asRoot(system, ['deskhand', 'doctor', '--json'], {
    ...api.env,
    HOME: '/root',
    DESKHAND_DISPLAYS: '',
  });
  const checks = stdout.split('\n').map((line) => JSON.parse(line));
  // These are met by packages that are only recommended.
  const recommended = /^(secret-tool|keyring|browser|terminal|fonts)$/;
  expect(checks.filter(({ id, status }) => status !== 'ok' && !recommended.test(id))).toEqual([]);
  await runTaskBothWays(installed);
});
