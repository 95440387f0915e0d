import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { deskhandWith } from '../../support/deskhand.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { folderWith } from '../session/sandboxed.ts';

const h = withHarness();

test('a routine that was approved at a terminal runs with nobody there, but not for a task', async () => {
  await h.core.routines.save({
    ...{ name: 'Tidy', goal: 'Tidy', values: [], flags: [], notes: [], origin: 'import' },
    steps: [{ type: 'command', id: '1', command: 'rm draft', exitCode: 0 }],
  });
  const deskhand = deskhandWith({ DESKHAND_HOME: h.home });
  const folder = folderWith({ draft: 'x' });
  const { display, xauthority } = h.options().desktop;
  const where = ['--display', display, '--xauthority', xauthority, '--tools', 'here', '--workdir', folder];
  const approving = deskhand.start(['routine', 'approve', 'Tidy', ...where], { terminal: true, stdin: true });
  await until(() => approving.output.stdout.includes('Approve from now on?'), 'the card');
  approving.send('y');
  expect(await approving.finished).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1. Run “rm draft”  [Deletes]'),
  });

  const run = ['routine', 'run', 'Tidy', '--no-model', ...where];
  const byTask = await deskhand.run(run, { env: { _DH_OWNER: 'some-task' } });
  expect([byTask.code, byTask.stdout]).toEqual([1, expect.stringContaining('a task set this run off')]);
  expect([(await deskhand.run(run)).code, existsSync(join(folder, 'draft'))]).toEqual([0, false]);
  expect((await deskhand.run(['routine', 'revoke', 'tidy'])).code).toBe(0);
  expect(await h.core.routines.approvals.list()).toEqual([]);
});
