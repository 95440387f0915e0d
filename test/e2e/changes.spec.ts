import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Transformer } from '@napi-rs/image';
import { calls, held, say, tool } from '../support/api/index.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const picture = (colour: string) =>
  Transformer.fromSvg(
    `<svg xmlns="http://www.w3.org/2000/svg" width="300" height="200"><circle cx="150" cy="100" r="90" fill="${colour}"/></svg>`,
  ).pngSync();

test('the person keeps some changes at the end of the turn, and settles the rest later', async ({
  panel,
  api,
}, info) => {
  const folder = tempFolder();
  const files = {
    'budget.csv': 'item,cost\nrent,900\nfood,300\n',
    'logo.png': picture('teal'),
    'draft.png': picture('orange'),
    'notes.txt': 'Call Ana\n',
    'report.ods': 'PK\0old',
    'old letter.txt': 'Dear Sam\n',
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  const command = `sed -i s/900/950/ budget.csv; cp draft.png logo.png; echo Done >>notes.txt; echo more >>report.ods
    rm 'old letter.txt'; echo Sum >summary.txt`;
  const end = held(say('I have tidied the folder.'));
  api.script(calls(tool('bash', { command })), end);
  await panel.open('New task');
  await panel.field('Task').fill('Tidy the folder');
  await panel.choose('Desktop', /Throwaway/);
  await panel.choose('Network', 'Off');
  await panel.app.evaluate(({ dialog }, folder) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] });
  }, folder);
  await panel.button('Choose a work folder').click();
  await expect(panel.button('Change the work folder')).toBeVisible();
  await panel.button('Start task').click();
  await end.reached;
  writeFileSync(join(folder, 'notes.txt'), 'Call Ana and Bo\n');
  end.release();

  const tick = (name: string) => panel.page.getByRole('checkbox', { name });
  const look = async (name: string) => {
    expect(await panel.violations()).toEqual([]);
    await panel.page.screenshot({ path: info.outputPath(`${name}.png`) });
  };
  await expect(tick('notes.txt')).not.toBeChecked();
  await expect(panel.button('Apply 4 changes')).toBeEnabled();
  await look('card');
  await panel.button('Show the change to logo.png').click();
  await tick('logo.png').uncheck();
  await tick('old letter.txt').uncheck();
  await look('pictures');
  await panel.button('Apply 2 changes').click();
  await expect(panel.group('Needs you')).toContainText('3 changes not applied');
  expect([read('budget.csv'), read('old letter.txt')]).toEqual([
    'item,cost\nrent,950\nfood,300\n',
    'Dear Sam\n',
  ]);

  await expect(panel.button('Apply 2 changes')).toBeEnabled();
  await tick('logo.png').uncheck();
  await look('later');
  await panel.button('Apply 1 change').click();
  await expect(panel.group('Needs you')).toContainText('2 changes not applied');
  await tick('notes.txt').check();
  await tick('logo.png').check();
  await panel.button('Discard 2 changes').click();
  await panel.page.getByRole('button', { name: 'Discard', exact: true }).click();
  await expect(panel.group('Today')).toContainText('Tidy the folder');
  expect([read('notes.txt'), existsSync(join(folder, 'old letter.txt'))]).toEqual([
    'Call Ana and Bo\n',
    false,
  ]);
  expect(readFileSync(join(folder, 'logo.png'))).toEqual(files['logo.png']);
});
