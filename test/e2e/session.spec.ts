import { calls, computer, fail, held, say, tool } from '../support/api/index.ts';
import { startSite } from '../support/site.ts';
import { expect, test } from './fixtures.ts';

const move = (x: number) => calls(computer('mouse_move', { coordinate: [x, 100] }));

test('a limit pauses the task and offers to raise it', async ({ panel, api, desktop }) => {
  api.script(move(100), move(200), move(300), say('Moved.'));
  await panel.addTask('Move about', { display: desktop, ask: 'Never', maxSteps: 2, maxCost: 0.0001 });
  await expect(panel.outcome('Reached the cost limit')).toBeVisible();
  expect(api.requests).toHaveLength(1);
  await panel.field('New cost limit in US dollars').fill('$2,50');
  await panel.button('Raise it and go on').click();

  await expect(panel.outcome('Reached the step limit')).toBeVisible();
  await expect(panel.page.getByText(/2 steps.*of \$2\.50/)).toBeVisible();
  await expect(panel.group('Needs you')).toContainText('Move about');
  await expect(panel.button('Resume')).toBeHidden();
  await panel.field('New step limit').fill('2');
  await panel.button('Raise it and go on').click();
  await expect(panel.page.getByRole('alert')).toContainText('already used 2 steps');
  expect(await panel.violations()).toEqual([]);
  await panel.field('New step limit').fill('10');
  await panel.button('Raise it and go on').click();
  await expect(panel.outcome('Finished')).toContainText('Moved.');
  await expect(panel.step(3)).toBeVisible();
});

test('a passing fault counts down, and Stop and Continue work meanwhile', async ({ panel, api, desktop }) => {
  api.script(move(100), fail(429, { headers: { 'retry-after': 50 } }), fail(529), say('Through.'));
  await panel.addTask('Be patient', { display: desktop, ask: 'Never' });
  const timer = panel.page.getByRole('timer');
  await expect(timer).toHaveText(/^Trying again in \d+ s\.$/);
  await expect(timer).not.toHaveText((await timer.textContent())!);
  await panel.button('Stop').click();
  await expect(panel.outcome('Stopped')).toBeVisible();
  await expect(timer).toBeHidden();
  await panel.button('Continue').click();
  await expect(panel.outcome('Finished')).toContainText('Through.');
  await expect(panel.timeline.getByRole('option', { name: /^Step/ })).toHaveCount(1);
});

test('commentary streams, the answer is inert, and Enter leaves an input method alone', async ({
  panel,
  api,
  desktop,
}) => {
  const site = await startSite();
  const first = held(calls('First I will look around.', computer('screenshot')));
  const answer = `# Found\n\n[the page](${site.url('/page')}) [bad](javascript:alert(1)) ![chart](${site.url('/a.png')})\n\n<img src="${site.url('/b.png')}">\n\n| a | b |\n|---|---|\n| 1 | 2 |`;
  api.script(first, say(answer), say('どういたしまして。'));
  await panel.app.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void Object.assign(globalThis, { opened: url });
  });
  await panel.addTask('Look', { display: desktop });
  await first.reached;
  await expect(panel.timeline).toContainText('First I will look around.');
  first.release();

  const outcome = panel.outcome('Finished');
  await expect(outcome.getByRole('cell')).toHaveText(['1', '2']);
  await expect(outcome).toContainText('<img src=');
  await expect(outcome.getByRole('link')).toHaveText(['the page']);
  await outcome.getByRole('link').click();
  await expect.poll(() => panel.app.evaluate(() => (globalThis as any).opened)).toBe(site.url('/page'));
  expect(await panel.violations()).toEqual([]);
  expect(site.visits).toEqual([]);
  await site.stop();

  const box = panel.field('Message to Claude');
  await box.fill('ありがとう');
  await box.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
  await expect(box).toHaveValue('ありがとう');
  await box.press('Enter');
  await expect(outcome).toContainText('どういたしまして。');
  expect(api.requests[2]!.userText).toContain('ありがとう');
  await panel.timeline.getByRole('option', { name: 'Finished' }).first().click();
  await expect(outcome.getByRole('heading', { name: 'Found' })).toBeVisible();
});

test('Take over asks before it ends a command, and an unsent message outlasts quitting', async ({
  panel,
  api,
  desktop,
}) => {
  api.script(calls(tool('bash', { command: 'echo begun; sleep 300' })), say('Done.'));
  await panel.addTask('Build it', { display: desktop, ask: 'Never' });
  await expect(
    panel.page.getByRole('button', { name: 'Take over' }).and(panel.page.locator('[popovertarget]')),
  ).toBeVisible();
  await panel.button('Take over').click();
  await expect(panel.page.getByRole('dialog', { name: 'Take over' })).toContainText('sleep 300');
  expect(await panel.violations()).toEqual([]);
  await panel.button('End it and take over').click();
  await panel.button('Hand back').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  expect(api.requests[1]!.results[0]!.text).toContain('took over');

  await panel.field('Message to Claude').fill('And then test it');
  await panel.restart();
  await panel.page.getByRole('button', { name: /Build it/ }).click();
  await expect(panel.field('Message to Claude')).toHaveValue('And then test it');
});
