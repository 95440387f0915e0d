import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, say, tool } from '../support/api/index.ts';
import { expect, test } from './fixtures.ts';

const bash = (command: string) => calls(tool('bash', { command }));

test('rules and secrets from Settings hold in a task, and can be taken back', async ({
  panel,
  api,
  desktop,
}) => {
  const { page } = panel;
  const folder = panel.env.HOME!;
  const [keep, spare, used] = ['keep', 'spare', 'used'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  for (const file of [keep, spare]) writeFileSync(file, 'text');
  const rules = page.getByRole('list', { name: 'Your rules' }).getByRole('listitem');
  const secrets = page.getByRole('list', { name: 'Your secrets' }).getByRole('listitem');

  await panel.open('Settings');
  await page.getByRole('combobox', { name: 'New rule' }).selectOption('Block');
  await panel.field('Kind of action').selectOption('Using a file or folder');
  await panel.field('Path').fill('keep');
  await panel.button('Add rule').click();
  await expect(page.getByRole('alert')).toContainText('is not a full path');
  await panel.field('Path').fill(keep);
  await panel.field('Path').press('Enter');
  await expect(rules).toContainText([`Block using ${keep}`]);

  await panel.field('Name of the secret').fill('my token');
  await panel.field('Value').fill('canary-7Q2');
  await panel.button('Save secret').click();
  await expect(page.getByRole('alert')).toContainText('That name will not do');
  expect(await page.evaluate('JSON.stringify([localStorage, sessionStorage])')).not.toContain('canary');
  await panel.field('Name of the secret').fill('token');
  await panel.button('Save secret').click();
  await expect(secrets).toContainText(['{{secret:token}}']);
  await expect(panel.field('Value')).toHaveValue('');

  desktop.launch('xmessage', ['-title', 'Old program', 'Hello']);
  await desktop.findWindow('Old program');
  await panel.open('New task');
  await panel.choose('Desktop', 'Existing display');
  await panel.choose('Display', `Display ${desktop.display}`);
  await expect(page.getByRole('list', { name: 'Programs that cannot be read' })).toContainText(
    /Xmessage: .*restart/,
  );

  api.script(
    bash(`rm ${keep}`),
    bash(`rm ${spare}`),
    bash(`echo {{secret:token}} | tee ${used}`),
    say('Done.'),
  );
  await panel.addTask('Tidy up', { display: desktop, ask: 'Risky actions' });
  await panel.button('Allow from now on').click();
  await panel.button('Approve, and allow for this task').click();
  await expect(panel.card).toContainText('stored secret “token”');
  await panel.button('Approve').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect([keep, spare].map(existsSync)).toEqual([true, false]);
  expect(readFileSync(used, 'utf8')).toBe('canary-7Q2\n');
  expect(JSON.stringify(api.requests.at(-1)!.body) + (await page.content())).not.toContain('canary');

  await panel.open('Settings');
  await expect(rules).toContainText([
    /Allow running “rm .*Only in the task “Tidy up”/,
    /Block.*In every task/,
  ]);
  expect(await panel.violations()).toEqual([]);
  await panel.button('Revoke').click();
  await expect(rules).toHaveCount(1);
  for (const row of [rules, secrets]) {
    await row.getByRole('button', { name: 'Remove' }).click();
    await row.getByRole('button', { name: 'Remove for good' }).click();
    await expect(row).toHaveCount(0);
  }
});

test('a secret that is saved later is hidden at once, erased only when asked, and replaced with its limits', async ({
  panel,
  api,
  desktop,
}) => {
  const { page } = panel;
  api.script(bash('echo Canary-7Q2'), say('It is Canary-7Q2.'));
  await panel.addTask('Try Canary-7Q2 today', { display: desktop });
  await expect(panel.outcome('Finished')).toBeVisible();

  await panel.open('Settings');
  await panel.field('Name of the secret').fill('pin');
  await panel.field('Value').fill('Canary-7Q2');
  await panel.field('Only for this site (optional)').fill('shop.example');
  await page.getByText('In a file', { exact: true }).click();
  await panel.button('Save secret').click();
  await expect(page.getByText('“pin” is also stored in 1 earlier session.')).toBeVisible();
  expect(await panel.violations()).toEqual([]);
  await panel.button('Keep it stored').click();
  await page.getByText('Try {{secret:pin}} today').first().click();
  await expect(page.getByText('It is {{secret:pin}}.').first()).toBeVisible();
  expect(await page.content()).not.toMatch(/canary/i);

  await panel.open('Settings');
  await panel.button('Find in history').click();
  await panel.button('Erase for good').click();
  await expect(page.getByText('“pin” is erased from the text of your history.')).toBeVisible();
  await panel.field('Name of the secret').fill('pin');
  await panel.app.evaluate(({ clipboard }) => clipboard.writeText('first-line\nsecond-line\n'));
  await panel.field('Value').press('Control+v');
  await expect(page.getByText('It has 2 lines.')).toBeVisible();
  await panel.button('Replace secret').click();
  await expect(panel.field('Value')).toHaveValue('');
  await expect(page.getByRole('list', { name: 'Your secrets' })).toContainText(
    'Only for shop.example · In a file',
  );
});
