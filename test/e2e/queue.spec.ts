import { calls, held, say, stalled, tool } from '../support/api/index.ts';
import { expect, test } from './fixtures.ts';

test('the queue can be edited and reordered, and waits after a restart', async ({ panel, api, desktop }) => {
  const slow = stalled();
  api.scriptFor('Slow', slow);
  api.always(say('Done.'));
  await panel.addTask('Slow', { display: desktop });
  await slow.reached;
  // The form keeps the desktop for the next task.
  for (const text of ['Apples', 'Bread', 'Cheese', 'Dates']) await panel.addTask(text);
  const queued = panel.group('Queued');
  await expect(queued).toContainText(['Apples', 'Bread', 'Cheese', 'Dates']);
  await expect(queued.first()).toContainText(`Display ${desktop.display} is busy`);

  await queued.nth(2).dragTo(queued.first());
  await expect(queued).toContainText(['Cheese', 'Apples', 'Bread', 'Dates']);
  await queued.first().getByRole('button').first().focus();
  await panel.page.keyboard.press('Alt+ArrowDown');
  await expect(queued).toContainText(['Apples', 'Cheese', 'Bread', 'Dates']);
  await panel.page.keyboard.press('Alt+ArrowDown');
  await expect(queued).toContainText(['Apples', 'Bread', 'Cheese', 'Dates']);
  await panel.open('Actions for Dates');
  await panel.open('Move up');
  await panel.open('Actions for Bread');
  await panel.open('Cancel task');
  await expect(queued).toContainText(['Apples', 'Dates', 'Cheese']);

  await panel.open('Apples');
  expect(await panel.violations()).toEqual([]);
  await panel.button('Edit').click();
  await panel.field('Task').fill('Apricots');
  await panel.page.reload();
  await expect(panel.field('Task')).toHaveValue('Apricots');
  await panel.button('Save changes').click();
  await expect(queued).toContainText(['Apricots', 'Dates', 'Cheese']);

  await panel.restart();
  await expect(panel.sidebar.getByRole('status')).toContainText('The queue is paused. Tasks were waiting');
  await expect(panel.group('Queued')).toContainText(['Apricots', 'Dates', 'Cheese']);
  await expect(panel.group('Needs you')).toContainText([/Slow(Stopped on quitting|Interrupted)/]);
  expect(api.requests).toHaveLength(1);

  await panel.open('Resume the queue');
  await expect(panel.group('Today')).toContainText([/Cheese/, /Dates/, /Apricots/]);
  await panel.open('Slow');
  await panel.button('Retry').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  await expect(panel.group('Needs you')).toHaveCount(0);
  const order = api.requests.map(({ task }) => /Slow|Apricots|Dates|Cheese/.exec(task)?.[0]);
  expect(order).toEqual(['Slow', 'Apricots', 'Dates', 'Cheese', 'Slow']);
});

test('a task waits for its editor, and no edit is lost', async ({ panel, api, desktop }) => {
  const first = held(say('Done.'));
  api.scriptFor('First', first);
  api.scriptFor('Second', calls(tool('bash', { command: 'echo hello' })));
  await panel.addTask('First', { display: desktop });
  await first.reached;
  await panel.addTask('Second', { ask: 'Never' });
  const queued = panel.group('Queued');
  await panel.button('Edit').click();
  await expect(queued).toContainText('Waiting for your edit');
  await panel.open('History');
  await expect(queued).toContainText('is busy');

  await panel.open('Second');
  await panel.button('Edit').click();
  await panel.choose('Ask before', 'Every action');
  first.release();
  await expect(panel.group('Today')).toContainText('First');
  await panel.page.reload();
  await expect(panel.page.getByRole('radio', { name: 'Every action' })).toBeChecked();
  await panel.open('Actions for Second');
  await panel.open('Cancel task');
  await expect(queued).toHaveCount(0);
  await panel.button('Undo').click();
  await expect(queued).toContainText('Waiting for your edit');

  await panel.restart();
  await panel.open('Resume the queue');
  await expect(panel.sidebar.getByRole('button', { name: 'Pause the queue' })).toBeVisible();
  await expect(panel.group('Queued')).toContainText('Waiting for your edit');
  expect(api.requests).toHaveLength(1);
  await panel.open('Second');
  await panel.button('Save changes').click();
  await expect(panel.card).toContainText('echo hello');
});

test('a page that crashes comes back, and holds nothing that it has no editor for', async ({
  panel,
  api,
  desktop,
}) => {
  api.script(say('Done.'));
  await panel.open('Pause the queue');
  await panel.addTask('Held', { display: desktop });
  await panel.page.evaluate(async () => {
    const { call } = (globalThis as any).deskhand;
    await call('holdTasks', { ids: [(await call('getQueue')).value.tasks[0].id] });
  });
  await panel.open('Resume the queue');
  await expect(panel.group('Queued')).toContainText('Waiting for your edit');
  await panel.app.evaluate(({ BrowserWindow }) => {
    process.kill(BrowserWindow.getAllWindows()[0]!.webContents.getOSProcessId(), 'SIGKILL');
  });
  await expect.poll(() => api.requests.length).toBe(1);
});
