import { calls, say, tool } from '../support/api/index.ts';
import { makeRepository, windowed } from '../support/repository.ts';
import { expect, test } from './fixtures.ts';

test('a task and the person add programs to a desktop, and the person removes one', async ({ api, open }) => {
  const repository = makeRepository([
    { name: 'abacus', fields: 'Depends: beads', files: windowed('abacus', 'Abacus') },
    { name: 'beads', files: {} },
    { name: 'slide-rule', files: windowed('slide-rule', 'Slide rule') },
  ]);
  const panel = await open({ env: { ...api.env, APT_CONFIG: repository.config } });
  const { page } = panel;
  api.script(calls(tool('install_program', { packages: ['abacus'] })), say('It is there.'));
  await panel.addTask('Install abacus');
  await expect(page.getByRole('main')).toContainText(
    'Install abacus 1.0 on this private desktop (1 more package',
  );
  await panel.button('Approve').click();
  await expect(panel.outcome('Finished')).toBeVisible();

  await panel.open('Desktops');
  await page.getByText('Added programs: abacus').click();
  const field = panel.field('Package to add to Main');
  await field.fill('slide');
  await field.press('Enter');
  await expect(page.getByRole('alert')).toContainText('similar names: slide-rule');
  await field.fill('Slide rule');
  await field.press('Enter');
  await expect(panel.button('Install')).toBeVisible();
  await panel.button('Install').click();
  const rows = page.getByRole('list', { name: 'Programs added to Main' }).getByRole('listitem');
  await expect(rows).toHaveText([/abacus 1.0 · 205 kB/, /slide-rule 1.0/]);
  expect(await panel.violations()).toEqual([]);

  await rows.first().getByRole('button', { name: 'Remove' }).click();
  await panel.button('Remove for good').click();
  await expect(rows).toHaveText([/slide-rule/]);
});
