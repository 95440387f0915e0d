import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { installCommand } from '../../src/main/util/distribution.ts';
import { which } from '../../src/main/util/which.ts';
import { say } from '../support/api/index.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

test('the first run leads from nothing to a finished task', async ({ open, api, desktop }) => {
  const bin = tempFolder();
  const install = (...programs: string[]) => {
    for (const program of programs) symlinkSync(which(program)!, join(bin, program));
  };
  install('sh', 'bash');
  const panel = await open({ firstRun: true, env: { ANTHROPIC_BASE_URL: api.url, PATH: bin } });
  const main = panel.page.getByRole('main');
  await expect(main).toContainText('What is sent to Anthropic');
  await expect(main).toContainText('What can go wrong');
  expect(await panel.violations()).toEqual([]);

  await panel.button('Next').click();
  await expect(main).toContainText('Tasks cannot run');
  await panel.button('Copy').click();
  await expect
    .poll(() => panel.app.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain(installCommand(['xdotool', 'scrot', 'Xvfb']));
  expect(await panel.violations()).toEqual([]);
  install('xdotool', 'scrot');
  await panel.button('Check again').click();
  await expect(main).toContainText('Tasks can run, with these limits.');

  await panel.button('Next').click();
  await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(900, 600));
  await expect.poll(() => panel.page.evaluate('innerWidth')).toBe(900);
  await panel.field('API key').fill('sk-ant-wrong');
  await panel.button('Test and save').click();
  await expect(main.getByRole('alert')).toContainText('did not accept');
  // The row of buttons that stays at the foot of the window must not cover it.
  await expect(async () => {
    const fault = (await main.getByRole('alert').boundingBox())!;
    expect(fault.y + fault.height).toBeLessThan((await panel.button('Back').boundingBox())!.y);
  }).toPass({ timeout: 30_000 });
  await expect(main).toContainText('No key is set.');
  expect(api.rejections.splice(0)).toEqual(['invalid API key']);
  expect(await panel.violations()).toEqual([]);
  await panel.field('API key').fill(api.key);
  await panel.field('API key').press('Enter');
  await expect(main).toContainText('The key works, and is saved.');

  await panel.button('Next').click();
  expect(await panel.violations()).toEqual([]);
  await panel.button(/^Look something up/).click();
  await expect(panel.field('Task')).toHaveValue(/Ben Nevis/);
  expect(api.requests).toEqual([]);
  api.script(say('1,345 metres.'));
  await panel.addTask(await panel.field('Task').inputValue(), { display: desktop });
  await expect(panel.outcome('Finished')).toContainText('1,345 metres.');
});

test('it can be left midway and reopened, and tests a key from the environment', async ({ open }) => {
  const panel = await open({ firstRun: true });
  await panel.button('3. Your key').click();
  await expect(panel.page.getByText('comes from ANTHROPIC_API_KEY')).toBeVisible();
  await expect(panel.page.getByText('The key works.')).toBeVisible();
  await panel.open('Settings');
  const index = panel.page.getByRole('navigation', { name: 'Sections' });
  await index.getByRole('link', { name: 'Appearance' }).click();
  await expect(panel.page.getByRole('radiogroup', { name: 'Theme' })).toBeInViewport();
  await expect(index.getByRole('link', { name: 'Appearance' })).toHaveAttribute('aria-current');
  await expect(index).toBeInViewport();

  await panel.restart();
  await expect(panel.field('Task')).toBeVisible();
  await panel.menu('Help', 'Getting started');
  await expect(panel.page.getByText('What is sent to Anthropic')).toBeVisible();
});
