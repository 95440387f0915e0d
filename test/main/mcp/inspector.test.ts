import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { which } from '../../../src/main/util/which.ts';
import { deskhandWith, LAUNCHER } from '../../support/deskhand.ts';
import { tempFolder } from '../../support/temp.ts';

const inspector = which('mcp-inspector');

test.runIf(inspector)('the official inspector accepts every schema, and works the desktop', async () => {
  const { env } = deskhandWith();
  const config = join(tempFolder(), 'servers.json');
  const deskhand = { command: LAUNCHER, args: ['mcp', '--network', 'off'], env };
  writeFileSync(config, JSON.stringify({ mcpServers: { deskhand } }));
  async function inspect(method: string, ...more: string[]) {
    const args = ['--cli', '--config', config, '--server', 'deskhand', '--method', method, ...more];
    // It needs a recent Node.
    const PATH = `${dirname(process.execPath)}:${env.PATH}`;
    const { stdout } = await execa(inspector!, args, { env: { HOME: env.HOME, PATH }, extendEnv: false });
    return JSON.parse(stdout);
  }
  const call = async (name: string, input: string) =>
    (await inspect('tools/call', '--tool-name', name, '--tool-arg', input)).content;

  const { tools } = await inspect('tools/list', '--strict');
  expect(tools.map(({ name }: any) => name)).toEqual(expect.arrayContaining(['computer', 'bash', 'finish']));
  expect(await call('bash', 'command=echo $((6*7))')).toContainEqual({
    type: 'text',
    text: expect.stringContaining('42'),
  });
  expect(await call('computer', 'action=screenshot')).toContainEqual(
    expect.objectContaining({ type: 'image' }),
  );
});
