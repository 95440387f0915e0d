import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Views } from '../../../../src/main/app/desktops/views.ts';
import { pauseOnInput } from '../../../../src/main/queue/pause-on-input.ts';
import { listenToInput } from '../../../../src/main/screen/live/raw-input.ts';
import { connectDisplay } from '../../../../src/main/screen/x11/connection.ts';
import { sleep } from '../../../../src/main/util/waiting.ts';
import { calls, computer, held, say, tool } from '../../../support/api/index.ts';
import { deskhandWith } from '../../../support/deskhand.ts';
import { startDisplay, until } from '../../../support/display.ts';
import { withHarness } from '../../../support/harness.ts';

const harness = withHarness();

test('a view takes input only during a takeover, and lets go when that ends', async () => {
  harness.api.always(held(say('Done.')));
  const task = await harness.start();
  const views = new Views(harness.core, (name) => name);
  const view = await views.open({ session: task.id });
  expect(views.picture((await views.next(view))!.patch!.url)).toBeDefined();
  const type = (text: string) => views.relay(view, { type: 'text', text });

  expect(await type('running')).toBe(false);
  task.controls.pause('person', { cause: 'Paused.', fix: '' });
  expect(await type('paused')).toBe(false);
  task.controls.pause('takeover', { cause: 'Taken.', fix: '' });
  expect(await type('mine')).toBe(true);
  await views.relay(view, { type: 'press', at: { x: 9, y: 9 }, button: 1, held: [] });
  task.controls.resume();
  views.review();
  expect(await type('handed back')).toBe(false);
  await until(async () => (await harness.recorder.events('ButtonRelease')).length > 0, 'the release');
  expect(await harness.recorder.text()).toBe('mine');
  await views.closeAll();
  expect(await views.next(view)).toBeNull();
});

test('no task starts on a private desktop while the person is typing in it', async () => {
  harness.api.always(say('Done.'));
  const desktop = { type: 'private', name: 'Main', network: { mode: 'off' }, sandbox: true } as const;
  await harness.finish({ desktop });
  const views = new Views(harness.core, (name) => name);
  onTestFinished(() => views.closeAll());
  const view = await views.open({ desktop: 'named:Main' });
  await views.relay(view, { type: 'text', text: 'my password' });
  await expect(harness.start({ desktop })).rejects.toThrow(/by you/);
  await views.relay(view, { type: 'let-go' });
  expect((await harness.finish({ desktop })).end.status).toBe('done');
});

/** Xephyr takes what happens to its window for a real mouse and keyboard. Its top left corner is Deskhand’s. */
async function displayWithMouse() {
  const outer = await startDisplay({ wm: false, size: '640x480' });
  onTestFinished(outer.stop);
  const { run, xauthority } = outer;
  const number = Number(outer.display.slice(1)) + 10_000;
  const address = { display: `:${number}`, xauthority: `${xauthority}-inner` };
  const cookie = (await run('xauth', '-n', 'list')).split(/\s+/).at(-1)!;
  await run('xauth', '-f', address.xauthority, 'add', address.display, '.', cookie);
  const flags = `-screen 640x480 -noreset -nolisten tcp -extension GLX -auth ${address.xauthority}`;
  const xephyr = outer.launch('Xephyr', [address.display, ...flags.split(' ')]);
  const x = await until(() => connectDisplay(address).catch(() => undefined), 'Xephyr');
  const window = x!.client.AllocID();
  await x!.request('CreateWindow', window, x!.root, 0, 0, 200, 200, 0, 0, 1, 0, {});
  await x!.request(
    'ChangeProperty',
    0,
    window,
    await x!.atom('WM_CLASS'),
    31,
    8,
    Buffer.from('deskhand\0deskhand\0'),
  );
  await (x as any).request('MapWindow', window);
  let realPresses = 0;
  (await listenToInput(x!, ({ kind, real }) => void (real && kind === 'button' && realPresses++)))!(true);
  /** Each comes after the grace that the one before it earned. */
  async function click(at: string) {
    await sleep(700);
    const before = realPresses;
    await run('xdotool', 'mousemove', at, at, 'click', '1');
    await until(() => realPresses > before, 'the click');
  }
  onTestFinished(async () => {
    x!.close();
    xephyr.child.kill('SIGTERM');
    await until(() => !existsSync(`/tmp/.X11-unix/X${number}`), 'Xephyr to end');
  });
  return { address, click };
}

test('real input pauses a task, unless it is the agent’s, is for Deskhand, or a question waits', async () => {
  const { address, click } = await displayWithMouse();
  const [begin, end] = [held(calls(computer('left_click', { coordinate: [400, 400] }))), held(say('Done.'))];
  harness.api.script(begin, calls(tool('ask_person', { question: 'Which?' })), end, say('Done.'));
  const task = await harness.start({ desktop: { type: 'display', ...address } });
  await pauseOnInput(harness.core.runner.get(task.id)!);
  await click('50');
  await sleep(700);
  begin.release();
  await task.event('question_asked');
  await click('300');
  await sleep(700);
  task.controls.tell('That one');
  await task.event('step_finished', 1);
  expect(task.outcomes()).toEqual(['done', 'done']);
  expect(task.ofType('paused')).toEqual([]);

  await click('310');
  expect(await task.event('paused')).toMatchObject({ reason: 'input' });
  task.run.stop();
  await task.ended;
});

test('at a terminal, real input pauses the command until Enter, and a limit still ends it', async () => {
  const { address, click } = await displayWithMouse();
  const look = calls(computer('screenshot'));
  const first = held(look);
  harness.api.script(first);
  harness.api.always(look);
  const { env } = deskhandWith({ ...harness.api.env, XAUTHORITY: address.xauthority });
  const command = `bin/deskhand run Look --display ${address.display} --max-steps 2`;
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { env });
  onTestFinished(() => void terminal.kill());
  const exited = once(terminal, 'close');
  let shown = '';
  terminal.stdout.on('data', (text) => (shown += text));
  await first.reached;
  await until(async () => {
    await click('300');
    return shown.includes('Press Enter here to go on');
  }, 'the pause');
  first.release();
  terminal.stdin.write('\n');
  expect((await exited)[0], shown).toBe(3);
  expect(shown).toContain('Reached');
  expect(harness.api.requests[1]!.userText).toContain('used the mouse or keyboard');
});
