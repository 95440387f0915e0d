import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { answerCard } from '../../src/main/queue/open-cards.ts';
import { openPassphrase } from '../../src/main/secrets/passphrase.ts';
import { deskhandWith } from '../support/deskhand.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const ROUTINE = {
  ...{ format: 'deskhand-routine', version: 2, name: 'Claim', goal: 'File a claim' },
  values: [{ name: 'who' }, { name: 'amount', example: '12.50' }],
  steps: [
    {
      id: 'a',
      type: 'command',
      command: 'test -n {{secret:pin}}; [ {{value:who}} != Cy ] && echo Code {{value:who}}/{{value:amount}}',
      exitCode: 0,
    },
    { id: 'b', type: 'read', name: 'code', from: 'output', of: 'a', pattern: 'Code {{result:code}}' },
  ],
  outputs: [{ name: 'code', text: '{{result:code}}' }],
};

test('a table is checked, run, settled and saved', async ({ open }) => {
  const panel = await open({ env: { DESKHAND_SECRET_pin: 'tiger-4711' } });
  const folder = tempFolder();
  const [file, table, results] = ['a.routine.json', 'claims.csv', 'out.csv'].map((name) =>
    join(folder, name),
  ) as string[];
  writeFileSync(file!, JSON.stringify(ROUTINE));
  writeFileSync(table!, 'Person;Amount\nAl;1,50\nCy;\n');
  const deskhand = deskhandWith({ DESKHAND_HOME: panel.home });
  await deskhand.run(['routine', 'import', file!, '--yes']);
  await panel.app.evaluate(
    ({ dialog }, [from, to]) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [from!] });
      dialog.showSaveDialog = async () => ({ canceled: false, filePath: to! });
    },
    [table, results],
  );
  const main = panel.page.getByRole('main');

  await panel.open('Routines');
  await panel.button('Run…').first().click();
  await panel.button('For each row…').click();
  await panel.button('Choose a table…').click();
  await expect(main).toContainText('The value “who” has no column.');
  await main.getByLabel('who').selectOption('The column “Person”');
  await expect(main).toContainText('“amount” is empty.');

  writeFileSync(table!, 'Person;Amount\nAl;1,50\nCy;2,00\n');
  await panel.page.evaluate(() => window.dispatchEvent(new Event('focus')));
  async function card(): Promise<string> {
    await panel.button('Run 2 rows').click();
    await expect(panel.button('Approve this batch')).toBeVisible();
    const { events } = await deskhand.run(['pending', '--json']);
    expect(events).toMatchObject([{ title: 'Claim', routine: { batch: { count: 2 } } }]);
    return events[0].id;
  }
  await card();
  await panel.button('Back').click();
  expect((await deskhand.run(['deny', await card()])).code).toBe(0);
  await openPassphrase(panel.home).set('open sesame');
  await answerCard(panel.home, await card(), 'approve', 'open sesame');
  await expect(main.getByRole('progressbar')).toBeVisible();
  await expect(main).toContainText('2 rows: 1 done, 1 outcome unknown');
  await expect(main.getByRole('row', { name: /^2 Al/ })).toContainText('Al/1.50');
  await expect(panel.page.getByRole('region', { name: 'Tables' })).toContainText('1 done · 1 for you to see');

  await panel.button('It is done: row 3').click();
  await expect(main).toContainText('2 rows: 2 done');
  await panel.button('Save the results…').click();
  await expect(main).toContainText('Saved to');
  expect(readFileSync(results!, 'utf8')).toMatch(
    /^row;Person;Amount;status;code;.*\n2;Al;"1,50";done;Al\/1.50;/,
  );
});
