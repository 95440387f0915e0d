import { openStore } from '../../src/main/store/store.ts';
import { topicChannel } from '../../src/shared/ipc/channels.ts';
import { RECENT_SESSIONS } from '../../src/shared/sessions/summary.ts';
import { calls, computer, fail, say, tool } from '../support/api/index.ts';
import { ended, started } from '../support/sessions.ts';
import { tempFolder } from '../support/temp.ts';
import { expect, test } from './fixtures.ts';

test('what needs the person stays until it is dismissed, however old', async ({ open, api, desktop }) => {
  const home = tempFolder();
  const store = await openStore(home);
  const weekAgo = Date.now() - 7 * 86_400_000;
  await store.append('cut', [started('Cut short'), { type: 'session_interrupted' }], weekAgo);
  for (let index = 0; index <= RECENT_SESSIONS; index++) {
    await store.append(`run${index}`, [started('At a terminal'), ended('No.', 'failed')], weekAgo + 1);
  }
  await store.close();
  const panel = await open({ home });
  api.script(fail(400));
  await panel.addTask('Refused', { display: desktop });
  await expect(panel.group('Needs you')).toContainText([/RefusedCould not go on/, /Cut shortInterrupted/]);
  expect(await panel.violations()).toEqual([]);
  await panel.open('Dismiss Cut short');
  await expect(panel.group('Needs you')).toHaveText([/Refused/]);
  await panel.restart();
  await expect(panel.group('Needs you')).toHaveText([/Refused/]);
  await panel.open('Dismiss Refused');
  await expect(panel.group('Today')).toHaveText([/Refused/]);
});

test('an error goes when the person moves on, or by itself', async ({ panel }) => {
  const alert = panel.page.getByRole('alert');
  async function fault() {
    await panel.app.evaluate(({ BrowserWindow }, channel) => {
      BrowserWindow.getAllWindows()[0]!.webContents.send(channel, {
        cause: 'Something broke.',
        fix: 'Try again.',
      });
    }, topicChannel('fault'));
    await expect(alert).toContainText('Something broke.');
  }
  await panel.page.clock.install();
  await fault();
  await panel.open('History');
  expect(await alert.count()).toBe(0);
  await fault();
  await alert.hover();
  await panel.page.clock.fastForward(20_000);
  await expect(alert).toBeVisible();
  await panel.page.mouse.move(0, 0);
  await panel.page.clock.fastForward(20_000);
  expect(await alert.count()).toBe(0);
});

test('no preview covers a request, and a long answer leaves room for the screen', async ({
  panel,
  api,
  desktop,
}) => {
  const answer = Array.from({ length: 60 }, (_, index) => `- Finding ${index}`).join('\n');
  api.script(
    calls(tool('add_memory', { content: 'Reports go to Dana.' })),
    calls(tool('bash', { command: 'touch one two three' })),
    calls(computer('screenshot')),
    say(answer),
  );
  await panel.addTask('Report', { display: desktop, ask: 'Every action' });
  await panel.button('Approve').click();
  await expect(panel.card).toContainText('touch one');
  const frame = panel.page.getByRole('listbox', { name: 'Film strip' }).getByRole('option').first();
  const preview = panel.page.locator('.frame-preview');
  await frame.hover();
  await expect(preview).toBeAttached();
  await expect(preview).toBeHidden();
  await panel.button('Approve').click();
  await expect(panel.outcome('Finished')).toBeVisible();
  await frame.hover();
  await expect(preview).toBeVisible();
  await panel.page.mouse.move(0, 0);

  await panel.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setSize(900, 600));
  await expect.poll(() => panel.page.evaluate('innerWidth')).toBe(900);
  expect((await panel.stage.getByRole('img').first().boundingBox())!.height).toBeGreaterThan(150);
  await expect(panel.outcome('Finished').getByText('Finding 2', { exact: true })).toBeInViewport();
  for (const name of ['Accept', 'Save as routine']) {
    await panel.button(name).scrollIntoViewIfNeeded();
    await expect(panel.button(name)).toBeInViewport({ ratio: 0.9 });
  }
});
