import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { GREETER, writeSkill } from '../main/tools/skills/support.ts';
import { calls, say, type Turn, tool } from '../support/api/index.ts';
import { expect, test } from './fixtures.ts';

test('a memory and a skill reach Claude only as the person has passed them', async ({
  panel,
  api,
  desktop,
}) => {
  const main = panel.page.getByRole('main');
  /** Runs a task, and gives everything that its last request held. */
  async function task(text: string, ...turns: Turn[]) {
    api.script(...turns, say('Done.'));
    await panel.addTask(text, { display: desktop, ask: 'Never' });
    await expect(panel.outcome('Finished')).toBeVisible();
    return JSON.stringify(api.requests.at(-1)!.body);
  }

  await task(
    'Learn something',
    calls(tool('add_memory', { content: 'Invoices go to <b>Dana</b>.', type: 'fact' })),
  );
  const offer = panel.outcome('Remember this for later tasks?');
  await expect(offer).toContainText('Invoices go to <b>Dana</b>.');
  expect(await task('Send an invoice', calls(tool('search_memory', { query: 'invoice' })))).not.toMatch(
    /Dana|use_skill/,
  );

  await panel.open('Memory and skills');
  await expect(panel.button('Accept')).toBeEnabled();
  expect(await panel.violations()).toEqual([]);
  await panel.button('Learn something').click();
  await panel.button('Accept').click();
  await expect(offer).toBeHidden();

  await panel.open('Memory and skills');
  await panel.button('Add a memory').click();
  await panel.field('What to remember').fill('Write dates day first.');
  expect(await panel.violations()).toEqual([]);
  await panel.field('What to remember').press('Enter');
  await expect(main.getByRole('listitem').first()).toContainText(/day first.*added by you/);

  const folder = writeSkill();
  await panel.app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] });
  }, folder);
  await panel.open('Memory and skills');
  await panel.choose('Show', 'Skills');
  await panel.button('Install a skill…').click();
  await expect(main.locator('pre')).toHaveText(
    Object.keys(GREETER)
      .sort()
      .map((path) => GREETER[path as 'SKILL.md']),
  );
  await expect(panel.button('Install')).toBeEnabled();
  expect(await panel.violations()).toEqual([]);
  await panel.button('Install').click();
  await expect(main.getByRole('listitem')).toContainText('Ready');

  const sent = await task(
    'Greet Sam about the invoice',
    calls(tool('use_skill', { name: 'greeter' })),
    ({ results }) =>
      calls(tool('bash', { command: `${/\/tmp\/skill\.\w+/.exec(results[0]!.text)}/scripts/greet.sh Sam` })),
  );
  expect(sent).toContain('Invoices go to <b>Dana</b>.');
  expect(sent).toContain('Write dates day first.');
  expect(sent).toContain('Ahoy, Sam');

  appendFileSync(join(panel.home, 'skills/greeter/scripts/greet.sh'), 'echo and more\n');
  expect(await task('Greet Kim')).not.toMatch(/greeter|use_skill|Dana/);
  await panel.open('Memory and skills');
  await expect(main.getByRole('listitem')).toContainText('Changed on disk');
  await panel.button('Review').click();
  await expect(main.getByRole('group').filter({ hasText: 'Changed' })).toContainText('echo and more');
});
