import { existsSync } from 'node:fs';
import { afterAll, expect, test } from 'vitest';
import { pauseOnInput } from '../../../../src/main/app/desktops/pause-on-input.ts';
import { Views } from '../../../../src/main/app/desktops/views.ts';
import { listenToInput } from '../../../../src/main/desktop/live/raw-input.ts';
import { connectDisplay } from '../../../../src/main/desktop/x11/connection.ts';
import { sleep } from '../../../../src/main/util/waiting.ts';
import { calls, computer, held, say, tool } from '../../../support/api/index.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { withHarness } from '../../../support/harness.ts';

const harness = withHarness();
let outer: TestDisplay | undefined;
afterAll(() => outer?.stop());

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

test('real input pauses a task, unless it is the agent’s, is for Deskhand, or a question waits', async () => {
  // Xephyr takes what happens to its window for a real mouse and keyboard.
  outer = await startDisplay({ wm: false, size: '640x480' });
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
  x!.close();
  xephyr.child.kill('SIGTERM');
  await until(() => !existsSync(`/tmp/.X11-unix/X${number}`), 'Xephyr to end');
});
