import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { answerFromTerminal, remoteSteering } from '../../../src/main/queue/remote-steering.ts';
import { openPassphrase } from '../../../src/main/secrets/passphrase.ts';
import { changeSettings } from '../../../src/main/store/settings.ts';
import { calls, say, tool } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';

const h = withHarness();

test('a card of another process is approved only with the passphrase, typed at a terminal', async () => {
  const deskhand = deskhandWith({ DESKHAND_HOME: h.home });
  const made = join(tempFolder(), 'made');
  h.api.script(calls(tool('bash', { command: `touch ${made}` })), say('Done.'));
  const task = await h.start({ mode: 'every' });
  const { id } = await task.event('approval_requested');
  const short = id.slice(0, 8);
  async function approve(passphrase: string) {
    const command = deskhand.start(['approve', short], { terminal: true, stdin: true });
    await until(() => command.output.stdout.includes('Passphrase'), 'the question');
    command.send(passphrase);
    return command.finished;
  }
  expect((await deskhand.run(['pending'])).stdout).toMatch(new RegExp(`^${short} · Do the task.*touch`, 's'));
  expect((await deskhand.run(['approve', short])).stderr).toContain('is off');
  await expect(answerFromTerminal(h.home, task.id, { id, decision: 'approve' })).rejects.toThrow('is off');
  await expect(remoteSteering(h.home, task.id).answer({ id, decision: 'approve' })).rejects.toThrow(
    'where it was started',
  );
  await openPassphrase(h.home).set('open sesame');
  expect((await deskhand.run(['approve', short])).stderr).toContain('typed at a terminal');
  expect(await approve('open barley')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('not the passphrase'),
  });
  expect(existsSync(made)).toBe(false);

  const { code, stdout } = await approve('open sesame');
  expect([code, stdout.includes('sesame'), (await task.ended).status, existsSync(made)]).toEqual([
    0,
    false,
    'done',
    true,
  ]);
  expect((await deskhand.run(['deny', short])).code).toBe(2);
});

test('a task is blocked from these commands even when it never asks', async () => {
  const commands = ['deskhand pending', 'deskhand deny 1234', 'script -qc "deskhand approve 1234" /dev/null'];
  h.api.script(...commands.map((command) => calls(tool('bash', { command }))), say('Done.'));
  expect((await h.finish()).outcomes()).toEqual(['blocked', 'blocked', 'blocked']);
});

test('the person’s command hears when a task waits and when it ends, and its failure stops nothing', async () => {
  const heard = join(tempFolder(), 'heard');
  await changeSettings(h.core.store, { eventCommand: `cat >> ${heard}; exit 7` });
  h.api.script(calls(tool('bash', { command: 'true' })), say('Done $(touch x).'));
  const task = await h.start({ mode: 'every' });
  const { id } = await task.event('approval_requested');
  await until(() => task.ofType('notice').some(({ text }) => text.includes('exit code 7')), 'the warning');
  task.controls.answer({ id, decision: 'approve' });
  await task.ended;
  await h.restart();
  const events = readFileSync(heard, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(events).toMatchObject([
    { type: 'approval_requested', id, session: task.id, title: 'Do the task' },
    { type: 'session_ended', status: 'done', answer: 'Done $(touch x).' },
  ]);
});
