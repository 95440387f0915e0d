import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, say, tool } from '../support/api/index.ts';
import { filesystem } from '../support/mcp/servers.ts';
import { startService } from '../support/mcp/service.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

test('connectors are pasted, reviewed, signed in to, chosen for a task and asked about', async ({
  panel,
  api,
  desktop,
}) => {
  const { page } = panel;
  const [folder, service] = [tempFolder(), await startService()];
  const [command, ...args] = filesystem(folder);
  const files = { command, args, env: { API_TOKEN: 'canary-31' } };
  const mcpServers = { files, mail: { url: service.url }, lost: { command: '/no/such/server' } };
  const rows = page.getByRole('list', { name: 'Your connectors' }).locator('> li');
  await panel.app.evaluate(({ shell }) =>
    Object.assign(shell, { openExternal: (url: string) => fetch(url) }),
  );

  await panel.open('Settings');
  await panel.field('Command, address or JSON').fill(JSON.stringify({ mcpServers }));
  await panel.button('Review').click();
  await expect(page.getByRole('form', { name: 'New connector' })).toContainText(
    'with API_TOKEN={{secret:files.API_TOKEN}}',
  );
  await expect(rows).toHaveCount(0);
  await panel.button('Add and start').click();
  await expect(rows).toContainText([
    'Ready · 14 tools',
    'Needs you to sign in',
    '/no/such/server is not installed',
  ]);
  await panel.button('Sign in').click();
  await expect(rows.nth(1)).toContainText('Ready · 1 tool · signed in');
  await rows.first().getByText('0 of 14 allowed').click();
  await panel.field('Rule for move_file').selectOption('Blocked');
  await panel.button('Allow 10 read-only tools').click();
  await expect(rows.first()).toContainText('10 of 14 allowed, 1 blocked');
  expect(await panel.violations()).toEqual([]);

  const path = join(folder, 'reply.txt');
  const use = (name: string, input: object) =>
    calls(tool('use_connector', { connector: 'files', tool: name, arguments: input }));
  api.script(
    use('list_directory', { path: folder }),
    use('write_file', { path, content: 'Dear Ada,\n<b>thanks</b>' }),
    say('Written.'),
  );
  await panel.open('New task');
  await page.getByRole('checkbox', { name: 'files' }).check();
  await panel.addTask('Answer Ada', { display: desktop });
  await expect(panel.card).toContainText(/“write_file” of the connector “files”.*<b>thanks<\/b>/s);
  expect(existsSync(path)).toBe(false);
  await panel.button('Approve').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(readFileSync(path, 'utf8')).toBe('Dear Ada,\n<b>thanks</b>');
  service.stop();
});
