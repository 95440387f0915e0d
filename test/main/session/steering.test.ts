import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { calls, computer, held, say, tool } from '../../support/api/index.ts';
import { startDisplay, until } from '../../support/display.ts';
import { withHarness } from '../../support/harness.ts';
import { tempFolder } from '../../support/temp.ts';
import { inputState } from '../tools/computer/harness.ts';

const h = withHarness();
const click = computer('left_click', { coordinate: [200, 200] });
const where = computer('cursor_position');
const anythingDown = async () => (await inputState(h.display.address)).held;
const byPerson = { cause: 'You paused the task.', fix: '' };
const UNATTENDED = { resumes: false, answersQuestions: false, takesOver: false };

test('the step limit pauses before the step that would pass it, until it is raised', async () => {
  h.api.script(calls(where, where, click), say('Done'));
  const task = await h.start({ maxSteps: 2 });
  expect(await task.event('paused')).toMatchObject({
    reason: 'steps',
    message: expect.stringContaining('2 steps'),
  });
  task.controls.resume();
  await task.event('paused', 1);
  expect(await h.recorder.clicks()).toEqual([]);
  await task.run.changeOptions({ maxSteps: 3 });
  task.controls.resume();
  expect((await task.ended).status).toBe('done');
  expect(await h.recorder.clicks()).toHaveLength(1);
});

test('the cost limit pauses before the next request', async () => {
  h.api.script(calls(where), say('Done'));
  const task = await h.start({ maxCost: 0.001 });
  expect((await task.event('paused')).reason).toBe('cost');
  expect(h.api.requests).toHaveLength(1);
  await task.run.changeOptions({ maxCost: 1 });
  task.controls.resume();
  expect((await task.ended).status).toBe('done');
});

test('calls that never parse still run into the step limit', async () => {
  let count = 0;
  h.api.always(() => calls(tool(`unknown_${count++}`)));
  const { end, outcomes } = await h.finish({ maxSteps: 3, attendance: UNATTENDED });
  expect([end.status, ...outcomes()]).toEqual(['limit', 'failed', 'failed', 'failed']);
});

test('repeating a click on an unchanged screen warns, then pauses, and a message gets through', async () => {
  h.api.always(({ userText }) => (userText.includes('try the menu') ? say('Done') : calls(click)));
  const task = await h.start();
  expect(await task.event('paused')).toMatchObject({
    reason: 'stall',
    message: expect.stringContaining('5 times'),
  });
  expect(h.api.requests.map(({ userText }) => userText.includes('Warning'))).toEqual([
    false,
    false,
    false,
    true,
    true,
  ]);
  expect(h.api.requests[1]!.results[0]!.text).toMatch(/nothing .*changed/i);
  task.controls.tell('try the menu');
  expect((await task.ended).status).toBe('done');
  expect(await h.recorder.clicks()).toHaveLength(5);
});

test('nothing runs and nothing is sent during a pause', async () => {
  const reply = held(calls(click));
  h.api.script(reply, say('Done'));
  const task = await h.start();
  await reply.reached;
  task.controls.pause('person', byPerson);
  reply.release();
  await task.event('usage');
  expect(await h.recorder.clicks()).toEqual([]);
  expect((await h.core.store.summary(task.id)).status).toBe('paused');
  task.controls.resume();
  await task.ended;
  expect(await h.recorder.clicks()).toHaveLength(1);
});

test('Stop in the second of three calls: each gets one result, and none is run again', async () => {
  const workFolder = tempFolder();
  const bash = (command: string) => tool('bash', { command });
  h.api.script(
    calls(
      bash('echo 1 >> log'),
      bash('echo 2 >> log; echo $$ > pid; sleep 300; touch late'),
      bash('echo 3 >> log'),
    ),
    say('Done'),
  );
  const task = await h.start({ workFolder });
  const pid = await until(
    () => existsSync(join(workFolder, 'pid')) && readFileSync(join(workFolder, 'pid'), 'utf8').trim(),
  );
  task.run.stop();
  expect((await task.ended).status).toBe('stopped');
  expect(task.outcomes()).toEqual(['done', 'unknown']);
  await until(() => !existsSync(`/proc/${pid}`), 'the shell to go');

  await h.restart();
  await (await h.resume(task.id)).ended;
  const { results, userText, newPictures } = h.api.requests[1]!;
  expect(results.map(({ isError }) => isError)).toEqual([false, true, true]);
  expect(results[1]!.text).toMatch(/Interrupted.*unknown/);
  expect(userText).toContain('outcome of step 2');
  expect(newPictures).toHaveLength(1);
  expect(readFileSync(join(workFolder, 'log'), 'utf8')).toBe('1\n2\n');
  expect(existsSync(join(workFolder, 'late'))).toBe(false);
});

test('Stop leaves no key or button down', async () => {
  h.api.script(calls(computer('left_mouse_down'), computer('hold_key', { text: 'shift', duration: 100 })));
  const task = await h.start();
  await until(async () => (await h.recorder.keys()).includes('Shift_L'));
  task.run.stop();
  await task.ended;
  await h.display.run('xdotool', 'key', 'a');
  expect((await h.recorder.events('KeyPress')).at(-1)).toMatchObject({ text: 'a', state: 0 });
});

test('Stop releases a button held from an earlier action', async () => {
  h.api.script(calls(computer('left_mouse_down'), computer('wait', { duration: 100 })));
  const task = await h.start();
  await task.event('step_started', 1);
  expect(await anythingDown()).toBe(true);
  task.run.stop();
  await task.ended;
  expect(await anythingDown()).toBe(false);
});

test('a failed action releases a held button', async () => {
  const offScreen = held(calls(computer('mouse_move', { coordinate: [9000, 0] })));
  const last = held(say('Done'));
  h.api.script(calls(computer('left_mouse_down')), offScreen, last);
  const task = await h.start();
  await offScreen.reached;
  expect(await anythingDown()).toBe(true);
  offScreen.release();
  await last.reached;
  expect(h.api.requests[2]!.results[0]!.text).toContain('off the screen');
  expect(await anythingDown()).toBe(false);
  last.release();
  await task.ended;
});

test.each(['denied', 'blocked', 'failed', 'takeover'])(
  'a held button is let go, and the model told: %s',
  async (how) => {
    const next = how === 'failed' ? tool('bash', {}) : computer('key', { text: 'a' });
    const pressed = held(calls(next, computer('left_mouse_up')));
    const last = held(say('Done'));
    h.api.script(calls(computer('left_mouse_down', { coordinate: [200, 200] })), pressed, last);
    const task = await h.start({ kinds: { key: how === 'blocked' ? 'block' : 'ask' } });
    await pressed.reached;
    if (how === 'takeover') task.controls.pause('takeover', byPerson);
    else pressed.release();
    if (how === 'denied')
      task.controls.answer({ id: (await task.event('approval_requested')).id, decision: 'deny' });
    await until(async () => (await h.recorder.events('ButtonRelease')).length === 1);
    task.controls.resume();
    pressed.release();
    await last.reached;
    expect(JSON.stringify(h.api.requests[2]!.body.messages.at(-1))).toContain('has been let go');
    last.release();
    await task.ended;
  },
);

test('a takeover drops the batch, records nothing, and ends with a fresh screenshot', async () => {
  h.api.script(calls(computer('wait', { duration: 100 }), click), say('Done'));
  const task = await h.start();
  await task.event('step_started');
  task.controls.pause('takeover', byPerson);
  await task.event('step_finished', 1);
  expect(task.ofType('screen_captured')).toHaveLength(1);
  expect(h.api.requests).toHaveLength(1);
  task.controls.resume();
  await task.ended;
  expect(await h.recorder.clicks()).toEqual([]);
  expect(h.api.requests[1]).toMatchObject({
    userText: expect.stringContaining('handed it back'),
    newPictures: [{}],
  });
});

test('a command does not run on into a takeover', async () => {
  h.api.script(calls(tool('bash', { command: 'echo begun; sleep 300' })), say('Done'));
  const task = await h.start();
  await until(() => task.live.some(({ type }) => type === 'output_delta'));
  task.controls.pause('takeover', byPerson);
  expect(await task.event('step_finished')).toMatchObject({
    outcome: 'unknown',
    result: [{ text: expect.stringContaining('took over') }],
  });
});

test('a takeover withdraws a waiting request', async () => {
  h.api.script(calls(click), say('Done'));
  const task = await h.start({ mode: 'every' });
  const { id } = await task.event('approval_requested');
  task.controls.pause('takeover', byPerson);
  expect(task.controls.answer({ id, decision: 'approve' })).toBe(false);
  await task.event('approval_withdrawn');
  task.controls.resume();
  await task.ended;
  expect(await h.recorder.clicks()).toEqual([]);
});

test('the model can ask a question or for a takeover; with nobody there that fails at once', async () => {
  const ask = (takeover: boolean) => calls(tool('ask_person', { question: 'Which one?', takeover }));
  h.api.script(ask(false), ask(true), say('Done'), ask(false), say('Done'));
  const task = await h.start();
  await task.event('question_asked');
  expect((await h.core.store.summary(task.id)).status).toBe('waiting');
  task.controls.tell('The blue one');
  await task.event('question_asked', 1);
  task.controls.pause('takeover', byPerson);
  task.controls.resume();
  await task.ended;
  expect(h.api.requests[1]!.results[0]!.text).not.toContain('The blue one');
  expect(h.api.requests[1]!.userText).toContain('The blue one');
  expect(h.api.requests[2]!.newPictures).toHaveLength(1);

  await h.finish({ attendance: UNATTENDED });
  expect(h.api.requests[4]!.results).toMatchObject([
    { isError: true, text: expect.stringContaining('Nobody') },
  ]);
});

test('a change of monitors pauses the task, which goes on at the new size', async () => {
  const display = await startDisplay({ wm: false });
  const setMonitor = (width: number) =>
    display.run('xrandr', '--setmonitor', 'left', `${width}/100x800/100+0+0`, 'none');
  try {
    await setMonitor(800);
    const reply = held(calls(click));
    h.api.script(reply, say('Done'));
    const task = await h.start({ desktop: { type: 'display', ...display.address, monitor: 'left' } });
    await reply.reached;
    await display.run('xrandr', '--delmonitor', 'left');
    await setMonitor(640);
    expect((await task.event('paused')).reason).toBe('layout');
    reply.release();
    await task.event('step_finished');
    task.controls.resume();
    await task.ended;
    expect(task.outcomes()).toEqual(['skipped']);
    expect(h.api.requests.map(({ picture }) => picture!.width)).toEqual([800, 640]);
    expect(h.api.requests[1]!.userText).toContain('640x800');
  } finally {
    await display.stop();
  }
});

test('handing back leaves a task paused if the person had paused it', async () => {
  const reply = held(say('Done'));
  h.api.script(reply);
  const task = await h.start();
  await reply.reached;
  task.controls.pause('person', byPerson);
  task.controls.pause('takeover', byPerson);
  reply.release();
  task.controls.resume();
  expect((await task.event('paused', 2)).reason).toBe('person');
  expect((await h.core.store.summary(task.id)).status).toBe('paused');
  task.controls.resume();
  expect((await task.ended).status).toBe('done');
});
