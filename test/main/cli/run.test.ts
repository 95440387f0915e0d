import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { openStore } from '../../../src/main/store/store.ts';
import {
  type Api,
  calls,
  computer,
  fail,
  held,
  say,
  stalled,
  startApi,
  think,
  tool,
} from '../../support/api/index.ts';
import { type Deskhand, deskhandWith } from '../../support/deskhand.ts';
import { startDisplay, type TestDisplay, until } from '../../support/display.ts';
import { type Recorder, startRecorder } from '../../support/recorder.ts';
import { tempFolder } from '../../support/temp.ts';

let display: TestDisplay;
let recorder: Recorder;
let api: Api;
let deskhand: Deskhand;
const click = computer('left_click', { coordinate: [200, 200] });
const bash = (command: string) => tool('bash', { command });
const run = (...flags: string[]) => ['run', 'Do the task', '--display', display.display, ...flags];

beforeAll(async () => {
  display = await startDisplay({ wm: false });
  recorder = await startRecorder(display);
});
afterAll(() => display.stop());
beforeEach(async () => {
  api = await startApi();
  deskhand = deskhandWith({ ...api.env, XAUTHORITY: display.xauthority });
  await recorder.clear();
});
afterEach(async () => {
  await api.stop();
  expect(api.rejections).toEqual([]);
});

test('--json prints the documented events, and takes only an answer to that very request', async () => {
  api.script(calls(click, computer('type', { text: '電腦' })), say('All done'));
  const command = deskhand.start(run('--json', '--ask', 'every'), { stdin: true, env: { LC_ALL: 'C' } });
  const first = await command.event('approval_requested');
  expect(first).toMatchObject({
    id: expect.any(String),
    summary: expect.stringContaining('Click'),
    reason: expect.any(String),
  });
  command.send('yes');
  command.send({ id: 'other', decision: 'approve' });
  command.send({ id: first.id, decision: 'maybe' });
  await until(() => command.output.stderr.split('\n').length > 3);
  expect(await recorder.clicks()).toEqual([]);
  command.send(`\uFEFF${JSON.stringify({ id: first.id, decision: 'approve', note: null })}\r`);
  command.send({ id: (await command.event('approval_requested', 1)).id, decision: 'deny', note: 'Not that' });

  const { code, events, ended, session } = await command.finished;
  expect(code).toBe(0);
  expect(events[0]).toMatchObject({
    type: 'session_started',
    session: expect.any(String),
    display: display.display,
  });
  expect(ended).toMatchObject({ type: 'session_ended', status: 'done', answer: 'All done' });
  expect(await recorder.clicks()).toHaveLength(1);
  expect(await recorder.text()).toBe('');
  expect(api.requests[1]!.userText).toContain('Not that');
  expect((await deskhand.run(['show', session.slice(0, 6), '--json'])).events).toEqual(events);
});

test('a closed standard input denies, and so does an answer given before the question', async () => {
  api.script(calls(click), say('Done'), calls(click), say('Done'));
  const closed = await deskhand.run(run('--json', '--ask', 'every'));
  expect(closed.ofType('step_finished')).toMatchObject([{ outcome: 'denied' }]);
  const early = deskhand.start(run('--ask', 'every'), { stdin: true });
  early.child.stdin.end('y\ny\n');
  expect((await early.finished).stdout).toContain('Denied');
  expect(await recorder.clicks()).toEqual([]);
});

test('at a terminal it tells what happens and asks in words, with text from the model kept inert', async () => {
  const workFolder = tempFolder();
  writeFileSync(join(workFolder, 'old.txt'), '');
  api.script(
    calls(think('Tidying \u001b[2J up.'), bash('rm old.txt # \u202e'), bash('echo made > new.txt')),
    say('Tidied.'),
  );
  const command = deskhand.start(run('--workdir', workFolder), { stdin: true });
  await until(() => command.output.stdout.includes('Approve?'));
  command.send('what?');
  command.send('Y');
  const { code, stdout } = await command.finished;
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Tidying ⟨U\+001B⟩\[2J up[\s\S]*\| rm old\.txt # ⟨U\+202E⟩[\s\S]*Deletes:[\s\S]*Approved/,
  );
  expect(stdout).toMatch(/made +new\.txt[\s\S]*Tidied\.\nFinished · 2 steps/);
  expect(existsSync(join(workFolder, 'old.txt'))).toBe(false);
});

test('a real terminal shows commentary as it arrives, on a line that the next event replaces', async () => {
  const reply = held(calls(think('Reading \u001b[2J the\nlist.'), bash('echo made')));
  api.script(reply, say('Read.'));
  const command = deskhand.start(run(), { stdin: true, terminal: true });
  await until(() => command.output.stdout.includes('… Reading ⟨U+001B⟩[2J the list.'), 'the commentary');
  reply.release();
  const { code, stdout } = await command.finished;
  const lines = stdout.split('\r\n').map((line) => line.split('\r\x1b[K').at(-1));
  expect(code).toBe(0);
  expect(lines.join('\n')).toMatch(
    /\nReading ⟨U\+001B⟩\[2J the\nlist\.\n +1\. .*\n +\| made\n\nRead\.\nFinished/,
  );
});

test('it uses the chosen display whatever DISPLAY says', async () => {
  const other = await startDisplay({ wm: false, size: '640x480' });
  try {
    const bystander = await startRecorder(other);
    api.script(calls(click, bash('echo $DISPLAY $ANTHROPIC_API_KEY')), say('Done'));
    const env = { DISPLAY: other.display, XAUTHORITY: other.xauthority };
    await deskhand.run(run('--ask', 'never', '--xauthority', display.xauthority), { env });
    expect([await recorder.clicks(), await bystander.clicks()].map(({ length }) => length)).toEqual([1, 0]);
    expect(api.requests[0]!.picture!.width).toBe(1280);
    expect(api.requests[1]!.results[1]!.text.split('\n')[0]).toBe(display.display);
  } finally {
    await other.stop();
  }
});

test('exit codes tell failure, limits and checks apart', async () => {
  const verdict = (passed: boolean) => calls(tool('report_verdict', { passed, evidence: 'Seen.' }));
  const cases = [
    [[], [fail(401)], 1, 'failed'],
    [[], [calls(tool('report_failure', { reason: 'No.' })), say('Sorry')], 1, 'failed'],
    [['--timeout', '1.5'], [stalled()], 3, 'limit'],
    [['--check'], [verdict(true), say('Yes')], 0, 'done'],
    [['--check'], [verdict(false), say('No')], 4, 'done'],
    [['--check'], [say('Looks fine')], 4, 'done'],
  ] as const;
  for (const [index, [flags, turns, code, status]] of cases.entries()) {
    api.scriptFor(`Case ${index}`, ...turns);
    const result = await deskhand.run(['run', `Case ${index}`, ...run('--json', ...flags).slice(2)]);
    // On a slow machine the time can run out before the session begins.
    expect([index, result.code, result.ended?.status ?? 'limit']).toEqual([index, code, status]);
  }
});

test('a limit ends it resumably, and resuming grants the same again', async () => {
  api.script(calls(bash('echo 1'), bash('echo 2')), calls(bash('echo 2')), say('Done'));
  const first = await deskhand.run(run('--json', '--ask', 'never', '--max-steps', '1'));
  expect([first.code, first.ended.status]).toEqual([3, 'limit']);
  const store = await openStore(deskhand.home);
  const { options } = await store.summary(first.session);
  await store.putTask({
    id: first.session,
    text: 'Queued in the panel',
    options,
    followUp: true,
    createdAt: 0,
  });
  await store.close();
  const second = await deskhand.run(['resume', first.session, 'Carry on', '--json']);
  expect([second.code, second.ended.answer]).toEqual([0, 'Done']);
  expect(api.requests[1]!.results.map(({ isError }) => isError)).toEqual([false, true]);
  expect(api.requests[1]!.userText).toContain('Queued in the panel\n\nCarry on');
});

test('a second command waits for the display; stop and Ctrl+C each end one with 130', async () => {
  const [one, two] = [stalled(), stalled()];
  api.script(one, two);
  const first = deskhand.start(run('--json'));
  await one.reached;
  const second = deskhand.start(run('--json'));
  await until(() => second.output.stderr.includes('is busy'));
  const { session } = await first.event('session_started');
  expect(await deskhand.run(['resume', session])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('is running'),
  });
  expect(await deskhand.run(['stop', session])).toMatchObject({ code: 0, stdout: `Stopped ${session}.\n` });
  expect(await first.finished).toMatchObject({ code: 130, ended: { status: 'stopped' } });
  await two.reached;
  second.child.kill('SIGINT');
  expect(await second.finished).toMatchObject({ code: 130, ended: { status: 'stopped' } });
});

test('after a crash in the second of three calls, the session is interrupted and resumes with no repeat', async () => {
  const workFolder = tempFolder();
  const file = (name: string) => join(workFolder, name);
  const finish = held(say('Done'));
  api.script(
    calls(bash('echo 1 >> log'), bash('echo 2 >> log; echo $$ > pid; sleep 300'), bash('echo 3 >> log')),
    finish,
  );
  const command = deskhand.start(run('--json', '--ask', 'never', '--workdir', workFolder));
  const pid = await until(() => existsSync(file('pid')) && readFileSync(file('pid'), 'utf8').trim());
  command.child.kill('SIGKILL');
  const { session } = await command.finished;
  await until(() => !existsSync(`/proc/${pid}/cwd`), 'the shell to go');
  expect((await deskhand.run(['history', '--json'])).events).toMatchObject([
    { session, status: 'interrupted' },
  ]);
  writeFileSync(file('for Pelican-77.txt'), '');
  const output = join(tempFolder(), 'report.json');
  await deskhand.run(['export', session, '--output', output], { env: { DESKHAND_SECRET_PW: 'Pelican-77' } });
  expect(readFileSync(output, 'utf8')).toContain('files_changed');
  // With the secret no longer known, this shows what was stored.
  expect((await deskhand.run(['show', session, '--json'])).ofType('files_changed')).toMatchObject([
    { files: [{ path: 'for {{secret:PW}}.txt' }, { path: 'log', change: 'made' }, { path: 'pid' }] },
  ]);

  finish.release();
  expect((await deskhand.run(['resume', session])).code).toBe(0);
  expect(api.requests[1]!.results.map(({ text }) => text)).toEqual([
    expect.any(String),
    expect.stringContaining('unknown'),
    expect.stringContaining('Not executed'),
  ]);
  expect(readFileSync(file('log'), 'utf8')).toBe('1\n2\n');
  expect((await deskhand.run(['show', session])).stdout).toMatch(
    /outcome unknown[\s\S]*Interrupted[\s\S]*Finished/,
  );
});

test('with no display prepared, two commands work at once on private desktops', async () => {
  const dropped = join(tempFolder(), 'März 表.txt');
  writeFileSync(dropped, 'figures');
  const replies = [held(say('One')), held(say('Two'))];
  api.scriptFor('first', calls(bash('cat März*')), replies[0]!);
  api.scriptFor('second', replies[1]!);
  const commands = [
    deskhand.start(['run', 'The first', '--json', '--network', 'off', '--file', dropped]),
    deskhand.start(['run', 'The second', '--json', '--network', 'off', '--display', 'Büro']),
  ];
  await Promise.all(replies.map(({ reached }) => reached));
  for (const reply of replies) reply.release();
  const results = await Promise.all(commands.map(({ finished }) => finished));
  expect(results.map(({ code, ended }) => [code, ended.answer])).toEqual([
    [0, 'One'],
    [0, 'Two'],
  ]);
  expect(results[0]!.ofType('step_finished')[0].view.output).toBe('figures');
  expect((await deskhand.run(['history', 'marz'])).stdout).toMatch(
    /^\w+ .*Finished .*The first\n +step 1: .*März/,
  );
});

test('a work folder or a file that cannot be used is wrong usage, and leaves no session', async () => {
  const refusals = [
    await deskhand.run(run('--workdir', '/etc')),
    await deskhand.run(run('--file', '/dev/null')),
  ];
  expect(refusals).toMatchObject([
    { code: 2, stderr: expect.stringContaining('cannot be a work folder') },
    { code: 2, stderr: expect.stringContaining('not a file or a folder') },
  ]);
  expect((await deskhand.run(['history', '--json'])).events).toEqual([]);
});
