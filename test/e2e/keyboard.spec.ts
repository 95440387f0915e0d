import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from '@playwright/test';
import { calls, say, tool } from '../support/api/index.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

async function pressUntilFocused(target: Locator, key: string) {
  await expect(target).toBeEnabled();
  const focused = () => target.evaluate((element) => element.matches(':focus'));
  for (let presses = 0; presses < 30 && !(await focused()); presses++)
    await target.page().keyboard.press(key);
  await expect(target).toBeFocused();
}

test('a task with a dropped file runs on the private desktop, steered by keyboard alone', async ({
  panel,
  api,
}) => {
  const { keyboard } = panel.page;
  const [work, dropped] = [tempFolder(), join(tempFolder(), '請求書.txt')];
  writeFileSync(dropped, 'Total 12');
  writeFileSync(join(work, '.env'), 'one');
  const replace = (old_str: string, new_str: string) =>
    calls(
      tool('str_replace_based_edit_tool', {
        command: 'str_replace',
        path: join(work, '.env'),
        old_str,
        new_str,
      }),
    );
  api.script(
    calls(tool('ask_person', { question: 'Which month?' })),
    replace('one', 'two'),
    replace('two', 'three'),
    calls(tool('report_failure', { reason: 'There is no invoice for March.' })),
    say('There is no invoice for March.'),
  );
  await panel.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, work);

  await keyboard.type('File the invoice');
  async function drop(field: string, file: string) {
    const { x, y } = (await panel.field(field).boundingBox())!;
    const devtools = await panel.page.context().newCDPSession(panel.page);
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
      const data = { items: [], files: [file], dragOperationsMask: 1 };
      await devtools.send('Input.dispatchDragEvent', { type, x: x + 20, y: y + 20, data });
    }
  }
  await drop('Task', dropped);
  await expect(panel.button(`Remove ${dropped}`)).toBeVisible();
  await pressUntilFocused(panel.button('Choose a work folder'), 'Tab');
  await keyboard.press('Enter');
  await expect(panel.button(`Remove ${work}`)).toBeVisible();
  await pressUntilFocused(panel.page.locator('summary', { hasText: 'Desktop and schedule' }), 'Tab');
  await keyboard.press('Enter');
  await pressUntilFocused(panel.page.getByRole('radio', { name: 'On', exact: true }), 'Tab');
  await keyboard.press('ArrowRight');
  await expect(panel.page.getByRole('radio', { name: 'Off' })).toBeChecked();
  await keyboard.press('Control+Enter');

  await expect(panel.outcome('Claude has a question')).toContainText('Which month?');
  await expect(panel.step(1)).toContainText('Waiting for you');
  expect(existsSync(join(work, '請求書.txt'))).toBe(true);
  await pressUntilFocused(panel.field('Message to Claude'), 'F6');
  await keyboard.type('March\n');

  await expect(panel.card.getByLabel('The change')).toContainText(/−one.*\+two/);
  expect(api.requests[1]!.userText).toContain('March');
  await pressUntilFocused(panel.button('Allow from now on'), 'Shift+Tab');
  await keyboard.press('Enter');
  await pressUntilFocused(panel.button('Approve, and allow for this task'), 'Tab');
  expect(await panel.violations()).toEqual([]);
  await keyboard.press('Enter');

  await pressUntilFocused(panel.button('Apply 1 change'), 'Tab');
  await keyboard.press('Enter');
  await expect(panel.outcome('Could not do it')).toContainText('There is no invoice for March.');
  await expect(panel.step(2)).toContainText('You');
  await expect(panel.step(3)).toContainText('Rule');

  const namesake = join(tempFolder(), '請求書.txt');
  writeFileSync(namesake, 'Total 34');
  await drop('Message to Claude', namesake);
  await expect(panel.field('Message to Claude')).toHaveValue(
    'I have put “請求書 (2).txt” in the work folder. ',
  );
  expect(readFileSync(join(work, '請求書 (2).txt'), 'utf8')).toBe('Total 34');

  writeFileSync(dropped, 'Total 56');
  await drop('Message to Claude', dropped);
  await expect(panel.field('Message to Claude')).toHaveValue(
    /I have replaced “請求書.txt”; the earlier copy is now “請求書 \(earlier\).txt”. $/,
  );
  expect(readFileSync(join(work, '請求書.txt'), 'utf8')).toBe('Total 56');
});
