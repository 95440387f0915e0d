import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { drafting } from '../main/routines/drafting.ts';
import { calls, say, tool } from '../support/api/index.ts';
import type { Panel } from '../support/panel.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const bash = (command: string) => calls(tool('bash', { command }));
const region = (panel: Panel, name: string) =>
  panel.page.getByRole('main').getByRole('region', { name, exact: true });

test('with no key, the sample runs from the introduction up to a real approval', async ({ open }) => {
  const panel = await open({ env: {}, firstRun: true });
  await panel.button('3. Your key').click();
  await panel.button('Run the sample').click();
  await expect(panel.page.getByText('A replay, with no model involved.')).toBeVisible();
  await expect(panel.card).toContainText('Deleteddraft.csv', { timeout: 60_000 });
  const work = join(panel.home, 'work');
  const files = readdirSync(work, { recursive: true, encoding: 'utf8' });
  const report = join(work, files.find((path) => path.endsWith('/report.csv'))!);
  expect(readFileSync(report, 'utf8')).toContain('Total,78.50');
  expect(existsSync(join(report, '../draft.csv'))).toBe(true);
  await panel.button('Stop').click();
  await expect(panel.outcome('Stopped')).toBeVisible();
});

test('a session becomes a routine, which runs with new values, stops where things differ, and is updated', async ({
  panel,
  api,
  desktop,
}) => {
  const folder = tempFolder();
  const [ledger, ready] = [join(folder, 'ledger'), join(folder, 'ready')];
  writeFileSync(ready, '');
  api.script(
    bash('touch junk'),
    bash(`test -e ${ready}`),
    bash(`echo Dana 12.50 >> ${ledger}`),
    say('Done.'),
  );
  await panel.addTask(`If ${ready} exists, note what Dana owes in ${ledger}`, {
    display: desktop,
    ask: 'Never',
  });
  await expect(panel.outcome('Finished')).toBeVisible();
  const requests = api.requests.length;

  await panel.button('Save as routine').click();
  await expect(panel.field('Name')).toBeFocused();
  await panel.field('Name').fill('Ledger');
  await expect(region(panel, 'To decide')).toContainText('“12.50” in step 3');
  await expect(panel.button('Save the routine')).toBeDisabled();
  expect(await panel.violations()).toEqual([]);
  await panel.field('named').fill('amount owed');
  await panel.button('Make it a required value').press('Enter');
  await region(panel, 'Steps').getByRole('button', { name: 'Remove' }).first().press('Enter');
  await panel.button('Make a value').last().press('Enter');
  await panel.page.keyboard.press('Tab');
  await panel.page.keyboard.type('Dana');
  await panel.page.keyboard.press('Tab');
  await panel.page.keyboard.type('person');
  await panel.page.keyboard.press('Enter');
  await expect(region(panel, 'Steps')).toContainText('echo ‹person› ‹amount-owed›');
  // The list is opened before the routine has been stored.
  const list = await panel.sidebar.getByRole('button', { name: 'Routines' }).elementHandle();
  await panel.button('Save the routine').evaluate((save: HTMLElement, other) => {
    save.click();
    (other as HTMLElement).click();
  }, list);

  async function run(person: string, { takeOver = true } = {}) {
    await panel.open('Routines');
    await panel.button('Run…').first().click();
    await panel.field('person').fill(person);
    await panel.field('amount-owed').fill('7.25');
    await panel.choose('Desktop', 'Existing display');
    await panel.choose('Display', `Display ${desktop.display}`);
    await panel.choose('Ask before', 'Never');
    await panel.page.getByRole('checkbox', { name: 'Let Claude take over' }).setChecked(takeOver);
    await panel.button('Run').click();
  }
  await run('Kim; false');
  await expect(panel.outcome('Finished')).toContainText('2 steps, with no model involved');
  expect(readFileSync(ledger, 'utf8')).toBe('Dana 12.50\nKim; false 7.25\n');

  rmSync(ready);
  await run('Sam', { takeOver: false });
  const stopped = panel.outcome('The replay stopped at step 1');
  await expect(stopped.getByRole('figure')).toHaveText([/^Expected .* status 0/, /^Found exit status 1/]);
  await expect(stopped.getByRole('img', { name: /^The screen as/ })).toHaveCount(2);
  await expect(panel.button('Repeat step')).toBeEnabled();
  expect(await panel.violations()).toEqual([]);
  expect(api.requests).toHaveLength(requests);

  api.script(bash(`echo Sam 7.25 late >> ${ledger}`), say('Noted it as late.'));
  await panel.button('Let Claude take over').click();
  await expect(panel.button('Update the routine')).toBeVisible();
  await expect(panel.button('What differed')).toBeVisible();
  await expect(panel.timeline).toContainText(/but found exit status 1.*Claude took over/);
  await panel.button('Update the routine').click();
  await expect(region(panel, 'Steps').getByRole('listitem')).toContainText([
    'echo ‹person› ‹amount-owed› late',
  ]);
  await panel.button('Save the routine').click();
  await expect(region(panel, 'Saved routines').getByRole('listitem')).toContainText([
    /^Ledger.*1 step/,
    'Sample',
  ]);
});

test('Claude’s draft is reviewed and edited, and a run takes a choice and gives an output', async ({
  panel,
  api,
  desktop,
}) => {
  const shot = (name: string) =>
    process.env.SHOTS && panel.page.screenshot({ path: `${process.env.SHOTS}/${name}.png` });
  api.script(
    bash('echo "Code: K$((2 * 21))" | cut -d " " -f 1,2 | tail -n 2'),
    bash('echo K42 2 Travel'),
    say('Done.'),
  );
  api.reviewWith(
    drafting(({ seen, edit }) => ({
      values: [
        { name: 'kind', kind: 'choice', example: 'Travel', choices: ['Travel'], about: 'What it was for' },
      ],
      results: [{ name: 'code', example: 'K42', seen: seen('Code'), pattern: 'Code: {{result:code}}' }],
      edits: [edit('K42', '{{result:code}}'), edit('Travel', '{{value:kind}}')],
      fixed: [1, 2],
      outputs: [{ name: 'code', text: '{{result:code}}' }],
    })),
  );
  await panel.addTask('Claim 2 for Travel', { display: desktop, ask: 'Never' });
  await panel.button('Save as routine').click();
  await expect(panel.page.getByText('Claude drafted this.')).toBeVisible();
  const dialog = panel.page.getByRole('dialog');

  await panel.button('Make a value').last().click();
  await dialog.getByLabel('The part that changes').fill('2');
  await dialog.getByLabel('Name of the value').fill('count');
  await panel.button('Make the value').click();
  await expect(dialog).toContainText('may not mean the same in each');
  for (const place of [/K\$\(\( ?2/, /tail -n ?2$/, /Step 3/])
    await dialog.getByRole('checkbox', { name: place }).first().check();
  await shot('places');
  expect(await panel.violations()).toEqual([]);
  await panel.button('Make the value').click();
  await panel.button('Change count').click();
  await shot('change');
  await panel.button('Not here').nth(1).click();

  await panel.button('Change kind').click();
  await dialog.getByLabel('Choices').fill('Travel\nHotel');
  await panel.button('Change the value').click();
  await panel.button('Edit').last().click();
  await dialog.getByLabel('Command').fill('echo Filed {{result:code}} {{value:count}} {{value:kind}}');
  await shot('edit');
  await panel.button('Change the step').click();
  await panel.button('Add a check').click();
  await dialog.getByLabel('Text that must be there').fill('Filed K63 3 Hotel');
  await panel.button('Add the step').click();
  await expect(region(panel, 'Steps')).toContainText(/\(\(‹count› \* 21.*tail -n 2.*Check for “Filed K63/s);
  await shot('editor');
  await panel.button('Save the routine').click();

  await panel.button('Run…').first().click();
  await panel.field('count').fill('3');
  await panel.field('kind').selectOption('Hotel');
  await shot('run');
  await panel.button('Use that').click();
  await panel.choose('Ask before', 'Never');
  await panel.button('Run').click();
  await expect(panel.outcome('Finished')).toContainText(/codeK63.*Its outcome was checked/);
  await shot('done');
  expect(await panel.violations()).toEqual([]);
});

test('an import is shown before it is kept, and a scheduled task starts on waking', async ({
  panel,
  api,
  desktop,
}) => {
  const file = join(tempFolder(), 'long.routine.json');
  const command = `echo ${'word '.repeat(30)}; echo the very end`;
  const steps = [{ type: 'command', id: '1', command, exitCode: 0 }];
  const routine = { format: 'deskhand-routine', version: 1, name: 'Long', goal: 'Talk', values: [], steps };
  writeFileSync(file, JSON.stringify(routine));
  await panel.app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [path] });
    dialog.showSaveDialog = async () => ({ canceled: false, filePath: `${path}.copy` });
  }, file);
  await panel.open('Routines');
  await panel.button('Import…').click();
  await expect(region(panel, 'Steps')).toContainText(command);
  await panel.button('Add to my routines').click();
  await panel.button('Export…').first().click();
  await expect(panel.page.getByText('Exported to')).toBeVisible();
  expect(JSON.parse(readFileSync(`${file}.copy`, 'utf8'))).toMatchObject({ ...routine, version: 2 });

  await panel.button('Schedule…').first().click();
  await panel.choose('Schedule', 'Weekly');
  expect(await panel.violations()).toEqual([]);
  await panel.button('Add the schedule').click();
  await expect(panel.group('Queued')).toContainText([/^LongRoutine · \w+ 09:00/]);
  await panel.button('Change the time').click();
  await expect(panel.field('Time')).toBeFocused();
  await panel.field('Time').fill('17:30');
  expect(await panel.violations()).toEqual([]);
  await panel.field('Time').press('Enter');
  await expect(panel.group('Queued')).toContainText([/^LongRoutine · \w+ 17:30/]);
  await expect(panel.button('Change the time')).toBeFocused();
  await panel.button('Pause').click();
  await expect(panel.group('Queued')).toHaveCount(0);

  await panel.open('New task');
  await panel.field('Task').fill('Say hello');
  await panel.choose('Desktop', 'Existing display');
  await panel.choose('Display', `Display ${desktop.display}`);
  await panel.choose('Schedule', 'Daily');
  await panel.button('Add the schedule').click();
  await expect(region(panel, 'Schedules')).toContainText('Every day at 09:00');
  api.script(say('Hello.'));
  await panel.app.evaluate(({ powerMonitor }) => {
    const { now } = Date;
    Date.now = () => now() + 3 * 24 * 3_600_000;
    powerMonitor.emit('resume');
  });
  await region(panel, 'Schedules').getByText('runs and skips').click();
  await expect(region(panel, 'Schedules')).toContainText(/Finished.*Skipped.*The computer was asleep/);
  expect(api.requests).toHaveLength(1);
  expect(await panel.violations()).toEqual([]);

  await panel.button('Remove').first().click();
  await expect(panel.page.getByText('Removing it removes its schedule too.')).toBeVisible();
  await panel.button('Remove for good').click();
  await expect(panel.button('Run the sample')).toBeVisible();
  await expect(region(panel, 'Schedules').getByRole('heading', { level: 3 })).toHaveText(['Say hello']);
});
