import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { newTaskId } from '../../../../src/main/queue/runner.ts';
import { nameValue } from '../../../../src/shared/routines/edits.ts';
import { calls, computer, say, tool, verdict } from '../../../support/api/index.ts';
import { until } from '../../../support/display.ts';
import { withHarness } from '../../../support/harness.ts';
import { sleepers, uniqueSeconds } from '../../../support/programs.ts';
import { startPuppet } from '../../../support/puppet.ts';
import { answerAll, folderWith } from '../../session/sandboxed.ts';

const SECRET = 'canary-7Q2-zebra';
const harness = withHarness({ env: { DESKHAND_SECRET_pin: SECRET } });

it('starting a program is no way round consent, and says what went wrong', async () => {
  const workFolder = folderWith({ '.env': 'KEY=1', 'a.txt': 'a' });
  const puppet = await startPuppet(harness, { workFolder });
  puppet.person.approves = false;
  for (const [program, ...args] of [
    ['xterm', '-e', 'touch', 'made'],
    ['sh', '-c', "python3 -c \"open('made', 'w')\""],
    ['mousepad', '.env'],
  ])
    expect((await puppet.start(program!, ...args)).outcome).toBe('denied');
  expect(puppet.cards).toHaveLength(3);
  expect((await puppet.start('no-such-program')).text).toContain('is not installed');
  expect((await puppet.start('mousepad a.txt')).text).toContain('the rest in args');
  expect((await puppet.start('mousepad', '{{secret:pin}}')).text).toContain('every program could read');
  expect((await puppet.start('ls', '$(touch made)')).text).toMatch(/status 2.*\$\(touch made\)/);
  expect((await puppet.window('read')).text).toContain('No window is showing');
  await puppet.finish();
  expect([puppet.cards.length, existsSync(join(workFolder, 'made'))]).toEqual([3, false]);
  expect(JSON.stringify(harness.api.requests[0]!.body.system)).toMatch(
    /Installed programs: .*mousepad.*python3/,
  );
});

it('with the shell off, only starts the menu’s programs', async () => {
  const puppet = await startPuppet(harness, { mode: 'never', toolsOff: ['shell'] });
  expect((await puppet.start('touch', 'made')).text).toContain('The shell is turned off');
  expect((await puppet.start('xterm', '-e', 'true')).text).toContain('The shell is turned off');
  expect(await puppet.start('xterm')).toMatchObject({ outcome: 'done', hasPicture: true });
  await puppet.finish();
});

it('Stop ends a program that has opened no window', async () => {
  const seconds = uniqueSeconds();
  const puppet = await startPuppet(harness, { mode: 'never' });
  const starting = puppet.start('sleep', seconds);
  await until(() => sleepers(seconds) === 1, 'the program');
  puppet.stop();
  expect((await starting).outcome).toBe('unknown');
  await until(() => sleepers(seconds) === 0, 'its end');
});

it('arranges windows, reads only what shows, and asks once before unsaved work goes', async () => {
  const workFolder = folderWith({ 'a.txt': 'Alpha', 'b.txt': `${'a long line\n'.repeat(700)}The end` });
  const puppet = await startPuppet(harness, { workFolder });
  expect((await puppet.start('mousepad', 'a.txt')).allowed.reason).toBe('Only opens a program');
  expect((await puppet.window('read')).description.title).toBe('Read “a.txt - Mousepad”');
  expect((await puppet.start('featherpad', 'b.txt')).text).toMatch(/More follows: use offset \d+/);
  expect((await puppet.window('read', { offset: 6000 })).text).toContain('The end');
  expect((await puppet.window('maximize')).text).toContain('maximised');
  expect((await puppet.window('list')).text).toMatch(/front first: .*b\.txt.*; .*a\.txt/);
  const covered = (await puppet.window('read', { title: 'mousepad' })).text;
  expect([covered.includes('Alpha'), covered.includes('covered')]).toEqual([false, true]);
  expect((await puppet.window('close', { title: '.txt' })).text).toContain('Several windows match');
  expect((await puppet.window('raise', { title: 'a.txt' })).text).toContain('= "Alpha"');
  expect((await puppet.window('read', { find: 'SEARCH' })).text).toMatch(/\)\nmenu: Search@\d+,\d+\nOther/);
  expect((await puppet.window('close', { title: 'b.txt' })).text).toMatch(/^Closed/);
  expect(puppet.cards).toEqual([]);

  await puppet.window('raise', { title: 'a.txt' });
  await puppet.type('x');
  puppet.person.approves = false;
  expect((await puppet.window('close')).outcome).toBe('denied');
  puppet.person.approves = true;
  await puppet.window('close');
  await puppet.window('click', { find: "Don't Save" });
  await puppet.see('No window is showing');
  await puppet.finish();
  expect(puppet.cards.map(({ findings }) => findings[0].risk)).toEqual(['deletes', 'deletes']);
  expect(readFileSync(join(workFolder, 'a.txt'), 'utf8')).toBe('Alpha');
});

it('one batch goes through a menu and a dialog by name, is told what was saved, and stops at a wrong name', async () => {
  const { api } = harness;
  const window = (action: string, input: object) => tool('window', { action, ...input });
  const workFolder = folderWith({ 'a.txt': 'Alpha' });
  api.reviewWith(verdict('harmless'));
  api.script(
    calls(
      tool('start_program', { program: 'mousepad', args: ['a.txt'] }),
      tool('bash', { command: ': 3<> a.txt' }),
      window('click', { find: 'File' }),
      window('click', { find: 'save as' }),
      window('wait', { title: 'Save As' }),
      computer('key', { text: 'ctrl+a' }),
      computer('type', { text: 'b.txt' }),
      window('click', { find: 'Save' }),
      window('wait', { title: 'b.txt', find: 'Alpha' }),
    ),
    calls(
      window('click', { find: 'Edit' }),
      window('click', { find: 'Frobnicate' }),
      computer('type', { text: 'x' }),
    ),
    say('Done'),
  );
  const desktop = { type: 'private', sandbox: true, network: { mode: 'off' } };
  const task = await harness.start({ mode: 'risky', desktop, workFolder });
  expect(await answerAll(task, () => false)).toEqual([]);
  expect(task.outcomes()).toEqual([...Array(10).fill('done'), 'failed', 'skipped']);
  expect(task.ofType('step_proposed')[3].description.summary).toMatch(/^Click the menu item “Save As/);
  const [, saved, stopped] = api.requests;
  expect(saved!.results[4]!.text).toMatch(/^Window “Save As”[^\n]*$/);
  expect(saved!.results.at(-1)!.text).toMatch(/Written in the work folder: "b.txt" \(\d bytes\)\.$/);
  expect(stopped!.results[1]!.text).toMatch(/“Frobnicate” is not to be found.*A menu is open.*Select All/s);
  expect(stopped!.newPictures).toHaveLength(1);
  expect(readFileSync(join(workFolder, 'b.txt'), 'utf8').trim()).toBe('Alpha');
});

it('keeps secrets out of what it reads, and out of what find gives away', async () => {
  const workFolder = folderWith({
    'a.txt': `Code: ${SECRET}, or ${SECRET.toUpperCase()}, or ${SECRET.slice(4)}`,
  });
  const puppet = await startPuppet(harness, { workFolder, mode: 'never' });
  expect((await puppet.start('mousepad', 'a.txt')).text).toContain(
    'Code: {{secret:pin}}, or {{hidden}}, or {{hidden}}',
  );
  expect((await puppet.window('read', { find: 'cana' })).text).toContain('Nothing that shows');
  await puppet.finish();
  expect(JSON.stringify(await harness.core.store.events(puppet.id))).not.toMatch(/zebra/i);
});

it('neither lists nor closes Deskhand’s own window', async () => {
  const { display, recorder } = harness;
  const puppet = await startPuppet(harness, { ...harness.options(), mode: 'never' });
  expect((await puppet.window('list')).text).toContain('Recorder');
  await display.run('xdotool', 'set_window', '--class', 'deskhand', recorder.window);
  expect((await puppet.window('close', { title: 'deskhand' })).text).toContain('No window is open');
  await puppet.finish();
});

it('replays without the model, with another file', async () => {
  const { core, api } = harness;
  api.reviewWith(verdict('harmless'));
  const puppet = await startPuppet(harness, { workFolder: folderWith({ 'may.txt': 'May' }) });
  await puppet.start('mousepad', 'may.txt');
  await puppet.perform(tool('window', { action: 'maximize', title: 'may.txt' }));
  await puppet.window('read');
  await puppet.type('Paid ');
  await puppet.window('click', { find: 'File' });
  await puppet.window('click', { find: 'Save' });
  await puppet.window('close');
  await puppet.finish();
  const draft = await core.routines.draftFrom(puppet.id);
  expect(draft.steps.map(({ type }) => type)).toEqual(['call', 'call', 'type', 'pointer', 'pointer', 'call']);
  await core.routines.save({
    ...nameValue(draft, { text: 'may.txt', name: 'file' }),
    name: 'Pay',
    flags: [],
  });

  const workFolder = folderWith({ 'june; rm.txt': 'June' });
  const options = harness.options({
    desktop: { type: 'private', sandbox: true, network: { mode: 'off' } },
    workFolder,
  });
  const replay = await harness.launch({
    id: newTaskId(),
    ...(await core.routines.taskFor(
      'Pay',
      { file: 'june; rm.txt' },
      { options, useModel: false, waitSeconds: 30 },
    )),
  });
  expect(await replay.ended).toMatchObject({ status: 'done' });
  expect(readFileSync(join(workFolder, 'june; rm.txt'), 'utf8')).toBe('Paid June');
});
