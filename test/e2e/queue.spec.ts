import { say, stalled } from '../support/api/index.ts';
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
  await expect(panel.group('Today')).toContainText([/Slow(Stopped|Interrupted)/]);
  expect(api.requests).toHaveLength(1);

  await panel.open('Resume the queue');
  await expect(panel.group('Today')).toContainText([/Cheese/, /Dates/, /Apricots/, /Slow/]);
  await panel.open('Slow');
  await panel.button('Retry').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  const order = api.requests.map(({ task }) => /Slow|Apricots|Dates|Cheese/.exec(task)?.[0]);
  expect(order).toEqual(['Slow', 'Apricots', 'Dates', 'Cheese', 'Slow']);
});
