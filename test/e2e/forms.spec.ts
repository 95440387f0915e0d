import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { calls, say, tool } from '../support/api/index.ts';
import type { Panel } from '../support/panel.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const radio = (panel: Panel, group: string, name: string) =>
  panel.page.getByRole('radiogroup', { name: group, exact: true }).getByRole('radio', { name });

test('the network can be on and reach a local port too', async ({ panel }) => {
  await panel.showDesktopChoices();
  await panel.button('More desktop options').click();
  await panel.field('Ports of this computer that it may reach').pressSequentially('8080, 127.0.0.1:3000');
  await panel.page.keyboard.press('Escape');
  await expect(panel.page.getByRole('main')).toContainText('Also reaches localhost:8080, 127.0.0.1:3000');
});

test('an unsent task and its limits last, into its routine and that routine’s schedule', async ({
  panel,
  api,
}) => {
  const main = panel.page.getByRole('main');
  await panel.field('Task').fill('Make a note');
  await panel.choose('Network', 'Listed domains');
  await panel.field('Allowed domains').fill('notes.test');
  await panel.choose('Desktop', 'Existing display');
  await panel.choose('Desktop', 'Throwaway');
  await expect(panel.field('Allowed domains')).toHaveValue('notes.test');
  await panel.choose('Network', 'Off');
  await panel.button('More desktop options').click();
  await panel.page.getByRole('checkbox', { name: 'Run without the sandbox' }).check();
  await panel.page.keyboard.press('Escape');
  await panel.button('Start task').click();
  await expect(main.getByRole('alert')).toContainText('Only the sandbox can limit the network.');
  await panel.button('Use the sandbox').click();
  await panel.choose('Ask before', 'Every action');
  await panel.field('Task').fill(`Make a note of ${api.key}`);

  await panel.restart();
  await expect(panel.field('Task')).toHaveValue(/^Make a note of /);
  await expect(panel.field('Task')).not.toHaveValue(new RegExp(api.key));
  const limits = 'Throwaway desktop · network off · asks before every action';
  await expect(panel.page.getByText(limits)).toBeVisible();
  api.script(calls(tool('bash', { command: 'touch note' })), say('Done.'));
  await panel.addTask('Make a note');
  await panel.button('Approve').click();
  await panel.button('Save as routine').click();
  await panel.button('Save the routine').click();
  await panel.button('Schedule…').first().click();
  await expect(radio(panel, 'Network', 'Off')).toBeChecked();
  await panel.page.getByRole('checkbox', { name: 'Let Claude take over' }).uncheck();
  await panel.button('Add the schedule').click();
  await expect(panel.page.getByRole('region', { name: 'Schedules' })).toContainText(limits);

  await panel.restart();
  await expect(panel.field('Task')).toHaveValue('');
  await panel.open('Routines');
  await panel.button('Run…').first().click();
  await expect(panel.page.getByText(limits)).toBeVisible();
  await expect(panel.page.getByRole('checkbox', { name: 'Let Claude take over' })).not.toBeChecked();
});

test('a refused Base URL keeps the key from the address before it, also after a restart', async ({
  open,
  api,
  desktop,
}) => {
  let reached = 0;
  const earlier = createServer((_request, response) => response.writeHead(401).end(`${++reached}`));
  await once(earlier.listen(0, '127.0.0.1').unref(), 'listening');
  const panel = await open({ env: {}, firstRun: true });
  await panel.button('3. Your key').click();
  await panel.page.getByText('I use a gateway').click();
  await panel.field('Base URL').fill(`http://127.0.0.1:${(earlier.address() as AddressInfo).port}`);
  await panel.field('Base URL').press('Enter');
  await panel.field('Base URL').fill(api.url.replace('http://', ''));
  await panel.field('API key').fill(api.key);
  await panel.button('Test and save').click();
  await expect(panel.page.getByRole('alert')).toContainText('the key was sent nowhere');
  await panel.open('Settings');

  panel.env.ANTHROPIC_API_KEY = api.key;
  await panel.restart();
  await panel.addTask('Say hello', { display: desktop });
  await expect(panel.outcome('Could not go on')).toContainText('The Base URL was refused');
  await panel.button('Open Settings').click();
  await expect(panel.button('Keep the earlier address')).toBeVisible();
  expect(await panel.violations()).toEqual([]);
  await panel.field('Base URL').fill(api.url);
  // This leaves the field with no blur.
  await panel.page.keyboard.press('Control+n');
  api.script(say('Hello.'));
  await panel.open('Say hello');
  await panel.button('Continue').click();
  await expect(panel.outcome('Finished')).toContainText('Hello.');
  expect(reached).toBe(0);
  earlier.close();
});

test('a missing attachment can be removed, and the task goes on with the rest', async ({
  panel,
  api,
  desktop,
}) => {
  const files = ['kept.txt', 'gone.txt'].map((name) => join(tempFolder(), name));
  for (const file of files) writeFileSync(file, 'Hello');
  await panel.page.locator('input[type=file]').setInputFiles(files);
  rmSync(files[1]!);
  const copy = join(tempFolder(), 'copy');
  api.script(calls(tool('bash', { command: `cp kept.txt ${copy}` })), say('Done.'));
  await panel.addTask('Read the files', { display: desktop, ask: 'Never' });
  await expect(panel.outcome('Could not go on')).toContainText('Remove it from the task.');
  expect(await panel.violations()).toEqual([]);
  await panel.button(`Remove ${files[1]}`).click();
  await expect(panel.button(`Remove ${files[1]}`)).toBeHidden();
  await panel.button('Continue').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(api.requests[0]!.task).toContain('Read the files');
  expect(readFileSync(copy, 'utf8')).toBe('Hello');
  await expect(panel.group('Needs you')).toHaveCount(0);

  await panel.open('New task');
  await panel.field('Task').fill('Read them later');
  await panel.page.locator('input[type=file]').setInputFiles(files[0]!);
  await panel.choose('Schedule', 'Later');
  await panel.button('Add the schedule').click();
  await expect(panel.button('Run now')).toBeVisible();
  rmSync(files[0]!);
  await panel.button(`Remove ${files[0]}`).click();
  await expect(panel.button(`Remove ${files[0]}`)).toBeHidden();
  api.script(say('Done.'));
  await panel.button('Run now').click();
  await expect(panel.outcome('Finished')).toBeVisible();
});
