import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { InputRelay } from '../../../../src/main/screen/live/input-relay.ts';
import { openScreen } from '../../../../src/main/screen/screen.ts';
import { NOTHING_CHANGED } from '../../../../src/main/tools/computer/perform.ts';
import { DesktopBusy } from '../../../../src/main/util/desktop-busy.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { type Recorder, startRecorder } from '../../../support/recorder.ts';
import { type Computer, inputState, NEVER, openComputer, runContext, UNREADABLE } from './harness.ts';
import { setKeyboard } from './programs.ts';

let display: TestDisplay;
let computer: Computer;
let recorder: Recorder;
const held = async () => (await inputState(display.address)).held;

beforeAll(async () => {
  process.env.LC_ALL = 'C';
  display = await startDisplay({ wm: false });
  recorder = await startRecorder(display);
  computer = await openComputer(display.address);
});
beforeEach(async () => {
  await setKeyboard(display, {});
  await recorder.clear();
  computer.seen.at = UNREADABLE;
});
afterAll(async () => {
  await computer?.close();
  await display?.stop();
});

describe('typing', () => {
  test('characters outside the keymap arrive every time, in any locale', async () => {
    const text = `${'ÀÉÑ Spaß øøø Čecha'.repeat(20)}電腦 مرحبا 😀`;
    await computer.act('type', { text });
    expect(await recorder.text()).toBe(text);
  });

  test.each(['fr', 'de', 'us,ru', 'it'])(
    'symbols, Returns and Tabs arrive under %s, which is unchanged',
    async (layout) => {
      await setKeyboard(display, { layout });
      const before = await inputState(display.address);
      await computer.act('type', { text: 'a/b_y@"Z one\r\ntwo\tx\n' });
      expect(await recorder.text()).toBe('a/b_y@"Z one\ntwo\tx\n');
      expect(await inputState(display.address)).toEqual(before);
    },
  );

  test('a secret is typed in place of its placeholder, and is in no error', async () => {
    const action = computer.parse('type', { text: '{{pin}}' });
    await action.run(runContext(NEVER, () => 'canary'));
    await expect(action.run(runContext(NEVER, () => 'canary\x07'))).rejects.toThrow(
      /^(?!.*canary).*control character/,
    );
    expect(await recorder.text()).toBe('canary');
  });

  test('keys arrive, and an unknown one is an error', async () => {
    await computer.act('type', { text: '0123456789' });
    await computer.act('key', { text: 'shift+a' });
    await expect(computer.act('key', { text: 'NoSuchKey' })).rejects.toThrow('no key named “NoSuchKey”');
    await computer.act('key', { text: 'esc', repeat: 2 });
    expect(await recorder.text()).toBe('0123456789A\x1b\x1b');
  });
});

describe('the pointer', () => {
  async function setMaps(core: string, xtest: string) {
    await display.run('xmodmap', '-e', `pointer = ${core}`);
    await display.run('xinput', 'set-button-map', 'Virtual core XTEST pointer', ...xtest.split(' '));
  }
  const resetMaps = () => setMaps('default', '1 2 3 4 5 6 7 8');

  test.each([
    { core: '3 2 1 5 4 7 6', xtest: '1 2 3' },
    { core: '1 2 3', xtest: '3 2 1 5 4' },
    { core: '2 3 1', xtest: '8 2 3 5 4 6 7 1' },
  ])('buttons and the wheel keep their meaning under the maps $core and $xtest', async ({ core, xtest }) => {
    await setMaps(core, xtest);
    onTestFinished(resetMaps);
    await computer.act('left_click', { coordinate: [100, 100] });
    await computer.act('right_click', { coordinate: [200, 100] });
    await computer.act('left_click_drag', { start_coordinate: [300, 100], coordinate: [400, 100] });
    await computer.act('scroll', { coordinate: [500, 100], scroll_direction: 'down', scroll_amount: 1 });
    await computer.act('left_mouse_down');
    await computer.act('left_mouse_up');
    await computer.act('left_mouse_down');
    await computer.screen.releaseInput();
    const relay = await InputRelay.open(display.address);
    const at = { x: 9, y: 9 };
    await relay.send({ type: 'wheel', at, down: -1, right: 1, held: [] }, computer.screen.area);
    await relay.send({ type: 'press', at, button: 1, held: [] }, computer.screen.area);
    await relay.close();
    expect((await recorder.clicks()).map(({ button }) => button)).toEqual([1, 3, 1, 5, 1, 1, 4, 7, 1]);
    expect(await held()).toBe(false);
  });

  test('a button that is turned off is an error', async () => {
    await setMaps('1 0 3', '1 2 3');
    onTestFinished(resetMaps);
    await expect(computer.act('middle_click', { coordinate: [9, 9] })).rejects.toThrow('is turned off');
  });

  test('two clicks on one spot stay apart, and say that nothing changed', async () => {
    expect(await computer.act('left_click', { coordinate: [200, 200] })).toMatchObject({
      content: [NOTHING_CHANGED],
      changed: null,
    });
    await computer.act('left_click', { coordinate: null, text: null });
    expect(await recorder.clicks()).toEqual(Array(2).fill({ x: 200, y: 200, button: 1 }));
    expect((await computer.act('cursor_position')).content).toEqual(['X=200,Y=200']);
  });

  test('each button, count, direction and modifier arrives', async () => {
    await computer.act('right_click', { coordinate: [100, 100], text: 'ctrl+shift' });
    await computer.act('middle_click', { coordinate: [300, 100] });
    await computer.act('triple_click', { coordinate: [500, 100] });
    await computer.act('scroll', { scroll_direction: 'down', scroll_amount: 2, text: 'Alt' });
    const presses = (await recorder.events('ButtonPress')).map(({ button, state }) => `${button}/${state}`);
    expect(presses).toEqual(['3/5', '2/0', '1/0', '1/0', '1/0', '5/8', '5/8']);
    expect(await held()).toBe(false);
  });
});

test('xdotool, when it is chosen, sends the same input', async () => {
  const other = await startDisplay({ wm: false });
  onTestFinished(other.stop);
  const heard = await startRecorder(other);
  const { act, close } = await openComputer(other.address, { input: 'xdotool' });
  onTestFinished(close);
  await act('key', { text: 'shift+a', repeat: 2 });
  expect(await heard.text()).toBe('AA');
  await act('double_click', { coordinate: [100, 200], text: 'ctrl' });
  await act('scroll', { scroll_direction: 'down', scroll_amount: 2 });
  const presses = (await heard.events('ButtonPress')).map(({ button, state }) => `${button}/${state}`);
  expect(presses).toEqual(['1/4', '1/4', '5/0', '5/0']);
  expect((await heard.clicks())[0]).toEqual({ x: 100, y: 200, button: 1 });
  vi.stubEnv('PATH', '/nowhere');
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(act('key', { text: 'a' })).rejects.toThrow('xdotool is not installed');
});

describe('Stop', () => {
  test.each([
    ['hold_key', { text: 'shift', duration: 100 }],
    ['scroll', { scroll_direction: 'up', scroll_amount: 500, text: 'shift' }],
    ['type', { text: 'A電'.repeat(40_000) }],
  ])('ends %s with nothing held or remapped', async (name, input) => {
    const before = await inputState(display.address);
    const stop = new AbortController();
    const outcome = computer.act(name, input, stop.signal).catch((error) => error);
    await until(recorder.pressed);
    stop.abort('stopped');
    expect(await outcome).toBe('stopped');
    expect(await inputState(display.address)).toEqual(before);
    await recorder.clear();
    await computer.act('type', { text: 'a' });
    expect(await recorder.text()).toBe('a');
  });
});

describe('describing', () => {
  const send = {
    ...UNREADABLE,
    readable: true,
    role: 'push button',
    name: 'Send',
    program: 'Mail',
    bounds: { x: 600, y: 340, width: 80, height: 40 },
  };

  test('a click names its control, or else its point', async () => {
    const action = computer.parse('left_click', { coordinate: [640, 360], text: 'Shift+CTRL' });
    expect((await action.describe(NEVER)).title).toBe('Click at 640, 360 in xterm with Ctrl+Shift held');
    computer.seen.at = send;
    expect(await computer.parse('left_click', { coordinate: [640, 360] }).describe(NEVER)).toEqual({
      kind: 'click',
      title: 'Click “Send”',
      summary: 'Click the button “Send” in Mail',
      place: 'Mail',
      mark: { type: 'point', at: { x: 640, y: 360 }, outline: send.bounds },
      effect: { type: 'pointer', gesture: 'click', button: 'left', count: 1, held: [], target: send },
    });
    expect(await action.recheck!(NEVER)).toMatch('Something else');
  });

  test('a click at the pointer lands where it was described, though the person has moved it since', async () => {
    await display.run('xdotool', 'mousemove', '400', '400');
    const action = computer.parse('left_click');
    await action.describe(NEVER);
    await display.run('xdotool', 'mousemove', '900', '700');
    await action.run(runContext());
    expect(await recorder.clicks()).toEqual([{ x: 400, y: 400, button: 1 }]);
  });

  test('keys notice that the focus has moved', async () => {
    const action = computer.parse('key', { text: 'Shift+Control+T' });
    expect((await action.describe(NEVER)).effect).toMatchObject({ chord: ['ctrl', 'shift', 't'], repeat: 1 });
    expect(await action.recheck!(NEVER)).toBeNull();
    computer.seen.focused = send;
    expect(await action.recheck!(NEVER)).toMatch('focus');
  });

  test('the older tool versions have their own definitions and input', async () => {
    const tool = await computer.toolFor('claude-opus-4-7');
    expect(tool).toMatchObject({
      definitions: [
        { type: 'computer_20251124', name: 'computer', display_width_px: 1280, enable_zoom: true },
      ],
    });
    const parse = (input: unknown, name = 'computer') => tool.parse({ id: 'call', name, input });
    expect((await parse({ action: 'left_click', key: 'ctrl' })!.describe(NEVER)).effect).toMatchObject({
      held: ['ctrl'],
    });
    expect(parse({ action: 'type', text: 'a' })!.withText!('b')).toEqual({ action: 'type', text: 'b' });
    expect(parse({}, 'left_click')).toBeUndefined();
    expect(() => parse({ action: 'fly' })).toThrow('no action named “fly”');
    expect(() => parse({ action: 'wait', duration: 301 })).toThrow('duration');
  });
});

describe('owning a display', () => {
  test('a second taker is refused', async () => {
    await expect(openScreen(display.address, { capture: 'auto' })).rejects.toBeInstanceOf(DesktopBusy);
  });

  test('a crash frees it, and the next run clears the held and remapped keys', async () => {
    const other = await startDisplay({ wm: false });
    onTestFinished(other.stop);
    await setKeyboard(other, { layout: 'ru,us', caps: true, group: 1 });
    const before = await inputState(other.address);
    const script = `const { openComputer } = await import(process.argv[1]);
      const { act } = await openComputer(JSON.parse(process.argv[2]));
      await act('left_mouse_down');
      await act('hold_key', { text: 'ctrl+a+é', duration: 100 });`;
    const args = [new URL('./harness.ts', import.meta.url).href, JSON.stringify(other.address)];
    const watcher = await startRecorder(other);
    const child = spawn(process.execPath, ['-e', `(async () => {${script}})()`, ...args], {
      stdio: 'ignore',
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    await until(async () => (await watcher.keys()).includes('eacute'), 'the keys to go down');
    child.kill('SIGKILL');
    await once(child, 'exit');
    expect(await inputState(other.address)).toMatchObject({ held: true, lockedMods: 0 });

    const takers = await Promise.allSettled([1, 2].map(() => openScreen(other.address, { capture: 'auto' })));
    const screens = takers.flatMap((taker) => (taker.status === 'fulfilled' ? [taker.value] : []));
    expect(await inputState(other.address)).toEqual(before);
    await Promise.all(screens.map((screen) => screen.close()));
    expect(screens).toHaveLength(1);
  });
});
