import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { changeSettings } from '../../src/main/store/settings.ts';
import { openStore } from '../../src/main/store/store.ts';
import { say } from '../support/api/index.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

test('after the database is emptied, a task waits until the loss is acknowledged', async ({
  open,
  api,
  desktop,
}) => {
  const home = tempFolder();
  const store = await openStore(home);
  await changeSettings(store, { maxCost: 1 });
  await store.close();
  truncateSync(join(home, 'deskhand.db'));
  api.script(say('Done'));
  const panel = await open({ home });
  const notice = panel.page.getByRole('region', { name: 'Lost data' });
  await expect(notice).toContainText(/may be missing: rules, settings.*kept as/);
  await panel.addTask('Say hello', { display: desktop });
  await expect(panel.page.getByText(/Tasks are on hold/).first()).toBeVisible();
  expect([api.requests, await panel.violations()]).toEqual([[], []]);
  // The notice ignores clicks in its first moments.
  await expect(async () => {
    await panel.button('Let tasks run').click();
    await expect(notice).toBeHidden({ timeout: 2000 });
  }).toPass();
  await expect(panel.outcome('Finished')).toBeVisible();
});
