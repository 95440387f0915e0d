import { Transformer } from '@napi-rs/image';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { type LiveView, openLiveView } from '../../../../src/main/screen/live/live-view.ts';
import { connectDisplay, type XConnection } from '../../../../src/main/screen/x11/connection.ts';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { type Recorder, startRecorder } from '../../../support/recorder.ts';

let display: TestDisplay;
let recorder: Recorder;
let x: XConnection;
const views: LiveView[] = [];

beforeAll(async () => {
  display = await startDisplay({ wm: false, size: '800x600' });
  recorder = await startRecorder(display);
  x = await connectDisplay(display.address);
});
afterEach(async () => {
  await Promise.all(views.splice(0).map((view) => view.close()));
  await recorder.clear();
});
afterAll(() => display.stop());

async function open(options = {}) {
  const view = await openLiveView({ address: display.address, shared: true, ...options });
  views.push(view);
  return { view, first: (await view.next())! };
}

async function show(left: number, top: number, colour: number, windowClass = 'other') {
  const id = x.client.AllocID();
  await x.request('CreateWindow', id, x.root, left, top, 64, 48, 0, 0, 1, 0, { backgroundPixel: colour });
  await x.request(
    'ChangeProperty',
    0,
    id,
    await x.atom('WM_CLASS'),
    31,
    8,
    Buffer.from(`a\0${windowClass}\0`),
  );
  await (x as any).request('MapWindow', id);
  return () => (x as any).request('DestroyWindow', id);
}

const nextPatch = (view: LiveView) => until(async () => (await view.next())?.patch, 'a patch');
const corner = async (png: Uint8Array) => [...(await new Transformer(png).rawPixels()).subarray(0, 3)];

describe('pictures', () => {
  test('the first is the whole screen, and later ones only what changed', async () => {
    const { view, first } = await open();
    expect(first.patch!.rect).toEqual({ x: 0, y: 0, width: 800, height: 600 });
    const remove = await show(200, 120, 0xff0000);
    const { rect, png } = (await nextPatch(view))!;
    expect([rect, await corner(png)]).toEqual([{ x: 200, y: 120, width: 64, height: 48 }, [255, 0, 0]]);
    await remove();
  });

  test('a moved pointer is a frame with no picture, and closing ends the wait for the next', async () => {
    const { view } = await open();
    await view.send({ type: 'move', at: { x: 31.7, y: 42 } });
    view.nudge();
    const shot = (await view.next())!;
    expect([shot.pointer, shot.patch]).toEqual([{ x: 31, y: 42 }, undefined]);
    const waiting = view.next();
    await view.close();
    expect(await waiting).toBeNull();
  });

  test('Deskhand’s own window is grey, and its display takes no input', async () => {
    const { view } = await open();
    const remove = await show(200, 120, 0xff0000, 'Deskhand');
    expect(await corner((await nextPatch(view))!.png)).toEqual([106, 115, 128]);
    expect(await view.send({ type: 'text', text: 'a' })).toBe(false);
    await remove();
  });

  test('only the chosen monitor is shown and reached', async () => {
    await display.run('xrandr', '--setmonitor', 'right', '300/80x600/160+500+0', 'none');
    const { view, first } = await open({ monitor: 'right' });
    expect(first.patch!.rect).toEqual({ x: 0, y: 0, width: 300, height: 600 });
    await view.send({ type: 'press', at: { x: -40, y: 10 }, button: 1, held: [] });
    expect(await recorder.clicks()).toEqual([{ x: 500, y: 10, button: 1 }]);
    await view.close();
    await display.run('xrandr', '--delmonitor', 'right');
  });

  test('a display that goes away is named', async () => {
    const doomed = await startDisplay({ wm: false, size: '320x200' });
    const { view } = await open({ address: doomed.address });
    await doomed.stop();
    await expect(view.next()).rejects.toThrow(`Display ${doomed.display} has gone away`);
  });
});

describe('input', () => {
  test('text, chords, the wheel and a modified click arrive in order', async () => {
    const { view } = await open();
    const at = { x: 5, y: 6 };
    await Promise.all([
      view.send({ type: 'text', text: 'aZ@\u0007' }),
      view.send({ type: 'key', key: 'U006E', held: ['ctrl'] }),
      view.send({ type: 'wheel', at, right: 0, down: -2, held: [] }),
      view.send({ type: 'press', at, button: 3, held: ['shift'] }),
      view.send({ type: 'release', at, button: 3, held: ['shift'] }),
    ]);
    const presses = (await recorder.events('KeyPress', 'ButtonPress')).filter(
      ({ keysym }) => !keysym?.endsWith('_L'),
    );
    expect(presses.map(({ keysym, button, state }) => `${keysym ?? button} ${state}`)).toEqual([
      'a 0',
      'Z 1',
      'at 1',
      'n 4',
      '4 0',
      '4 0',
      '3 1',
    ]);
    expect((await x.request('QueryPointer', x.root)).keyMask).toBe(0);
  });

  test.each(['letGo', 'interrupt', 'close'] as const)('%s leaves nothing held', async (end) => {
    const { view } = await open();
    await view.send({ type: 'press', at: { x: 5, y: 6 }, button: 1, held: ['ctrl'] });
    expect((await x.request('QueryPointer', x.root)).keyMask).toBe(256 + 4);
    await view[end]();
    expect((await x.request('QueryPointer', x.root)).keyMask).toBe(0);
  });

  test('an interruption drops what has not been sent', async () => {
    const { view } = await open();
    await Promise.all([view.send({ type: 'text', text: 'late' }), view.interrupt()]);
    await view.send({ type: 'text', text: 'b' });
    expect(await recorder.text()).toBe('b');
  });
});
