import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, say, startApi, tool } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { startDisplay } from '../../support/display.ts';
import { unruly } from '../../support/mcp/servers.ts';
import { tempFolder } from '../../support/temp.ts';

test('a connector is shown before it starts, and a run uses it under its rules', async () => {
  const [api, screen] = await Promise.all([startApi(), startDisplay({ wm: false })]);
  const { run, start } = deskhandWith(api.env);
  const notes = join(tempFolder(), 'notes');
  const add = (...flags: string[]) =>
    run(['connector', 'add', 'odd', '--env', 'API_TOKEN=canary-31', ...flags, '--', ...unruly(notes)]);

  const refused = await add();
  expect([refused.code, existsSync(notes)]).toEqual([1, false]);
  expect(refused.stdout).toMatch(/\| node .*unruly.mjs.*\n +\| with API_TOKEN=\{\{secret:odd.API_TOKEN\}\}/);
  expect((await run(['connector', 'add', 'odd', ...unruly(notes), '--yes'])).code).toBe(2);
  const fromTask = await run(['connector', 'add', 'odd', '--yes', '--', ...unruly(notes)], {
    env: { _DH_OWNER: 'a' },
  });
  expect([fromTask.stderr, existsSync(notes)]).toEqual([
    expect.stringContaining('that a task started'),
    false,
  ]);
  expect((await run(['run', 'Hello', '--connector', 'odd'])).code).toBe(2);
  expect(await add('--yes')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('odd · Ready · 6 tools'),
  });
  expect((await run(['connector', 'block', 'odd', 'die'])).code).toBe(0);

  const use = (name: string) =>
    calls(tool('use_connector', { connector: 'odd', tool: name, arguments: { to: 'Ada' } }));
  api.script(use('die'), use('send'), say('Sent'));
  const display = ['--display', screen.address.display, '--xauthority', screen.xauthority];
  const task = start(['run', 'Write to Ada', '--connector', 'odd', '--json', ...display], { stdin: true });
  task.send({ id: (await task.event('approval_requested')).id, decision: 'approve', remember: 'always' });
  const { code, ofType } = await task.finished;
  expect([code, ofType('step_finished').map(({ outcome }) => outcome)]).toEqual([0, ['blocked', 'done']]);
  expect(readFileSync(notes, 'utf8').match(/^call .*/gm)).toEqual(['call send']);
  expect((await run(['connector', 'show', 'odd'])).stdout).toMatch(
    /Allowed +send.*Asks +hang.*Blocked +die/s,
  );
  await Promise.all([api.stop(), screen.stop()]);
});
