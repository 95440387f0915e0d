import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { connectDisplay, type XConnection } from '../../../../src/main/screen/x11/connection.ts';
import { ATOM, EVENT_MASK, INPUT_OUTPUT } from '../../../../src/main/screen/x11/protocol.ts';
import { NOTHING_CHANGED } from '../../../../src/main/tools/computer/perform.ts';
import type { Target } from '../../../../src/shared/actions/effects.ts';
import { startDisplay, type TestDisplay } from '../../../support/display.ts';
import { type Computer, colourAt, NEVER, openComputer, UNREADABLE } from './harness.ts';

const KEYS_AND_CLICKS = 0x5;
const [TAB, RETURN] = [23, 36];
const BAR: Target = { ...UNREADABLE, readable: true, role: 'frame', place: 'window-manager' };
const SAVE: Target = { readable: true, role: 'push button', name: 'Save', program: 'Calc', window: 'Sums' };

let display: TestDisplay;
let computer: Computer;
/** The program under test, which each test plays by hand. */
let x: XConnection;

beforeAll(async () => {
  display = await startDisplay({ wm: false });
  computer = await openComputer(display.address);
});
beforeEach(async () => {
  x = await connectDisplay(display.address);
  computer.seen.at = UNREADABLE;
});
afterEach(() => x.close());
afterAll(async () => {
  await computer?.close();
  await display?.stop();
});

async function open(parent: number, [left, top, width, height]: number[], backgroundPixel: number) {
  const id = x.client.AllocID();
  const values = { backgroundPixel, eventMask: KEYS_AND_CLICKS };
  await x.request('CreateWindow', id, parent, left!, top!, width!, height!, 0, 0, INPUT_OUTPUT, 0, values);
  await x.request('ChangeProperty', 0, id, await x.atom('WM_CLASS'), ATOM.string, 8, Buffer.from('a\0A\0'));
  await x.request('MapWindow', id);
  return id;
}

/** A focused window that answers pings, and logs them among the keycodes that it gets. */
async function openEditor(onKey: (code: number, window: number) => unknown = () => {}) {
  const window = await open(x.root, [0, 0, 600, 400], 0xffffff);
  const [protocols, ping] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
  await x.request('ChangeProperty', 0, window, protocols, ATOM.atom, 32, [ping]);
  await x.request('SetInputFocus', window, 1);
  const log: { got: number | 'ping'; time: number }[] = [];
  x.onEvent(({ name, data, keycode, time }: any) => {
    if (name === 'KeyPress') {
      log.push({ got: keycode, time });
      onKey(keycode, window);
    } else if (name === 'ClientMessage') {
      log.push({ got: 'ping', time: 0 });
      x.request('SendClientMessage', x.root, x.root, protocols, 32, data, EVENT_MASK.substructure);
    }
  });
  return { window, log };
}

test.each([
  ['type', { text: 'a\t\t\tb\n\n'.repeat(10) }, 30],
  ['key', { text: 'shift+Tab', repeat: 5 }, 5],
])('%s queues no key behind a Tab', async (name, input, moves) => {
  const { log } = await openEditor();
  await computer.act(name, input);
  const next = log.flatMap(({ got }, index) => (got === TAB ? [log[index + 1]?.got] : []));
  expect(next).toHaveLength(moves);
  expect(next.filter((got) => typeof got === 'number')).toEqual([]);
});

test('a Return follows a rest, and the picture waits for its own result', async () => {
  const { log } = await openEditor(async (code, window) => {
    if (code !== RETURN) return open(window, [10, 10, 50, 50], 0xff0000);
    await sleep(150);
    return open(window, [300, 300, 50, 50], 0x00ff00);
  });
  const { picture, changed } = await computer.act('type', { text: 'a\n' });
  const [letter, enter] = log.filter(({ got }) => got !== 'ping');
  expect(enter!.time - letter!.time).toBeGreaterThan(150);
  expect(await colourAt(picture, 320, 320)).toBe('#00ff00');
  expect(changed).toEqual({ x: 10, y: 10, width: 340, height: 340 });
});

test('characters outside the layout are not called typed in a program that gives no sign', async () => {
  await x.request('SetInputFocus', await open(x.root, [0, 0, 600, 400], 0xffffff), 1);
  const { content } = await computer.act('type', { text: 'Čecha' });
  expect(content).toEqual([expect.stringMatching(/^The keys were sent, but the program gave no sign/)]);
});

test('a click on the bar waits for a window to open and be painted', async () => {
  await open(x.root, [0, 770, 1280, 30], 0x222222);
  computer.seen.at = BAR;
  x.onEvent(async ({ name }) => {
    if (name !== 'ButtonPress') return;
    await sleep(900);
    const window = await open(x.root, [700, 100, 400, 400], 0xeeeeee);
    await sleep(400);
    await open(window, [100, 100, 50, 50], 0x0000ff);
  });
  const { content, picture } = await computer.act('left_click', { coordinate: [40, 785] });
  expect([content, await colourAt(picture, 820, 220)]).toEqual([['OK'], '#0000ff']);
});

test('a bar that opens nothing may be starting a program, but the bare desktop is not', async () => {
  await open(x.root, [0, 770, 1280, 30], 0x222222);
  computer.seen.at = BAR;
  expect((await computer.act('left_click', { coordinate: [90, 785] })).content[0]).toMatch(
    'still be starting',
  );
  expect((await computer.act('left_click', { coordinate: [90, 600] })).content).toEqual([NOTHING_CHANGED]);
});

test('a new window that stays blank is reported, also with leftovers at its edge', async () => {
  await openEditor(async () => {
    await open(await open(x.root, [700, 100, 400, 400], 0xdddddd), [360, 0, 4, 400], 0);
  });
  expect((await computer.act('key', { text: 'F2' })).content[0]).toMatch('still blank');
});

test('a busy program is asked again, and a recheck accepts only the same control', async () => {
  const at = vi.spyOn(computer.desktop.targets, 'at');
  onTestFinished(() => at.mockRestore());
  computer.seen.at = SAVE;
  at.mockImplementationOnce(() => sleep(500, UNREADABLE));
  const click = computer.parse('left_click', { coordinate: [900, 700] });
  expect((await click.describe(NEVER)).title).toBe('Click “Save”');
  at.mockResolvedValueOnce(UNREADABLE);
  expect(await click.recheck!(NEVER)).toBeNull();
  for (let tries = 0; tries < 4; tries++)
    at.mockImplementationOnce(() => sleep(500, { ...UNREADABLE, program: SAVE.program }));
  expect(await click.recheck!(NEVER)).toBeNull();
  computer.seen.at = { ...SAVE, name: 'Delete' };
  expect(await click.recheck!(NEVER)).toBe(
    'Something else is now at 900, 700. It was the button “Save” in Calc, and is now the button “Delete” in Calc.',
  );
});

test('copying and pointing need not show, and a wait says what changed, also before it began', async () => {
  const { window } = await openEditor();
  expect((await computer.act('key', { text: 'ctrl+c' })).content).toEqual(['OK']);
  expect((await computer.act('key', { text: 'ctrl+v' })).content).toEqual([NOTHING_CHANGED]);
  expect((await computer.act('mouse_move', { coordinate: [5, 5] })).content).toEqual(['OK']);
  await open(window, [200, 200, 40, 40], 0);
  expect((await computer.act('wait', { duration: 0 })).changed).toEqual({
    x: 200,
    y: 200,
    width: 40,
    height: 40,
  });
  expect((await computer.act('wait', { duration: 0 })).changed).toBeNull();
});
