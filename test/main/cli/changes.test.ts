import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { calls, say, stalled, startApi, tool } from '../../support/api/index.ts';
import { deskhandWith } from '../../support/deskhand.ts';
import { tempFolder } from '../../support/temp.ts';

async function setUp() {
  const api = await startApi();
  onTestFinished(() => api.stop());
  const folder = tempFolder();
  for (const name of ['a', 'b']) writeFileSync(join(folder, name), 'old\n');
  api.script(calls(tool('bash', { command: 'echo new | tee a made; rm b' })));
  return {
    api,
    folder,
    deskhand: deskhandWith(api.env),
    args: ['run', 'Tidy', '--display', 'private', '--network', 'off', '--workdir', folder],
    contents: () =>
      readdirSync(folder).map((name) => `${name}:${readFileSync(join(folder, name), 'utf8').trim()}`),
  };
}

test('with nobody to approve it exits with 3, and the changes can be applied and undone later', async () => {
  const { api, deskhand, args, folder, contents } = await setUp();
  api.script(say('Done.'));
  const { code, stdout } = await deskhand.run(args);
  const [, session] = /2 changes not applied. See “deskhand changes (\w+)”/.exec(stdout)!;
  expect([code, contents()]).toEqual([3, ['a:old', 'b:old', 'made:new']]);
  expect(stdout).toMatch(/\| -old\n +\| \+new/);
  const changes = (...more: string[]) => deskhand.run(['changes', session!, ...more]);
  expect((await deskhand.run(['delete', session!])).stderr).toContain('2 changes that you have not applied');
  expect((await changes('--apply', 'c')).code).toBe(2);

  writeFileSync(join(folder, 'a'), 'mine');
  const some = await changes('--apply');
  expect([some.code, contents()]).toEqual([3, ['a:mine', 'made:new']]);
  expect(some.stdout).toContain('Conflict');
  expect([(await changes('--apply', 'a')).code, contents()]).toEqual([0, ['a:new', 'made:new']]);
  expect([(await changes('--undo')).code, contents()]).toEqual([0, ['a:mine', 'b:old']]);

  expect((await deskhand.run(['delete', session!])).code).toBe(0);
  expect([(await changes()).code, readdirSync(join(deskhand.home, 'work-records'))]).toEqual([2, []]);
}, 120_000);

test('staged work survives a kill, and a program answers its card after a resume', async () => {
  const { api, deskhand, args, contents } = await setUp();
  const never = stalled();
  api.script(never, say('Done.'));
  const first = deskhand.start([...args, '--json']);
  await never.reached;
  first.child.kill('SIGKILL');
  const { session } = await first.finished;
  expect(contents()).toEqual(['a:old', 'b:old']);
  const { events } = await deskhand.run(['changes', session, '--json']);
  expect(events.map(({ state, change, path }) => `${state} ${change} ${path}`)).toEqual([
    'applied made made',
    'staged changed a',
    'staged deleted b',
  ]);
  const second = deskhand.start(['resume', session, '--json'], { stdin: true });
  second.send({ id: (await second.event('approval_requested')).id, decision: 'approve' });
  expect([(await second.finished).code, contents()]).toEqual([0, ['a:new', 'made:new']]);
}, 120_000);
