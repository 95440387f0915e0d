import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { startDisplay, type TestDisplay, until } from '../../../support/display.ts';
import { type Computer, colourAt, inputState, NEVER, openComputer } from './harness.ts';
import { BUTTONS, COLOURS, openReactions, RESULT } from './pages.ts';

let display: TestDisplay;
let computer: Computer;

beforeAll(async () => {
  display = await startDisplay();
  computer = await openComputer(display.address);
});
afterAll(async () => {
  await computer?.close();
  await display?.stop();
});

describe('in Chromium', () => {
  let page: Awaited<ReturnType<typeof openReactions>>;
  beforeAll(async () => {
    page = await openReactions(display);
  });
  afterAll(() => page?.stop());

  async function press(key: string) {
    page.reports.length = 0;
    await computer.act('key', { text: key });
    await until(() => page.reports.includes(key));
  }

  test('quick clicks on one spot do not merge, and a double click does', async () => {
    await computer.act('left_click', { coordinate: BUTTONS[0] });
    await computer.act('left_click', { coordinate: BUTTONS[0] });
    await computer.act('double_click', { coordinate: BUTTONS[0] });
    await expect.poll(() => page.reports.slice(-4).map(({ clicks }) => clicks)).toEqual([1, 1, 1, 2]);
    await expect
      .poll(async () => colourAt((await computer.act('screenshot')).picture, ...RESULT))
      .toBe(COLOURS[0]);
  });

  test('a drag drops, in one action or in three', async () => {
    const drops = () => page.reports.filter((report) => report.dropped === 'parcel').length;
    await computer.act('left_click_drag', { start_coordinate: [90, 250], coordinate: [350, 250] });
    await expect.poll(drops).toBe(1);
    await computer.act('mouse_move', { coordinate: [90, 250] });
    await computer.act('left_mouse_down');
    await computer.act('mouse_move', { coordinate: [350, 250] });
    await computer.act('left_mouse_up');
    await expect.poll(drops).toBe(2);
  });

  test('a forced release drops nothing and clicks nothing', async () => {
    page.reports.length = 0;
    await computer.act('mouse_move', { coordinate: [90, 250] });
    await computer.act('left_mouse_down');
    await computer.act('mouse_move', { coordinate: [340, 250] });
    await computer.act('mouse_move', { coordinate: [350, 250] });
    await computer.screen.releaseInput();
    await computer.act('mouse_move', { coordinate: BUTTONS[0] });
    await computer.act('left_mouse_down');
    const before = await colourAt((await computer.act('screenshot')).picture, ...RESULT);
    await computer.screen.releaseInput();
    await computer.act('key', { text: 'x' });
    await until(() => page.reports.includes('x'));
    expect(page.reports.filter((report) => report.dropped)).toEqual([]);
    expect(await colourAt((await computer.act('screenshot')).picture, ...RESULT)).toBe(before);
    expect((await inputState(display.address)).held).toBe(false);
  });

  test('a highlight or movement elsewhere leaves an approved click standing, but a new price does not', async () => {
    const action = computer.parse('left_click', { coordinate: [700, 40] });
    await action.describe(NEVER);
    await press('h');
    await computer.act('left_click', { coordinate: BUTTONS[0] });
    expect(await action.recheck!(NEVER)).toBeNull();
    await press('h');
    await press('p');
    await expect.poll(() => action.recheck!(NEVER)).toMatch('no longer looks');
  });

  test('something that was already spinning is not taken for a change', async () => {
    await press('s');
    await expect
      .poll(async () => (await computer.act('left_click', { coordinate: [1000, 300] })).changed)
      .toBeNull();
  });
});

test('a drag drops in GTK, unless it is cut short', async () => {
  const file = join(display.home, 'words.txt');
  const lines = ['M'.repeat(40), ...Array(60).fill('')];
  writeFileSync(file, lines.join('\n'));
  onTestFinished(
    display.launch('mousepad', ['--disable-server', file], { GSETTINGS_BACKEND: 'memory' }).stop,
  );
  const window = await display.findWindow('words.txt');
  await display.run('xdotool', 'windowactivate', '--sync', window);
  // Selecting the line shows where it is, which depends on the theme and on a banner shown to root.
  const line = await until(async () => {
    await computer.act('key', { text: 'ctrl+Home' });
    const { changed } = await computer.act('key', { text: 'shift+End' });
    return changed && changed.width > 200 && changed.height < 40 ? changed : undefined;
  }, 'the line to be selected');
  const [x, y] = [line!.x + 100, line!.y + (line!.height >> 1)];
  await computer.act('mouse_move', { coordinate: [x, y] });
  await computer.act('left_mouse_down');
  await computer.act('mouse_move', { coordinate: [x, y + 200] });
  await computer.screen.releaseInput();
  // Had the line moved, it would end up much further down than this drag takes it.
  await computer.act('key', { text: 'ctrl+Home' });
  await computer.act('key', { text: 'shift+End' });
  await computer.act('left_click_drag', { start_coordinate: [x, y], coordinate: [x, y + 40] });
  await computer.act('key', { text: 'ctrl+s' });
  await expect.poll(() => readFileSync(file, 'utf8')).toMatch(/^\n{1,4}M{40}\n+$/);
});
