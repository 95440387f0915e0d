import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { connectDisplay } from '../../../../src/main/screen/x11/connection.ts';
import { fillParts, without } from '../../../../src/main/util/rects.ts';
import { startDisplay, type TestDisplay } from '../../../support/display.ts';
import { type Computer, colourAt, NEVER, openComputer } from './harness.ts';

const BLANK = '#6a7380';
let display: TestDisplay;
let panel: string;

async function openWindow(title: string, geometry: string, colour: string, ...more: string[]) {
  const look = ['-T', title, '-geometry', geometry, '-bg', colour];
  const { stop } = display.launch('xterm', [...look, ...more]);
  return { stop, id: await display.findWindow(`^${title}$`) };
}

beforeAll(async () => {
  display = await startDisplay();
  const restless = ['-e', 'sh', '-c', 'while sleep 0.0$(shuf -i 1-9 -n 1); do date +%N; done'];
  panel = (await openWindow('Panel', '80x24+100+100', '#ff0000', '-class', 'Deskhand', ...restless)).id;
  await openWindow('Other', '80x24+400+300', '#00ff00', '-e', 'cat');
});
afterAll(() => display?.stop());

const raise = (window: string) => display.run('xdotool', 'windowactivate', '--sync', window);

describe.each(['auto', 'scrot'] as const)('with capture %s', (capture) => {
  let computer: Computer;
  beforeAll(async () => {
    await raise(await display.findWindow('^Other$'));
    computer = await openComputer(display.address, { capture });
  });
  afterAll(() => computer.close());
  const seenAt = async (x: number, y: number) => colourAt((await computer.act('screenshot')).picture, x, y);

  test('Deskhand is blank where it shows, and only there', async () => {
    expect([await seenAt(300, 200), await seenAt(300, 108), await seenAt(500, 400)]).toEqual([
      BLANK,
      BLANK,
      '#00ff00',
    ]);
    const { content } = await computer.act('zoom', { region: [200, 150, 360, 250] });
    expect(await colourAt(content[0] as never, 40, 40)).toBe(BLANK);
    await raise(panel);
    await expect.poll(() => seenAt(500, 400)).toBe(BLANK);
    await raise(await display.findWindow('^Other$'));
    await expect.poll(() => seenAt(500, 400)).toBe('#00ff00');
  });

  test('what it draws is no change, but a window over it is', async () => {
    expect((await computer.act('mouse_move', { coordinate: [1200, 700] })).changed).toBeNull();
    const click = computer.parse('left_click', { coordinate: [410, 380] });
    await click.describe(NEVER);
    expect(await click.recheck!(NEVER)).toBeNull();
    onTestFinished((await openWindow('Over', '10x4+150+150', '#0000ff', '-e', 'cat')).stop);
    await expect.poll(() => seenAt(190, 210)).toBe('#0000ff');
  });
});

test('an overlay that lets clicks through neither shows it nor lets them reach it', async () => {
  const x = await connectDisplay(display.address);
  onTestFinished(() => x.close());
  const overlay = x.client.AllocID();
  await x.request('CreateWindow', overlay, x.root, 150, 150, 200, 100, 0, 0, 1, 0, { overrideRedirect: 1 });
  const shape: any = await x.extension('shape' as never);
  shape.Rectangles(shape.Op.Set, shape.Kind.Input, overlay, 0, 0, [[0, 0, 20, 20]]);
  await x.request('MapWindow', overlay);
  const computer = await openComputer(display.address);
  onTestFinished(computer.close);
  expect(await colourAt((await computer.act('screenshot')).picture, 300, 200)).toBe(BLANK);
  await expect(computer.act('left_click', { coordinate: [300, 200] })).rejects.toThrow('own window');
  await computer.act('left_click', { coordinate: [160, 160] });
});

test('its window, its frame and its dialogs are named as its own, and take no input', async () => {
  const dialog = await openWindow('Dialog', '20x4+900+100', '#ffff00', '-e', 'cat');
  onTestFinished(dialog.stop);
  await display.run(
    'xprop',
    '-id',
    dialog.id,
    '-f',
    'WM_TRANSIENT_FOR',
    '32x',
    '-set',
    'WM_TRANSIENT_FOR',
    panel,
  );
  const computer = await openComputer(display.address);
  onTestFinished(computer.close);
  expect(computer.tool.guidance).toContain('blanked out');
  await raise(panel);
  for (const [name, input] of [
    ['left_click', { coordinate: [300, 200] }],
    ['left_click', { coordinate: [300, 108] }],
    ['left_click', { coordinate: [950, 150] }],
    ['type', { text: 'y' }],
  ] as const) {
    expect((await computer.parse(name, input).describe(NEVER)).effect).toMatchObject({
      target: { program: 'deskhand' },
    });
    await expect(computer.act(name, input)).rejects.toThrow('own window is in the way');
  }
});

test('cutting one rectangle out of another leaves each other pixel exactly once', () => {
  const area = { x: 0, y: 0, width: 16, height: 16 };
  const [place, length] = [fc.nat(7), fc.integer({ min: 1, max: 8 })];
  const rect = fc.record({ x: place, y: place, width: length, height: length });
  const holds = fc.property(rect, rect, (whole, hole) => {
    const [expected, got] = [new Uint8Array(256), new Uint8Array(256)];
    fillParts(expected, area, [whole], 1);
    fillParts(expected, area, [hole], 0);
    const pieces = without(whole, hole);
    fillParts(got, area, pieces, 1);
    expect(got).toEqual(expected);
    expect(pieces.reduce((sum, { width, height }) => sum + width * height, 0)).toBe(
      got.filter(Boolean).length,
    );
  });
  fc.assert(holds, { seed: 1 });
});
