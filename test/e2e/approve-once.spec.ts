import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

test('a routine that is approved once runs unasked when a file lands, until that is revoked', async ({
  panel,
}) => {
  const [inbox, work] = [tempFolder(), tempFolder()];
  const file = join(tempFolder(), 'log.routine.json');
  const command = 'echo {{value:who}} $(cat {{value:scan}}) > last.txt';
  const values = [{ name: 'scan', kind: 'file' }, { name: 'who' }];
  const steps = [{ type: 'command', id: '1', command, exitCode: 0 }];
  writeFileSync(
    file,
    JSON.stringify({
      format: 'deskhand-routine',
      version: 2,
      name: 'Log',
      goal: 'Log a scan',
      values,
      steps,
    }),
  );
  writeFileSync(join(work, 'last.txt'), 'mine');
  const last = () => readFileSync(join(work, 'last.txt'), 'utf8');
  await panel.app.evaluate(
    ({ dialog }, paths) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [paths.shift()!] });
    },
    [file, inbox, work],
  );
  await panel.open('Routines');
  await panel.button('Import…').click();
  await panel.button('Add to my routines').click();
  await panel.button('Schedule…').first().click();
  await panel.choose('Schedule', 'When a file lands');
  await panel.button('Choose the folder…').click();
  await panel.field('who').fill('Ada');
  await panel.page.getByText('Files, model and limits').click();
  await panel.button('Choose a work folder').click();
  await expect(panel.page.getByText(`Works in ${work}`)).toBeVisible();
  await panel.button('Add the schedule').click();
  await panel.button('Change the values').click();
  await panel.field('who').fill('Grace');
  await panel.field('who').press('Enter');
  await expect(panel.page.getByText('who: Grace')).toBeVisible();
  await panel.button('Approve beforehand…').click();
  const card = panel.page.getByRole('region', { name: 'Approval of the routine' });
  await expect(card).toContainText(join(work, 'last.txt'));
  expect(await panel.violations()).toEqual([]);
  await panel.button('Approve from now on').click();
  await expect(card).toHaveCount(0);
  await expect(panel.button('Approve beforehand…')).toHaveCount(0);

  writeFileSync(join(inbox, 'a.txt'), 'first');
  await expect.poll(last, { timeout: 60_000 }).toBe('Grace first\n');
  await panel.open('Settings');
  const approved = panel.page.getByRole('list', { name: 'Approved routines' });
  await expect(approved).toContainText('who: “Grace” · may vary: scan');
  await approved.getByRole('button', { name: 'Revoke' }).click();
  await expect(approved).toHaveCount(0);
  await panel.open('Routines');
  await expect(panel.button('Approve beforehand…')).toBeVisible();
});
