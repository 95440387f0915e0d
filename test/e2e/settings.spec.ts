import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../support/api/index.ts';
import { expect, test } from './fixtures.ts';

function filesHolding(folder: string, text: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => readFileSync(path).includes(text));
}

test('a missing key leads to Settings, and a bad one can be put right and the task continued', async ({
  open,
  api,
  desktop,
}) => {
  const panel = await open({ env: { ANTHROPIC_BASE_URL: api.url } });
  api.script(say('Hello.'));
  await panel.field('Task').fill('Say hello');
  await expect(panel.button('Start task')).toBeDisabled();
  expect(await panel.violations()).toEqual([]);
  await panel.button('Add a key in Settings').click();
  await expect(panel.page.getByText('This system has no keyring.')).toBeVisible();
  await panel.field('API key').fill('sk-ant-wrong');
  await panel.button('Test').click();
  await expect(panel.page.getByRole('alert')).toContainText('key');
  expect(await panel.violations()).toEqual([]);
  await panel.button('Save key').click();
  await expect(panel.page.getByText('Your key is kept until Deskhand closes.')).toBeVisible();

  await panel.page.keyboard.press('Control+n');
  await expect(panel.field('Task')).toHaveValue('Say hello');
  await panel.addTask('Say hello', { display: desktop });
  await expect(panel.outcome('Could not go on')).toContainText('key');
  // One refusal for the test button and one for the task, which is not retried.
  expect(api.rejections.splice(0)).toEqual(['invalid API key', 'invalid API key']);
  expect(await panel.violations()).toEqual([]);
  await panel.button('Open Settings').click();
  await panel.field('API key').fill(` ${api.key} `);
  await panel.button('Save key').click();
  await expect(panel.page.getByText('The key is saved.')).toBeVisible();
  await panel.open('Say hello');
  await panel.button('Continue').click();
  await expect(panel.outcome('Finished')).toContainText('Hello.');

  await panel.restart();
  await expect(panel.button('Add a key in Settings')).toBeVisible();
  expect(filesHolding(panel.home, api.key)).toEqual([]);
});

test('settings and a key in an owner-only file last, and reach the next task', async ({
  open,
  api,
  desktop,
}) => {
  const panel = await open({ env: {} });
  api.script(say('Hello.'));
  await panel.open('History');
  await expect(panel.page.getByText('No sessions yet')).toBeVisible();
  await panel.open('Settings');
  await panel.field('Base URL').fill('nonsense');
  await panel.field('Base URL').press('Enter');
  await expect(panel.field('Base URL')).toHaveAccessibleDescription(/starts with https/);
  await panel.field('Base URL').fill(api.url);
  await panel.field('API key').fill(api.key);
  await panel.page.getByRole('radio', { name: 'In a file' }).check();
  await panel.button('Save key').click();
  await expect(panel.page.getByText('Your key is in a file that only you can read.')).toBeVisible();
  await panel.field('Model').selectOption('Another model…');
  await panel.field('Model id').fill('claude-of-tomorrow');
  await panel.field('Step limit').fill('１２');
  await panel.field('Effort').selectOption('High');
  await panel.page.getByRole('checkbox', { name: 'Shell' }).uncheck();
  await panel.choose(`Tools for display ${desktop.display}`, 'On this machine');
  await panel.choose('Theme', 'Dark');
  const isDark = () => panel.page.evaluate(`matchMedia('(prefers-color-scheme: dark)').matches`);
  await expect.poll(isDark).toBe(true);

  await panel.restart();
  expect(await isDark()).toBe(true);
  expect(filesHolding(panel.home, api.key).map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);
  await expect(panel.page.getByText('claude-of-tomorrow · high effort · up to 12 steps')).toBeVisible();
  await panel.choose('Desktop', 'Existing display');
  await panel.field('Another display').fill(desktop.display.slice(1));
  await panel.field('Another display').press('Enter');
  await expect(
    panel.page.getByRole('radio', { name: `Display ${desktop.display} 1920 × 1080` }),
  ).toBeChecked();
  await expect(panel.page.getByText('the shell and editor act as you')).toBeVisible();
  expect(await panel.violations()).toEqual([]);
  await panel.addTask('Say hello');
  await expect(panel.outcome('Finished')).toBeVisible();
  await expect(panel.page.getByRole('main')).toContainText(/≤\$0\.\d\d of \$5\.00/);
  const { body } = api.requests[0]!;
  expect(body).toMatchObject({ model: 'claude-of-tomorrow', output_config: { effort: 'high' } });
  expect(body.tools.map(({ name }: any) => name)).not.toContain('bash');

  await panel.open('History');
  await expect(panel.button(/^Say hello/)).toBeVisible();
  expect(await panel.violations()).toEqual([]);
  await panel.open('Settings');
  await panel.button('Test').click();
  await expect(panel.page.getByText('The key works.')).toBeVisible();
  await panel.button('Forget key').click();
  await expect(panel.page.getByText('No key is set.')).toBeVisible();
  expect(filesHolding(panel.home, api.key)).toEqual([]);
});
