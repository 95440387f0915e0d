import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { execa } from 'execa';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { answerCard } from '../../../src/main/queue/open-cards.ts';
import { openPassphrase } from '../../../src/main/secrets/passphrase.ts';
import { quote } from '../../../src/main/util/quote.ts';
import { deskhandWith, LAUNCHER } from '../../support/deskhand.ts';
import { startDisplay, type TestDisplay, until } from '../../support/display.ts';
import { tempFolder } from '../../support/temp.ts';

let display: TestDisplay;
beforeAll(async () => {
  display = await startDisplay({ wm: false });
});
afterAll(() => display.stop());

/** A routine that notes a name, and gives it back with a code. It never finishes for “hang”. */
async function scene(names: string[]) {
  const deskhand = deskhandWith();
  const folder = tempFolder();
  const at = (name: string) => join(folder, name);
  const command =
    'echo {{value:who}} >> ledger; [ {{value:who}} != hang ] || sleep 60; rm -f scrap; echo Code {{value:who}}-7';
  const routine = {
    ...{ format: 'deskhand-routine', version: 2, name: 'Note', goal: 'Note it', values: [{ name: 'who' }] },
    steps: [
      { id: 'a', type: 'command', command, exitCode: 0 },
      { id: 'b', type: 'read', name: 'code', from: 'output', of: 'a', pattern: 'Code {{result:code}}' },
    ],
    outputs: [{ name: 'code', text: '{{result:code}}' }],
  };
  writeFileSync(at('note.routine.json'), JSON.stringify(routine));
  writeFileSync(at('rows.csv'), ['Who', ...names].join('\n'));
  await deskhand.run(['routine', 'import', at('note.routine.json'), '--yes']);
  return {
    ...deskhand,
    at,
    args: ['routine', 'run', 'Note', '--rows', at('rows.csv'), '--workdir', folder],
    noted: () => (existsSync(at('ledger')) ? readFileSync(at('ledger'), 'utf8').trim().split('\n') : []),
    results: (name: string) => parse<any>(readFileSync(at(name)), { columns: true }),
  };
}

it('asks once, goes on after a kill, and leaves the row that was cut off to the person', async () => {
  const { start, run, at, noted, results, ...rest } = await scene(['al', 'hang', 'bo']);
  const where = ['--display', display.display, '--xauthority', display.xauthority, '--tools', 'here'];
  const args = [...rest.args, ...where, '--results', at('out.csv')];
  const denied = await run(args);
  expect([denied.code, denied.stderr, noted()]).toEqual([1, expect.stringContaining('not approved'), []]);

  const waiting = start([...args, '--json'], { stdin: true });
  const { id } = await waiting.event('approval_requested');
  expect((await run(['pending'])).stdout).toMatch(new RegExp(`^${id.slice(0, 8)} · Note.*3 rows.*hang`, 's'));
  await expect(answerCard(rest.home, id, 'approve', 'open sesame')).rejects.toThrow('is off');
  await openPassphrase(rest.home).set('open sesame');
  await expect(answerCard(rest.home, id, 'approve', 'open barley')).rejects.toThrow('not the passphrase');
  expect([(await run(['deny', id])).code, (await waiting.finished).code, noted()]).toEqual([0, 1, []]);

  const first = start([...args, '--json'], { stdin: true });
  await answerCard(rest.home, (await first.event('approval_requested')).id, 'approve', 'open sesame');
  await until(() => noted().includes('hang'), 'the second row');
  first.child.kill('SIGKILL');
  expect((await first.finished).ofType('approval_requested')).toHaveLength(1);

  const second = await run(args);
  expect([second.code, noted()]).toEqual([1, ['al', 'hang', 'bo']]);
  expect(second.stdout).toContain('add --mark-done 3 or --redo 3');
  expect(results('out.csv').map(({ status, code }) => [status, code])).toEqual([
    ['done', 'al-7'],
    ['unknown', ''],
    ['done', 'bo-7'],
  ]);

  const last = await run([...args, '--mark-done', '3', '--redo', '2', '--ask', 'never', '--json']);
  expect([last.code, last.ended.counts.done, noted()]).toEqual([0, 3, ['al', 'hang', 'bo', 'al']]);

  // The row that was cut off is to be done anew, so its old session does not go on.
  const again = start([...args, '--redo', '3', '--ask', 'never', '--json']);
  await until(() => noted().length === 5, 'the row to begin again');
  again.child.kill('SIGTERM');
  await again.finished;
  const cutOff = (await first.finished).ofType('session_started').at(-1).session;
  const refused = await run(['resume', cutOff]);
  expect([refused.code, refused.stdout]).toEqual([1, '']);
  expect(refused.stderr).toContain('could do it twice');
});

it('does each row once when GNU parallel splits the table', async () => {
  const names = ['al', 'bo', 'cy', 'di'];
  const { args, env, at, results, run } = await scene(names);
  writeFileSync(at('other.csv'), 'Person\nal');
  const unmatched = await run([...args.slice(0, 4), at('other.csv')]);
  expect([unmatched.code, unmatched.stderr]).toEqual([2, expect.stringContaining('--column who=HEADING')]);
  const each = [...args.slice(0, -2), '--ask', 'never', '--part', '{}/2', '--results', at('out-{}.csv')];
  await execa('parallel', ['--quote', LAUNCHER, ...each, ':::', '1', '2'], { env, extendEnv: false });
  const parts = ['out-1.csv', 'out-2.csv'].map((name) => results(name).map(({ code }) => code));
  expect(parts.flat().sort()).toEqual(names.map((name) => `${name}-7`));
  expect(parts.every((part) => part.length > 0)).toBe(true);
  const whole = await run([...args.slice(0, -2), '--results', at('all.csv')]);
  expect([whole.code, whole.stdout]).toEqual([0, expect.stringContaining('No row was left to run')]);
  expect(results('all.csv').map(({ code }) => code)).toEqual(names.map((name) => `${name}-7`));
});

it('does not wait for a terminal that a job of GNU parallel cannot read', async () => {
  const { args, env, noted } = await scene(['al']);
  const where = ['--display', display.display, '--xauthority', display.xauthority, '--tools', 'here'];
  const line = [
    'parallel',
    '--will-cite',
    '--quote',
    LAUNCHER,
    ...args,
    ...where,
    '--part',
    '{}/1',
    ':::',
    '1',
  ];
  const { stdout } = await execa('script', ['-qec', line.map(quote).join(' '), '/dev/null'], {
    ...{ env, extendEnv: false, reject: false },
  });
  expect([stdout, noted()]).toEqual([expect.stringContaining('nobody can approve'), []]);
});
