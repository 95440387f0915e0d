import { calls, say, tool } from '../support/api/index.ts';
import { savedFile } from '../support/documents.ts';
import { expect, test } from './fixtures.ts';

test('Claude reads a document, and the person previews the results', async ({
  panel,
  api,
  desktop,
}, info) => {
  const names = ['letter.pdf', 'accounts.xlsx', 'talk.pptx', 'locked.pdf'];
  const write = (name: string) =>
    tool('bash', { command: `echo ${savedFile(name).bytes.toString('base64')} | base64 -d >${name}` });
  api.script(
    calls(...names.map(write)),
    calls(tool('str_replace_based_edit_tool', { command: 'view', path: 'letter.pdf', view_range: [2, 2] })),
    ({ results }) => say(results[0]!.text),
  );
  await panel.addTask('Write the letter', { display: desktop, ask: 'Never' });
  await expect(panel.outcome('Finished')).toContainText('The second page has a link.');

  const dialog = panel.page.getByRole('dialog');
  async function preview(name: string, check: () => Promise<void>) {
    const files = panel.page.getByRole('list', { name: 'Changed files' });
    const button = files
      .getByRole('listitem')
      .filter({ hasText: name })
      .getByRole('button', { name: 'Preview' });
    await button.click();
    await check();
    await panel.page.screenshot({ path: info.outputPath(`${name}.png`) });
    await panel.page.keyboard.press('Escape');
    await expect(button).toBeFocused();
  }
  await preview('letter.pdf', async () => {
    await expect(dialog.getByRole('img', { name: 'Terms of delivery' })).toBeVisible();
    await dialog.getByRole('button', { name: 'Next' }).click();
    await expect(dialog.getByRole('img', { name: 'The second page' })).toHaveAttribute('height', /^[1-9]/);
    await expect(dialog.getByRole('status')).toHaveText('Page 2 · 2 of 2');
  });
  await preview('accounts.xlsx', async () => {
    await expect(dialog.getByRole('cell', { name: '1,234.50' })).toBeVisible();
    expect(await panel.violations()).toEqual([]);
  });
  await preview('talk.pptx', () => expect(dialog).toContainText('Up by a third'));
  await preview('locked.pdf', () => expect(dialog).toContainText('locked.pdf is encrypted'));
});
