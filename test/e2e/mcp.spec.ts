import { connectClient } from '../support/mcp-client.ts';
import { expect, test } from './fixtures.ts';

test('the panel shows a client’s session live, and answers, tells and takes over for it', async ({
  open,
}) => {
  const panel = await open({ env: {} });
  const main = panel.page.getByRole('main');
  await panel.open('Settings');
  await expect(main).toContainText(/claude mcp add .* \S+bin\/deskhand mcp/);
  await panel.field('Passphrase for approving').fill('open sesame');
  await panel.button('Turn on').click();
  await expect(main).toContainText('Approving from a terminal is on');
  expect(await panel.violations()).toEqual([]);

  const { PATH, HOME } = panel.env;
  const { client, call } = await connectClient({ PATH, HOME, DESKHAND_HOME: panel.home }, [
    '--always-ask',
    'shell',
    '--network',
    'off',
  ]);
  const running = call('bash', { command: 'echo $((6*7))' });
  await expect(panel.group('Needs you')).toContainText(['Work for Test agent']);
  await panel.open('Work for Test agent');
  await panel.button('Deny with a note').click();
  await expect(panel.field('Note for Test agent')).toBeFocused();
  await panel.button('Back').click();
  await panel.button('Approve').click();
  expect((await running).text).toContain('42');
  const live = panel.page.getByRole('img', { name: 'The screen, live' });

  await panel.tell('Use the second window');
  await panel.button('Take over').click();
  await expect(panel.field('Keyboard of the desktop')).toBeFocused();
  const { width, height } = (await live.boundingBox())!;
  await live.click({ position: { x: width / 2, y: height / 4 } });
  await expect(main).not.toContainText('Claude');
  const held = call('computer', { action: 'mouse_move', coordinate: [5, 5] });
  await panel.button('Hand back').click();
  expect(await held).toMatchObject({
    isError: true,
    pictures: [{}],
    text: expect.stringMatching(/took over.*The person says: Use the second window/s),
  });
  expect((await call('computer', { action: 'cursor_position' })).text).toMatch(/6[34]\d\D+(19|20)\d/);
  await panel.tell('Also the totals');
  await expect(main.getByRole('region', { name: 'Timeline' })).toContainText('Also the totals');
  expect((await call('finish', { summary: 'Added up.' })).text).toContain('The person says: Also the totals');
  await client.close();
  await expect(panel.outcome('Finished')).toContainText('Added up.');
  await expect(panel.field('Message to Test agent')).toBeDisabled();
  await expect(panel.button('Run again')).toHaveCount(0);
});
