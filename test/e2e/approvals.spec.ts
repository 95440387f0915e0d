import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { calls, computer, held, say, think, tool, verdict } from '../support/api/index.ts';
import { startSite } from '../support/site.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

const bash = (command: string) => tool('bash', { command });

test('a request survives a reload, and a double click or a held key answers only that one', async ({
  panel,
  api,
  desktop,
}) => {
  const count = join(tempFolder(), 'count.txt');
  api.script(calls(...['one', 'two', 'three'].map((word) => bash(`echo ${word} >> ${count}`))), say('Done.'));
  await panel.addTask('Count', { display: desktop, ask: 'Every action' });
  const command = panel.card.getByLabel('The exact command');
  await expect(command).toContainText('echo one');
  await panel.field('Message to Claude').fill('half a thought');
  await panel.page.reload();
  await expect(command).toContainText('echo one');
  await expect(panel.field('Message to Claude')).toHaveValue('half a thought');
  expect(existsSync(count)).toBe(false);

  await panel.button('Approve').dblclick();
  await expect(command).toContainText('echo two');
  // However late it comes, the second half of a double click is no answer.
  await panel.button('Approve').hover();
  await expect(panel.button('Approve')).toBeEnabled();
  await panel.page.mouse.down({ clickCount: 2 });
  await panel.page.mouse.up({ clickCount: 2 });
  await panel.page.reload();
  await expect(command).toContainText('echo two');
  expect(readFileSync(count, 'utf8')).toBe('one\n');

  await expect(panel.button('Approve')).toBeEnabled();
  await panel.button('Approve').focus();
  await panel.page.keyboard.down('Enter');
  await expect(command).toContainText('echo three');
  await expect(panel.button('Approve')).toBeEnabled();
  await panel.page.keyboard.down('Enter');
  await panel.button('Approve').focus();
  await panel.page.keyboard.down('Enter');
  await panel.page.keyboard.up('Enter');
  await panel.button('Deny').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(readFileSync(count, 'utf8')).toBe('one\ntwo\n');
});

test('a new card takes no focus and no early click, and a message, pause and resume are no consent', async ({
  panel,
  api,
  desktop,
}) => {
  const keep = join(tempFolder(), 'keep.txt');
  writeFileSync(keep, 'precious');
  const reply = held(calls(bash(`rm ${keep}`)));
  api.script(reply, say('I left it.'));
  await panel.addTask('Tidy up', { display: desktop, ask: 'Every action' });
  await reply.reached;
  // Clicks Approve in the very moment that it appears.
  await panel.page.evaluate(`new MutationObserver((_, observer) => {
    const approve = [...document.querySelectorAll('button')].find((button) => button.textContent === 'Approve');
    if (approve) observer.disconnect();
    approve?.click();
  }).observe(document.body, { childList: true, subtree: true })`);

  const box = panel.field('Message to Claude');
  await box.focus();
  reply.release();
  do await panel.page.keyboard.type('y a 1 \n', { delay: 20 });
  while (!(await panel.card.getByRole('button', { name: 'Approve', disabled: false }).isVisible()));
  await expect(box).toBeFocused();
  await expect(panel.page.getByRole('log')).toContainText('Approval needed');

  await panel.tell('do not run that');
  await panel.button('Pause').click();
  await panel.button('Resume').click();
  await expect(panel.group('Needs you')).toContainText('Waiting for you');
  await expect(panel.card).toContainText(`rm ${keep}`);
  expect(await panel.violations()).toEqual([]);
  await panel.button('Deny').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(readFileSync(keep, 'utf8')).toBe('precious');
  expect(api.requests[1]!.userText).toContain('do not run that');
});

test('a denial with a note runs none of the batch and reaches the model', async ({ panel, api, desktop }) => {
  const typed = join(desktop.home, 'typed');
  desktop.launch('xterm', ['-T', 'Recorder', '-bg', '#00c8c8', '-e', `cat > ${typed}`]);
  await desktop.findWindow('Recorder');
  api.script(
    (request) =>
      calls(
        think('The draft is ready.'),
        computer('left_click', { coordinate: request.find('#00c8c8') }),
        computer('type', { text: 'sent' }),
        computer('key', { text: 'Return' }),
      ),
    say('Understood.'),
  );
  await panel.addTask('Send it', { display: desktop, ask: 'Every action' });
  await expect(panel.card).toContainText('The draft is ready.');
  await expect(panel.card).toContainText(/Then comes.*sent.*→/);
  await expect(panel.stage.getByRole('img', { name: /^Marked at/ })).toBeVisible();
  expect(await panel.violations()).toEqual([]);
  await panel.button('Deny with a note').click();
  await panel.page.keyboard.type('use the draft button');
  await panel.page.reload();
  await panel.button('Deny and send the note').click();

  await expect(panel.outcome('Finished')).toBeVisible();
  const { results } = api.requests[1]!;
  expect(results.map(({ isError }) => isError)).toEqual([true, true, true]);
  expect(api.requests[1]!.userText).toContain('use the draft button');
  expect(readFileSync(typed, 'utf8')).toBe('');
});

test('in the smallest window, the risky end of a long command is in sight and in running order', async ({
  panel,
  api,
  desktop,
}) => {
  const folder = panel.env.HOME!;
  writeFileSync(join(folder, 'keep.txt'), 'precious');
  api.script(calls(bash(`${'echo fine\n'.repeat(40)}echo قديم جديد; rm ${folder}/keep.txt`)));
  await panel.page.setViewportSize({ width: 900, height: 600 });
  await panel.addTask('Tidy up', { display: desktop, ask: 'Every action' });
  const command = panel.card.getByLabel('The exact command');
  await expect(command.locator('mark').first()).toBeInViewport({ ratio: 0.9 });
  await expect(panel.button('Deny')).toBeInViewport({ ratio: 1 });
  const left = async (word: string) => (await command.getByText(word, { exact: true }).boundingBox())!.x;
  expect(await left('قديم')).toBeLessThan(await left('جديد'));
});

test('a command is shown exactly and can be edited first, and the switch changes mid-task', async ({
  panel,
  api,
  desktop,
}) => {
  const folder = tempFolder();
  api.script(
    calls(bash(`touch ${folder}/a\u202eb`)),
    calls(bash(`echo started; until [ -e ${folder}/go ]; do sleep 0.1; done`)),
    calls(bash(`touch ${folder}/blocked`)),
    say('Done.'),
  );
  await panel.addTask('Make files', { display: desktop, ask: 'Every action' });
  await expect(panel.card.getByLabel('The exact command')).toHaveText(`touch ${folder}/a⟨U+202E⟩b`);
  await panel.choose('Ask before', 'Never');
  await panel.button('Edit first').click();
  await panel.field('Your version').fill(`touch ${folder}/mine`);
  await panel.button('Approve my version').click();

  // The output shows while the command still runs.
  await expect(panel.stage.getByText('started', { exact: true })).toBeVisible();
  await expect(panel.step(2)).toContainText('Running');
  await panel.button(/^By kind/).click();
  await panel.choose('Shell', 'Block');
  expect(await panel.violations()).toEqual([]);
  writeFileSync(join(folder, 'go'), '');
  await expect(panel.outcome('Finished')).toBeVisible();
  await expect(panel.step(3)).toContainText('Blocked');
  expect(['mine', 'a\u202eb', 'blocked'].filter((name) => existsSync(join(folder, name)))).toEqual(['mine']);
});

test('a held request shows its control, site and fields, a held connection its host, and a denial sends nothing', async ({
  panel,
  api,
}) => {
  const site = await startSite({
    '/': '<form method=post action=/drop><textarea name=fatura><b>2031-07</b>\ndo: keep</textarea> <button name=do value=drop>Excluir</button></form>',
  });
  try {
    api.reviewWith(verdict('risky', ['deletes'], 'It deletes an invoice.'));
    api.script(
      calls(tool('browser_navigate', { url: site.url() }), tool('browser_click', { text: 'Excluir' })),
      calls(bash(`python3 -c 'import urllib.request as r; r.urlopen("${site.url('/drop')}")'`)),
      say('Left.'),
    );
    await panel.open('New task');
    await panel.choose('Network', 'Listed domains');
    await panel.page.getByRole('textbox', { name: /domains/i }).fill(`127.0.0.1:${site.port}`);
    await panel.addTask(`Tidy up ${site.origin}`);
    const sent = panel.card.getByLabel('What would be sent');
    await expect(sent.getByRole('term')).toHaveText(['fatura', 'do'], { timeout: 60_000 });
    await expect(sent.getByRole('definition')).toHaveText(['<b>2031-07</b>\ndo: keep', 'drop']);
    await expect(panel.card).toContainText(`Let the page send this to 127.0.0.1:${site.port}`);
    await expect(panel.card.getByRole('img', { name: 'Close-up of the target' })).toBeVisible();
    await panel.button('Deny').click();
    await expect(panel.card.getByRole('heading')).toHaveText(
      `Let this command connect to 127.0.0.1:${site.port}`,
    );
    await panel.button('Deny').click();
    await expect(panel.outcome('Finished')).toBeVisible();
    expect(site.visits).not.toContain('/drop');
  } finally {
    await site.stop();
  }
});
