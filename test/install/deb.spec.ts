import { existsSync, readdirSync, rmSync } from 'node:fs';
import { APP_FOLDER } from '../../packaging/app-folder.ts';
import { metadata } from '../../packaging/config.ts';
import { makeDeb } from '../../packaging/deb.ts';
import { DEB, expect, test } from './fixtures.ts';
import { runBrowserTask, runCommand, runTaskBothWays, runTaskByCommand, withPanel } from './installed.ts';
import { asRoot, THIS_MACHINE } from './person.ts';

const root = async (...command: string[]) => (await asRoot(THIS_MACHINE, command)).stdout;
const apt = (...args: string[]) =>
  root('apt-get', '-y', '--no-install-recommends', '-o', 'DPkg::Lock::Timeout=300', ...args);

let earlier: string;
let added: string[] = [];

test.beforeAll(async () => {
  earlier = await makeDeb(APP_FOLDER, { version: '0~earlier', quick: true });
  added = (await apt('--simulate', 'install', DEB)).match(/(?<=^Inst )\S+/gm) ?? [];
});

test.afterAll(async () => {
  rmSync(earlier, { force: true });
  const known = (await root('dpkg-query', '-W', '-f', `\${Package}\n`)).split('\n');
  await apt('purge', ...added.filter((name) => known.includes(name)));
});

test('the .deb installs, runs tasks, upgrades and is removed, and the history lasts', async ({
  person,
  api,
  screen,
}) => {
  const installed = { command: 'deskhand', person, api, screen };
  const history = async () => (await runCommand(installed, 'history', '--json')).lines();

  await test.step('install', async () => {
    await apt('install', earlier);
    expect(await root('desktop-file-validate', '/usr/share/applications/deskhand.desktop')).toBe('');
    expect((await runCommand(installed, '--version')).stdout).toBe(metadata.version);
    expect((await runCommand(installed, 'doctor')).stdout).toContain('Deskhand is ready.');
  });
  await test.step('run tasks', () => runTaskBothWays(installed));
  await test.step('drive a browser', () => runBrowserTask(installed));
  const before = await history();
  expect(before.map(({ status }) => status)).toEqual(['done', 'done', 'done']);

  await test.step('upgrade', async () => {
    expect(await apt('install', DEB)).toContain('over (0~earlier)');
    expect(await history()).toEqual(before);
    await withPanel(installed, async (panel) => {
      await panel.open('From the command line');
      await expect(panel.outcome('Finished')).toContainText('Done: From the command line');
      await expect(panel.step(3)).toBeVisible();
    });
    await runTaskByCommand(installed, 'After the upgrade');
  });

  await test.step('remove', async () => {
    const data = () => readdirSync(person.outside('.local/share/deskhand'), { recursive: true }).sort();
    const kept = data();
    const files = (await root('dpkg', '--listfiles', 'deskhand')).split('\n');
    await apt('purge', 'deskhand');
    const own = [...files.filter((file) => file.includes('deskhand')), '/etc/apparmor.d/deskhand'];
    expect(own.filter(existsSync)).toEqual([]);
    expect(data()).toEqual(kept);
    await apt('install', DEB);
    expect((await history()).slice(1)).toEqual(before);
  });
});
