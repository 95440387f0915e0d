import { calls, computer, say } from '../support/api/index.ts';
import { AWS, startPlatform } from '../support/api/platforms.ts';
import { expect, test } from './fixtures.ts';

test('a person changes to Bedrock, then to a local model, and tries each', async ({ open, api, desktop }) => {
  const [bedrock, local] = [await startPlatform('bedrock', api), await startPlatform('local', api)];
  const panel = await open({ env: { ...AWS, ANTHROPIC_BEDROCK_BASE_URL: bedrock.url } });
  const main = panel.page.getByRole('main');
  const enter = async (label: string, text: string) => {
    await panel.field(label).fill(text);
    await panel.field(label).press('Enter');
  };
  await panel.open('Settings');
  await panel.field('Provider').selectOption('Amazon Bedrock');
  await expect(main).toContainText('your AWS sign-in');
  await panel.button('Test').click();
  await expect(main).toContainText('Amazon Bedrock needs a region');
  await enter('Region', 'eu-west-1');
  await panel.button('Test').click();
  await expect(main).toContainText('The connection works');
  api.script(say('Hello from Bedrock.'));
  await panel.addTask('Say hello', { display: desktop });
  await expect(panel.outcome('Finished')).toContainText('Hello from Bedrock.');

  await panel.open('Settings');
  await panel.field('Provider').selectOption('A local or other model');
  await enter('Server', local.url);
  await enter('Model name', 'qwen3-vl');
  api.always((request) => calls(computer('left_click', { coordinate: request.find('#e02020') })));
  await panel.button('Can it drive a screen?').click();
  await expect(main).toContainText('qwen3-vl hit both targets');
  expect(await panel.violations()).toEqual([]);
  expect([...bedrock.refusals, ...local.refusals]).toEqual([]);
  bedrock.stop();
  local.stop();
});
